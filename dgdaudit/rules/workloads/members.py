"""One view of a DGD's components for the Grove path, whichever API version the operator works on."""

from dataclasses import dataclass
from typing import NamedTuple

from dgdaudit.model.names import GROVE_NAME_BUDGET, SHORTEST_SET_NAME
from dgdaudit.model.objects import ALPHA, Json, dig
from dgdaudit.model.release import Release
from dgdaudit.rules.components import node_count
from dgdaudit.rules.conversion import to_alpha
from dgdaudit.rules.outcomes import Unsupported
from dgdaudit.rules.pods import Role, dynamo_namespace
from dgdaudit.rules.workloads.metadata import Strings, strings
from dgdaudit.rules.workloads.naming import shortened


class Slot(NamedTuple):
    """One clique of a component."""

    name: str
    role: Role
    replicas: int
    rank: int = 0


@dataclass(slots=True)
class Member:
    name: str
    spec: Json
    """The v1alpha1 service or the v1beta1 component."""
    type: str
    subtype: str
    dynamo_namespace: str
    service: Json
    """The v1alpha1 view, whose own labels and annotations v1beta1 has no field for."""
    labels: Strings
    annotations: Strings
    """These two are those of the pod template, or of extraPodMetadata."""
    slots: tuple[Slot, ...]
    grouped: bool
    """Whether its replicas are those of a scaling group."""


def components_of(dgd: Json) -> list[tuple[str, str, Json]]:
    """The name, type and spec of each."""
    if dgd["apiVersion"] == ALPHA:
        services = dgd["spec"].get("services") or {}
        return [(name, (spec or {}).get("componentType", ""), spec or {}) for name, spec in services.items()]
    return [(spec["name"], spec.get("type", ""), spec) for spec in dgd["spec"].get("components") or ()]


def members_of(dgd: Json, alpha: Json | None, release: Release) -> list[Member]:
    services = (alpha or to_alpha(dgd, release))["spec"].get("services") or {}
    metadata_at = ("extraPodMetadata",) if dgd["apiVersion"] == ALPHA else ("podTemplate", "metadata")
    members = []
    for name, component_type, spec in components_of(dgd):
        service, pod_metadata = services.get(name) or {}, dig(spec, *metadata_at)
        namespace = dynamo_namespace(spec, dgd["metadata"]["namespace"], dgd["metadata"]["name"], release)
        labels, annotations = strings(pod_metadata, "labels"), strings(pod_metadata, "annotations")
        subtype, slots = service.get("subComponentType", ""), _slots(name, spec)
        members.append(
            Member(name, spec, component_type, subtype, namespace, service, labels, annotations, slots, _grouped(spec))
        )
    return members


def clique_set_name(dgd: Json, release: Release) -> str:
    """Grove names a pod after its set, scaling group and clique, and allows the three 45 characters."""
    name: str = dgd["metadata"]["name"]
    taken = [
        len(component) + (max(len(slot.name) for slot in _slots(component, spec)) if _grouped(spec) else 0)
        for component, _, spec in components_of(dgd)
    ]
    limit = max(GROVE_NAME_BUDGET - max(taken, default=0), SHORTEST_SET_NAME)
    return shortened(name, limit) if len(name) > limit and release.has("clique-set-name-shortened") else name


def has_weight_servers(spec: Json) -> bool:
    """Whether the GPU memory service runs in pods of its own."""
    return "experimental" in spec and dig(spec, "experimental", "gpuMemoryService", "mode") == "InterPod"


def has_shadow_pods(spec: Json) -> bool:
    return "experimental" in spec and dig(spec, "experimental", "failover", "mode") == "InterPod"


def _grouped(spec: Json) -> bool:
    forced = dig(spec, "experimental", "grove", "forceScalingGroup")
    return node_count(spec) > 1 or has_weight_servers(spec) or bool(forced)


def _slots(component: str, spec: Json) -> tuple[Slot, ...]:
    name, nodes = component.lower(), node_count(spec)
    if has_weight_servers(spec):
        return _slots_with_weight_servers(name, nodes, spec)
    if nodes > 1:
        return Slot(f"{name}-ldr", Role.LEADER, 1), Slot(f"{name}-wkr", Role.WORKER, nodes - 1)
    return (Slot(name, Role.MAIN, 1 if _grouped(spec) else spec.get("replicas", 1)),)


def _slots_with_weight_servers(name: str, nodes: int, spec: Json) -> tuple[Slot, ...]:
    if nodes > 1024:
        raise Unsupported(f"{name} would have two cliques for each of {nodes} nodes; the rules stop at 1024 nodes")
    engines = 1 + (max(spec["experimental"]["failover"].get("numShadows", 1), 1) if has_shadow_pods(spec) else 0)
    first = Slot(f"{name}-ldr", Role.LEADER, engines) if nodes > 1 else Slot(name, Role.MAIN, engines)
    slots = [Slot(f"{name}-gms-0", Role.GMS, 1), first]
    for rank in range(1, nodes):
        slots += Slot(f"{name}-gms-{rank}", Role.GMS, 1, rank), Slot(f"{name}-wkr-{rank}", Role.WORKER, engines, rank)
    return tuple(slots)
