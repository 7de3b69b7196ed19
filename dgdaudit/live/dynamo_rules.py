"""The rules engine in an operator's place. The real API server then defaults, validates and rolls what it writes."""

from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from dgdaudit import __version__
from dgdaudit.catalog.crds import dynamo_crds
from dgdaudit.live.control_plane import ControlPlane
from dgdaudit.live.crds import CRDS, replace_crds
from dgdaudit.live.dynamo_neighbours import neighbour_crds
from dgdaudit.live.kube import ApiError, Kube, tolerating
from dgdaudit.live.reconciles import Reconcile
from dgdaudit.live.restoring import owner_references, without_addresses
from dgdaudit.live.subject import CannotTell, Operator
from dgdaudit.live.submitting import as_manifest
from dgdaudit.live.webhooks import register_webhooks
from dgdaudit.model.names import RENDERED_KINDS
from dgdaudit.model.objects import DCD_KIND, DGD_KIND, Json, annotations_of, key_of, reference_to
from dgdaudit.model.snapshot import Snapshot
from dgdaudit.rules import engine
from dgdaudit.rules.operator import Operator as Rules

_REVISION = "deployment.kubernetes.io/revision"


@dataclass(eq=False)
class SimulatedOperator(Operator[ControlPlane]):
    rules: Rules
    predecessor: "SimulatedOperator | None" = None
    """Its results say more than can be read back from the server, such as the version that etcd would hold."""
    results: dict[str, Snapshot] = field(default_factory=dict)
    _reconciles: deque[Reconcile] = field(default_factory=deque)

    simulated = True

    def __post_init__(self) -> None:
        self.name = self.rules.release.name
        self.description = f"a simulation by the rules of dgdaudit {__version__}"

    def start(self, cluster: ControlPlane, stored: Mapping[str, Snapshot]) -> None:
        kube, release = cluster.kube, self.rules.release
        register_webhooks(kube, [])
        own = [_unconverted(kube, crd) for crd in dynamo_crds(release)]
        replace_crds(kube, [*own, *neighbour_crds(release, self.rules.provider)])
        for key, found in stored.items():
            remembered = self.predecessor.results.get(key) if self.predecessor else None
            result = engine.take_over(remembered or found, self.rules)
            if not result.dgd or result.unsupported or not found.dgd:
                self._reconciles.append(Reconcile(DGD_KIND, key, unsupported=result.unsupported or found.unsupported))
                continue
            self._write(kube, result, _put(kube, as_manifest(result.dgd)), found.objects, remembered)

    def submit(self, cluster: ControlPlane, resource: Json, exported: bool, owned: Sequence[Json] = ()) -> Json:
        try:
            if owned:
                result = engine.take_over(Snapshot(self.name, resource, tuple(owned)), self.rules)
            else:
                result = (engine.adopt if exported else engine.create)(resource, self.rules)
        except Exception as error:  # One malformed DGD must not end the run. The error's text may quote it.
            raise CannotTell(f"dgdaudit failed on it: {type(error).__name__}") from None
        if result.refused:
            raise ApiError(422, "Invalid", result.refused)
        if result.unsupported or not result.dgd:
            raise CannotTell(result.unsupported)
        created = cluster.kube.create(as_manifest(result.dgd))
        self._write(cluster.kube, result, created, (), None)
        return created

    def stop(self) -> None:
        """Nothing runs."""

    def reconciles(self) -> Iterable[Reconcile]:
        return [self._reconciles.popleft() for _ in range(len(self._reconciles))]

    def log(self) -> str:
        return ""

    def _write(self, kube: Kube, result: Snapshot, dgd: Json, found: Sequence[Json], last: Snapshot | None) -> None:
        key, error = key_of(dgd), result.failed
        self.results[key] = result
        wanted = sorted((*result.objects, *result.orphans), key=lambda obj: obj["kind"] != DCD_KIND)
        uids = {reference_to(obj): obj["metadata"]["uid"] for obj in (dgd, *found)}
        written = (*last.objects, *last.orphans) if last else ()
        try:
            for obj in wanted:
                if obj not in written:
                    manifest = without_addresses(as_manifest(obj))
                    manifest["metadata"]["ownerReferences"] = owner_references(obj, dgd, uids)
                    uids[reference_to(obj)] = _put(kube, manifest)["metadata"]["uid"]
        except ApiError as refusal:
            if not refusal.is_refusal:
                raise
            error = str(refusal)
        else:
            for obj in found:
                if obj["kind"] in (DCD_KIND, *RENDERED_KINDS) and reference_to(obj) not in map(reference_to, wanted):
                    kube.delete(kube.path(obj))
        self._reconciles.append(Reconcile(DGD_KIND, key, error=error, final=True))
        self._reconciles.extend(
            Reconcile(DCD_KIND, key_of(obj)) for obj in (*wanted, *found) if obj["kind"] == DCD_KIND
        )


def _put(kube: Kube, obj: Json) -> Json:
    def edit(stored: Json) -> Json:
        # Dropping the Deployment controller's annotation would count as one more generation.
        kept = {name: value for name, value in annotations_of(stored).items() if name == _REVISION}
        owners = {name: value for name, value in stored["metadata"].items() if name == "ownerReferences"}
        version = {"resourceVersion": stored["metadata"]["resourceVersion"]}
        return {**obj, "metadata": obj["metadata"] | owners | version | {"annotations": annotations_of(obj) | kept}}

    with tolerating(404):
        return kube.update(kube.path(obj), edit)
    with tolerating(409):
        return kube.create(obj)
    return kube.get(kube.path(obj))


def _unconverted(kube: Kube, crd: Json) -> Json:
    """With no webhook to convert, objects are stored in the newest version, and written afresh when that changes."""
    versions = crd["spec"]["versions"]
    names = [version["name"] for version in versions]
    newest = max(version["name"] for version in versions if version["served"])
    installed = kube.find(f"{CRDS}/{crd['metadata']['name']}")
    # The server lets no CRD drop a version that it has stored.
    gone = [
        each | {"served": False}
        for each in (installed["spec"]["versions"] if installed else [])
        if each["name"] not in names
    ]
    versions = [{**version, "storage": version["name"] == newest} for version in (*versions, *gone)]
    return {**crd, "spec": {**crd["spec"], "versions": versions}}
