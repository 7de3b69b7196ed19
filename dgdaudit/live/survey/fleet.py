"""The DGDs of a cluster, each with the objects that it really owns."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress

from dgdaudit.live.kube import Kube
from dgdaudit.live.survey.access import Forbidden, Reader
from dgdaudit.live.survey.operators import Manager, managers, provider_of
from dgdaudit.manifests.export import Export, Graph
from dgdaudit.manifests.reader import REQUEST_KIND, requested_dgd
from dgdaudit.manifests.secrets import DOCKER_CONFIG_TYPE, pull_secret_of
from dgdaudit.model.errors import UserError
from dgdaudit.model.inputs import Installation, Installed, PullSecret, Skipped
from dgdaudit.model.objects import (
    DCD_KIND,
    DGD_KIND,
    ORIGIN_ANNOTATION,
    PROVIDER_ANNOTATION,
    Json,
    annotations_of,
    dig,
    key_of,
    opts_out_of_grove,
    without,
)
from dgdaudit.rules.components import components_of, type_of
from dgdaudit.rules.versions import parse_semver

_GROUP = "nvidia.com"
OWNED_KINDS = (
    (_GROUP, DCD_KIND),
    ("grove.io", "PodCliqueSet"),
    ("apps", "Deployment"),
    ("leaderworkerset.x-k8s.io", "LeaderWorkerSet"),
    ("", "Service"),
    ("inference.networking.k8s.io", "InferencePool"),
)


def survey(kube: Kube, namespace: str | None, selector: str | None = None) -> Export:
    """`namespace` is None for all."""
    reader = Reader(kube)
    if not reader.versions(_GROUP, DGD_KIND):
        raise UserError(f"the cluster of context {kube.context} has no {DGD_KIND} API")
    selected = {"labelSelector": selector} if selector else {}
    try:
        dgds = reader.items(_GROUP, DGD_KIND, namespace, **selected)
    except Forbidden as forbidden:
        raise UserError(f"cannot read the DGDs. {forbidden}") from None
    ownership = _Ownership(reader, namespace)
    installations = _Installations(reader, namespace, dgds)
    secrets, unread = _pull_secrets(reader, namespace, {dgd["metadata"]["namespace"] for dgd in dgds})
    graphs = []
    for dgd in dgds:
        owned, doubts = ownership.of(dgd)
        graphs.append(
            Graph(
                dgd,
                None if doubts else tuple(without(obj, "status") for obj in owned),
                (*doubts, *installations.doubts(dgd)),
                any(map(_is_rolling, owned)),
                provider_of(reader, installations.main.installation.config, grove=False) if _shuns_grove(dgd) else None,
            )
        )
    others, skipped = _requests(reader, namespace, selected, dgds)
    main = installations.main
    return Export(
        Installed(main.version, main.installation, unread, installations.assumptions),
        tuple(graphs),
        secrets,
        (*others, *(() if selector else ownership.unowned)),
        skipped,
    )


class _Ownership:
    def __init__(self, reader: Reader, namespace: str | None) -> None:
        self._children: dict[str, list[Json]] = defaultdict(list)
        self._forbidden: dict[str, str] = {}
        self.unowned: list[Json] = []
        for group, kind in OWNED_KINDS:
            try:
                for obj in reader.items(group, kind, namespace):
                    self._add(obj)
            except Forbidden as forbidden:
                self._forbidden[kind] = f"Its {kind} objects could not be read. {forbidden}"

    def _add(self, obj: Json) -> None:
        owners = obj["metadata"].get("ownerReferences") or ()
        if obj["metadata"].get("deletionTimestamp"):
            return
        for owner in owners:
            self._children[owner["uid"]].append(obj)
        if obj["kind"] == DCD_KIND and not any(owner["kind"] == DGD_KIND for owner in owners):
            identity = {key: obj["metadata"][key] for key in ("name", "namespace")}
            self.unowned.append({"apiVersion": obj["apiVersion"], "kind": DCD_KIND, "metadata": identity})

    def of(self, dgd: Json) -> tuple[list[Json], list[str]]:
        """Its objects, and why that may not be all of them."""
        owned = self._children[dgd["metadata"]["uid"]]
        owned = owned + [
            it for dcd in owned if dcd["kind"] == DCD_KIND for it in self._children[dcd["metadata"]["uid"]]
        ]
        kinds, components = {obj["kind"] for obj in owned}, components_of(dgd).values()
        needless = {
            "PodCliqueSet": DCD_KIND in kinds,
            DCD_KIND: "PodCliqueSet" in kinds,
            "Deployment": "PodCliqueSet" in kinds,
            "LeaderWorkerSet": "PodCliqueSet" in kinds or not any("multinode" in it for it in components),
            "InferencePool": "epp" not in map(type_of, components),
        }
        return owned, [why for kind, why in self._forbidden.items() if not needless.get(kind)]


class _Installations:
    """One report is about one operator: the one that serves most of the DGDs."""

    def __init__(self, reader: Reader, namespace: str | None, dgds: list[Json]) -> None:
        self._unseen: str | None = None
        self.assumptions: tuple[str, ...] = ()
        try:
            self._managers = managers(reader, namespace)
        except Forbidden as forbidden:
            self._managers, self._unseen = [], f"The operator could not be looked for. {forbidden}"
        serving = Counter(self._managers.index(it) for dgd in dgds for it in self._serving(dgd)[:1])
        if serving:
            self.main = self._managers[serving.most_common(1)[0][0]]
        else:
            self.main = Manager(_newest_origin(dgds), Installation(provider_of(reader, None)))
            self.assumptions = (
                "No operator Deployment was found. Unless --from says otherwise, the release is the newest that"
                " admitted one of the DGDs.",
            )

    def _serving(self, dgd: Json) -> list[Manager]:
        own = [it for it in self._managers if it.restricted_to == dgd["metadata"]["namespace"]]
        return own or [it for it in self._managers if not it.restricted_to]

    def doubts(self, dgd: Json) -> Iterator[str]:
        yield from filter(None, (self._unseen, self.main.doubt))
        if any(manager != self.main for manager in self._serving(dgd)):
            yield f"Another operator serves it. Audit it alone, with -n {dgd['metadata']['namespace']}."


def _newest_origin(dgds: list[Json]) -> str | None:
    origins = (parse_semver(annotations_of(dgd).get(ORIGIN_ANNOTATION, "")) for dgd in dgds)
    newest = max((origin.numbers for origin in origins if origin), default=None)
    return ".".join(map(str, newest)) if newest else None


def _shuns_grove(dgd: Json) -> bool:
    annotations = annotations_of(dgd)
    opted_out = opts_out_of_grove(annotations)
    return annotations.get(PROVIDER_ANNOTATION, "component" if opted_out else "") == "component"


def _is_rolling(obj: Json) -> bool:
    status = obj.get("status") or {}
    if obj["kind"] == "PodCliqueSet":
        progress = status.get("updateProgress") or status.get("rollingUpdateProgress") or {}
        return "updateStartedAt" in progress and not progress.get("updateEndedAt")
    return obj["kind"] in ("Deployment", "LeaderWorkerSet") and status.get("updatedReplicas", 0) < status.get(
        "replicas", 0
    )


def _pull_secrets(reader: Reader, namespace: str | None, used: set[str]) -> tuple[tuple[PullSecret, ...], str | None]:
    try:
        secrets = reader.items("", "Secret", namespace, fieldSelector=f"type={DOCKER_CONFIG_TYPE}")
    except Forbidden as forbidden:
        return (), f"The pull secrets could not be read. {forbidden}"
    found = []
    for secret in secrets:
        # The operator passes over a Secret that it cannot parse.
        with suppress(ValueError):
            found.append(pull_secret_of(secret, ""))
    return tuple(secret for secret in found if secret.namespace in used), None


def _requests(
    reader: Reader, namespace: str | None, selected: dict[str, str], dgds: list[Json]
) -> tuple[list[Json], tuple[Skipped, ...]]:
    try:
        requests = reader.items(_GROUP, REQUEST_KIND, namespace, **selected)
    except Forbidden as forbidden:
        return [], (Skipped(f"{REQUEST_KIND}s", str(forbidden)),)
    running = set(map(key_of, dgds))

    def is_deployed(request: Json) -> bool:
        name = dig(request, "status", "dgdName") or dig(requested_dgd(request), "metadata", "name")
        return f"{request['metadata']['namespace']}/{name}" in running

    return [request for request in requests if not is_deployed(request)], ()
