"""Dynamo as a subject: what a DGD needs around it, and how to read its status."""

import base64
import json
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, TypeVar

from dgdaudit.live.subject import Cluster, Operator, Subject
from dgdaudit.model.inputs import PullSecret
from dgdaudit.model.names import GROVE_API, KAI_QUEUE_ANNOTATION
from dgdaudit.model.objects import DCD_KIND, DGD_KIND, Json, annotations_of, dig, is_rolling

C = TypeVar("C", bound=Cluster)
GROUP = "nvidia.com"
_DOMAINS = ("region", "zone", "datacenter", "block", "rack", "host", "numa")

_WITHOUT_GROVE = (
    "Where Grove's controller does not run, the operator up to 1.3 writes a status that its own CRD refuses "
    "(componentKind: Unsupported value). None ran, so that error was passed over."
)
_WRONG_IDENTITY = (
    r"may only be materialized by the Dynamo operator",
    r'is forbidden: User "[^"]*" cannot',
    r"Unauthorized",
)


def dynamo_subject(operators: Sequence[Operator[C]], pull_secrets: Sequence[PullSecret] = ()) -> Subject[C]:
    return Subject(
        GROUP,
        DGD_KIND,
        operators,
        surroundings=partial(stand_ins, pull_secrets=pull_secrets),
        shared_surroundings=topologies,
        failure=_failure,
        rolling=is_rolling,
        passed_over={'componentKind: Unsupported value: ""': _WITHOUT_GROVE},
        remarks=lambda dgd: [_WITHOUT_GROVE] if "" in _texts_under(dgd.get("status"), "componentKind") else [],
        inconclusive=_WRONG_IDENTITY,
        reconciled_kinds=frozenset({DCD_KIND}),
        scaled=_scaled,
    )


def stand_ins(dgd: Json, pull_secrets: Sequence[PullSecret] = ()) -> Iterator[Json]:
    """Empty objects in place of those that exist in the user's cluster, and without which nothing is rendered."""
    namespace, spec = dgd["metadata"]["namespace"], dgd.get("spec")
    listed = [pvc for pvc in _list(dig(spec, "pvcs")) if isinstance(pvc, dict)]
    made_by_operator = [pvc.get("name") for pvc in listed if pvc.get("create")]
    for name in {*_texts_under(spec, "claimName"), *_texts_under(spec, "pvcName"), *_texts_under(listed, "name")}:
        if name not in made_by_operator:
            claim = {
                "accessModes": ["ReadWriteMany"],
                "storageClassName": "",
                "resources": {"requests": {"storage": "1Gi"}},
            }
            yield _object("v1", "PersistentVolumeClaim", name, namespace, spec=claim)
    for name in {"gpu.nvidia.com", *_texts_under(spec, "deviceClassName")}:
        yield _object("resource.k8s.io/v1", "DeviceClass", name, spec={})
    queue = annotations_of(dgd).get(KAI_QUEUE_ANNOTATION, "")
    yield _object("scheduling.run.ai/v2", "Queue", str(queue).strip() or "dynamo", spec={})
    for secret in pull_secrets:
        if secret.namespace in (None, namespace):
            config = json.dumps({"auths": {registry: {} for registry in secret.registries}}).encode()
            data = {".dockerconfigjson": base64.b64encode(config).decode()}
            yield _object("v1", "Secret", secret.name, namespace, type="kubernetes.io/dockerconfigjson", data=data)


def topologies(dgds: Sequence[Json]) -> Iterator[Json]:
    """Grove's, under both names that their kind has had. Each lists every domain in use, broadest first."""
    specs = [dgd.get("spec") for dgd in dgds]
    used = {*_texts_under(specs, "packDomain"), *_texts_under([dig(spec, "experimental") for spec in specs], "domain")}
    # A DGD's own domain holds those of its components, which is all that is known of one with an unusual name.
    outer = set(_texts_under([dig(spec, "topologyConstraint") for spec in specs], "packDomain"))
    domains = [
        *sorted(outer - set(_DOMAINS)),
        *(each for each in _DOMAINS if each in used),
        *sorted(used - outer - set(_DOMAINS)),
    ]
    levels = [{"domain": domain, "key": f"stand-in.invalid/{domain}"} for domain in domains]
    for name in {*_texts_under(specs, "topologyProfile"), *_texts_under(specs, "clusterTopologyName")}:
        for kind in ("ClusterTopology", "ClusterTopologyBinding"):
            yield _object(GROVE_API, kind, name, spec={"levels": levels})


def _object(api_version: str, kind: str, name: str, namespace: str | None = None, **body: Any) -> Json:
    metadata = {"name": name, **({"namespace": namespace} if namespace else {})}
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, **body}


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def _texts_under(value: Any, key: str) -> Iterator[str]:
    if isinstance(value, dict) and isinstance(value.get(key), str):
        yield value[key]
    for child in value.values() if isinstance(value, dict) else _list(value):
        yield from _texts_under(child, key)


def _failure(dgd: Json) -> str | None:
    if dig(dgd, "status", "state") != "failed":
        return None
    messages = [each.get("message") for each in dgd["status"].get("conditions", []) if each["type"] == "Ready"]
    return next(filter(None, messages), "its status is failed")


def _scaled(dgd: Json) -> Json:
    """Leaves out the EPP and what a scaling adapter owns, which no release lets a user scale."""

    def scaled(component: Json) -> Json:
        adapter = component.get("scalingAdapter")
        fixed = (adapter is not None and adapter.get("enabled", True)) or "epp" in (
            component.get("type"),
            component.get("componentType"),
        )
        return component if fixed else {**component, "replicas": component.get("replicas", 1) + 1}

    spec = dict(dgd.get("spec", {}))
    if "components" in spec:
        spec["components"] = [scaled(component) for component in spec["components"]]
    if "services" in spec:
        spec["services"] = {name: scaled(service) for name, service in spec["services"].items()}
    return {**dgd, "spec": spec}
