"""The cliques of one component."""

from dataclasses import dataclass

from dgdaudit.model.names import (
    DISCOVERY_BACKEND_ANNOTATION,
    KAI_QUEUE_ANNOTATION,
    NAMESPACE_LABEL,
    RESTART_ANNOTATION,
    WORKER_TYPES,
)
from dgdaudit.model.objects import ALPHA, Json, annotations_of, dig, without
from dgdaudit.rules.components import node_count
from dgdaudit.rules.operator import Operator
from dgdaudit.rules.outcomes import ReconcileFailed
from dgdaudit.rules.pods import Placement, Role, backend_of, handed_down_annotations, render_pod, with_graph_defaults
from dgdaudit.rules.reuse import reused
from dgdaudit.rules.workloads.checkpoints import awaits_checkpoint, without_reserved
from dgdaudit.rules.workloads.clique_metadata import clique_annotations, clique_labels, with_topology_source
from dgdaudit.rules.workloads.members import Member, Slot, has_shadow_pods, has_weight_servers
from dgdaudit.rules.workloads.metadata import DISCOVERY_LABELS, Strings, present

KAI, VOLCANO = "orchestrators.kaiScheduler.enabled", "orchestrators.volcanoScheduler.enabled"


@dataclass(slots=True)
class Graph:
    """What the cliques of one DGD share."""

    dgd: Json
    """Only what holds for all components."""
    operator: Operator
    discovery: str
    has_picker: bool
    restarts: Strings
    """The time of the last restart, by component."""


def cliques_of(member: Member, graph: Graph) -> list[Json]:
    return _cliques(member, graph.dgd, graph.discovery, graph.has_picker, graph.restarts, graph.operator)


@reused
def _cliques(
    member: Member, dgd: Json, discovery: str, has_picker: bool, restarts: Strings, operator: Operator
) -> list[Json]:
    graph, release = Graph(dgd, operator, discovery, has_picker, restarts), operator.release
    if not member.grouped and "replicas" not in member.spec and not release.has("grove-replicas-optional"):
        raise ReconcileFailed(f"the operator panics on {member.name}, which has no replicas")
    backend = backend_of(member.spec, dgd["spec"].get("backendFramework", ""))
    component = with_graph_defaults(_as_rendered(member, graph), dgd, release, service=member.service)
    labels = clique_labels(member, dgd, graph.discovery, graph.has_picker, release)
    annotations = clique_annotations(member, dgd, graph.discovery, release)
    name, namespace, nodes = dgd["metadata"]["name"], dgd["metadata"]["namespace"], node_count(member.spec)
    cliques = []
    for slot in member.slots:
        place = Placement(
            graph=name,
            namespace=namespace,
            name=member.name,
            backend=backend,
            role=slot.role,
            nodes=nodes,
            deployer="grove",
            rank=slot.rank,
        )
        pod, queue = _scheduled(render_pod(component, place, operator), graph)
        waits = slot.role is not Role.GMS and awaits_checkpoint(member.spec)
        spec = {"roleName": slot.name, "podSpec": pod, "replicas": 0 if waits else slot.replicas}
        spec["minAvailable"] = _min_available(slot, member, graph)
        if earlier := _starts_after(slot, member, backend):
            spec["startsAfter"] = earlier
        clique = {"name": slot.name, "labels": _slot_labels(labels, slot, member, graph) | queue, "spec": spec}
        if own := _slot_annotations(annotations, slot, member, graph):
            clique["annotations"] = own
        cliques.append(clique)
    return cliques


def _as_rendered(member: Member, graph: Graph) -> Json:
    """The pod spec reads the worker hash and the discovery backend from the component's own metadata."""
    spec, discovery = member.spec, present({DISCOVERY_BACKEND_ANNOTATION: graph.discovery})
    if graph.dgd["apiVersion"] == ALPHA:
        annotations = {**spec.get("annotations", {}), **discovery}
        return {**spec, "annotations": annotations, "dynamoNamespace": member.dynamo_namespace}
    labels = {**member.labels, NAMESPACE_LABEL: member.dynamo_namespace}
    template = {**spec.get("podTemplate", {"spec": {"containers": None}})}
    # On Grove, the DGD's own annotations count as the template's, and so win over the spec's and the service's.
    handed = handed_down_annotations(graph.dgd, graph.operator.release)
    template["metadata"] = {"labels": labels, "annotations": {**handed, **member.annotations, **discovery}}
    return {**spec, "type": member.type, "podTemplate": template}


def _slot_labels(labels: Strings, slot: Slot, member: Member, graph: Graph) -> Strings:
    if slot.role is Role.GMS:
        return without(labels, *DISCOVERY_LABELS)
    if has_shadow_pods(member.spec):
        labels = {**labels, "nvidia.com/dynamo-failover-engine-group-member": "true"}
    return without_reserved(labels, graph.operator.release)


def _slot_annotations(annotations: Strings, slot: Slot, member: Member, graph: Graph) -> Strings:
    release, engine = graph.operator.release, slot.role is not Role.GMS
    policy = (
        dig(graph.dgd["spec"], "experimental", "kvTransferPolicy") if engine and member.type in WORKER_TYPES else None
    )
    annotations = with_topology_source(annotations, policy, release)
    if engine:
        annotations = without_reserved(annotations, release)
    if member.name in graph.restarts:
        annotations = {**annotations, RESTART_ANNOTATION: graph.restarts[member.name]}
    return annotations


def _min_available(slot: Slot, member: Member, graph: Graph) -> int:
    if not member.grouped:
        minimum: int = member.spec.get("minAvailable", 1)
        return minimum
    whole_gang = node_count(member.spec) > 1 and not has_shadow_pods(member.spec) and slot.replicas > 1
    return slot.replicas if whole_gang and graph.operator.release.has("multinode-needs-every-node") else 1


def _starts_after(slot: Slot, member: Member, backend: str) -> list[str]:
    """An engine waits for the weight server of its rank, and a TensorRT-LLM leader for the workers it logs in to."""
    earlier = []
    if slot.role is not Role.GMS and has_weight_servers(member.spec):
        earlier += [other.name for other in member.slots if other.role is Role.GMS and other.rank == slot.rank]
    if slot.role is Role.LEADER and backend == "trtllm":
        earlier += [other.name for other in member.slots if other.role is Role.WORKER]
    return earlier


def _scheduled(pod: Json, graph: Graph) -> tuple[Json, Strings]:
    """The pod under the operator's gang scheduler, unless it names another, and the label of its queue."""
    settings = graph.operator.settings
    if settings.get(KAI) and pod.get("schedulerName", "kai-scheduler") == "kai-scheduler":
        queue = annotations_of(graph.dgd).get(KAI_QUEUE_ANNOTATION, "").strip() or "dynamo"
        return {**pod, "schedulerName": "kai-scheduler"}, {"kai.scheduler/queue": queue}
    if settings.get(VOLCANO) and "schedulerName" not in pod:
        return {**pod, "schedulerName": "volcano"}, {}
    return pod, {}
