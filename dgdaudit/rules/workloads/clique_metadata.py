"""The labels and annotations of a clique, which Grove puts on its pods."""

from dgdaudit.model import names
from dgdaudit.model.names import DISCOVERY_BACKEND_ANNOTATION
from dgdaudit.model.objects import Json, annotations_of, dig, without
from dgdaudit.model.release import Release
from dgdaudit.rules.component_metadata import model_hash
from dgdaudit.rules.pods import handed_down_annotations
from dgdaudit.rules.pods.draft import choose
from dgdaudit.rules.workloads.checkpoints import identity_labels
from dgdaudit.rules.workloads.members import Member
from dgdaudit.rules.workloads.metadata import DISCOVERY_LABELS, Strings, metrics_labels, present, strings


def authored(member: Member, dgd: Json, key: str) -> Strings:
    """The `labels` or `annotations` that the user wrote for the graph and the component, the nearest winning."""
    return {**strings(dgd["spec"], key), **strings(member.service, key), **getattr(member, key)}


def clique_labels(member: Member, dgd: Json, discovery: str, has_picker: bool, release: Release) -> Strings:
    graph = dgd["metadata"]["name"]
    routing = {names.GRAPH_LABEL: graph, names.NAMESPACE_LABEL: member.dynamo_namespace}
    identity = {names.SELECTOR_LABEL: f"{graph}-{member.name.lower()}", names.COMPONENT_LABEL: member.name}
    if member.type:
        routing[names.TYPE_LABEL] = member.type
    if member.subtype:
        identity[names.SUBTYPE_LABEL] = member.subtype
    labels = {**routing, **identity, **metrics_labels(annotations_of(dgd))}
    if model := dig(member.spec, "modelRef", "name"):
        labels[names.MODEL_HASH_LABEL] = model_hash(model)
    if own := authored(member, dgd, "labels"):
        labels |= own
        labels = choose(release, "routing-labels-pinned", after=labels | routing, before=labels)
        labels = choose(release, "identity-labels-pinned", after=labels | identity, before=labels)
    if has_picker and member.type in names.WORKER_TYPES and release.has("worker-class-label"):
        labels[names.CLASS_LABEL] = "worker"
    if discovery == "kubernetes" and release.has("discovery-labels-on-pods"):
        labels |= DISCOVERY_LABELS
    return labels | identity_labels(member.spec, release)


def clique_annotations(member: Member, dgd: Json, discovery: str, release: Release) -> Strings:
    graph, service = strings(dgd["spec"], "annotations"), strings(member.service, "annotations")
    propagated = handed_down_annotations(dgd, release)
    backend = present({DISCOVERY_BACKEND_ANNOTATION: discovery})
    return choose(
        release,
        "graph-annotations-override-service",
        after={**graph, **service, **propagated, **member.annotations, **backend},
        before={**graph, **propagated, **service, **backend, **member.annotations},
    )


def with_topology_source(annotations: Strings, policy: Json | None, release: Release) -> Strings:
    """These two annotations come from the graph's KV transfer policy alone."""
    own = without(annotations, *names.TOPOLOGY_ANNOTATIONS.values())
    sources = present({key: policy.get(field) for field, key in names.TOPOLOGY_ANNOTATIONS.items()}) if policy else {}
    annotations = choose(release, "topology-annotations-reserved", after=own, before=annotations)
    return annotations | sources if sources and release.has("kv-transfer-topology-in-workers") else annotations
