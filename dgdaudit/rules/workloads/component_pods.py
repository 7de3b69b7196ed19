"""The pod template of a component deployment, for its Deployment or a role of its LeaderWorkerSet."""

from dataclasses import dataclass

from dgdaudit.model import names
from dgdaudit.model.objects import ALPHA, DGD_KIND, Json, dig, labels_of
from dgdaudit.model.release import Release
from dgdaudit.rules.component_metadata import dcd_annotations, dcd_labels, model_hash
from dgdaudit.rules.components import node_count
from dgdaudit.rules.conversion import to_alpha
from dgdaudit.rules.operator import Operator
from dgdaudit.rules.pods import Placement, Role, backend_of, render_pod
from dgdaudit.rules.pods.draft import choose
from dgdaudit.rules.reuse import reused
from dgdaudit.rules.workloads.checkpoints import without_reserved
from dgdaudit.rules.workloads.metadata import (
    DISCOVERY_LABELS,
    Strings,
    discovery_backend,
    has_legacy_type,
    metrics_labels,
    present,
    strings,
)
from dgdaudit.rules.workloads.naming import resource_name
from dgdaudit.rules.workloads.sync import Existing

_render_pod = reused(render_pod)


@dataclass(slots=True)
class Component:
    """One view of a component deployment, whichever API version the operator works on."""

    dcd: Json
    service: Json
    """Its v1alpha1 spec."""
    name: str
    graph: str
    type: str
    dynamo_namespace: str
    rendered: Json
    """The spec from which its pods are rendered."""
    labels: Strings
    annotations: Strings
    """These two go on its Deployment and Service."""
    switches: Strings
    """The annotations from which the operator reads the discovery backend, metrics and the update strategy."""
    pod_labels: Strings
    pod_annotations: Strings


def component_of(dcd: Json, alpha: Json | None, operator: Operator, existing: Existing) -> Component:
    owners = dcd["metadata"].get("ownerReferences", ())
    graph = next((owner["name"] for owner in owners if owner["kind"] == DGD_KIND), None)
    graph = graph or labels_of(dcd).get(names.GRAPH_LABEL) or dcd["metadata"]["name"]
    if dcd["apiVersion"] == ALPHA:
        return _from_alpha(dcd, graph, operator)
    return _from_beta(dcd, (alpha or to_alpha(dcd, operator.release))["spec"], graph, operator, existing)


def pod_template(component: Component, role: Role, operator: Operator) -> Json:
    spec, release = component.dcd["spec"], operator.release
    place = Placement(
        graph=component.graph,
        namespace=component.dcd["metadata"]["namespace"],
        name=component.name,
        backend=backend_of(spec, spec.get("backendFramework", "")),
        role=role,
        nodes=node_count(spec),
        deployer="lws",
    )
    pod = _render_pod(component.rendered, place, operator)
    if "serviceAccountName" not in pod:
        pod = {**pod, "serviceAccountName": "default"}
    metadata = {"labels": without_reserved(component.pod_labels, release)}
    if annotations := without_reserved(component.pod_annotations, release):
        metadata["annotations"] = annotations
    return {"metadata": metadata, "spec": pod}


def _discovery_labels(switches: Strings, operator: Operator) -> Strings:
    labelled = discovery_backend(switches, operator) == "kubernetes"
    return DISCOVERY_LABELS if labelled and operator.release.has("discovery-labels-on-pods") else {}


def _from_alpha(dcd: Json, graph: str, operator: Operator) -> Component:
    spec = dcd["spec"]
    own, switches, extra = strings(spec, "labels"), strings(spec, "annotations"), spec.get("extraPodMetadata")
    labels, annotations = {**own, **labels_of(dcd)}, {**switches, **strings(extra, "annotations")}
    if model := dig(spec, "modelRef", "name"):
        labels[names.MODEL_HASH_LABEL], annotations[names.MODEL_ANNOTATION] = model_hash(model), model
    component_type, namespace = spec.get("componentType", ""), spec.get("dynamoNamespace", "")
    kind = {names.GRAPH_LABEL: own.get(names.GRAPH_LABEL, ""), **present({names.TYPE_LABEL: component_type})}
    pod_labels = {
        **labels,
        **metrics_labels(switches),
        **kind,
        **present({names.SUBTYPE_LABEL: spec.get("subComponentType")}),
        names.SELECTOR_LABEL: dcd["metadata"]["name"],
        **_discovery_labels(switches, operator),
        **strings(extra, "labels"),
    }
    routing = present({names.NAMESPACE_LABEL: namespace, names.WORKER_HASH_LABEL: own.get(names.WORKER_HASH_LABEL)})
    pod_labels = choose(operator.release, "routing-labels-pinned", after=pod_labels | kind | routing, before=pod_labels)
    pod_annotations = strings(extra, "annotations")
    if names.RESTART_ANNOTATION in switches:
        pod_annotations = {**pod_annotations, names.RESTART_ANNOTATION: switches[names.RESTART_ANNOTATION]}
    name = spec.get("serviceName", "")
    return Component(
        dcd,
        spec,
        name,
        graph,
        component_type,
        namespace,
        spec,
        labels,
        annotations,
        switches,
        pod_labels,
        pod_annotations,
    )


def _from_beta(dcd: Json, service: Json, graph: str, operator: Operator, existing: Existing) -> Component:
    spec, release, own = dcd["spec"], operator.release, labels_of(dcd)
    labels, annotations = dcd_labels(dcd, service), dcd_annotations(dcd, service, release)
    name = spec.get("name") or own.get(names.COMPONENT_LABEL) or service.get("serviceName") or dcd["metadata"]["name"]
    namespace = service.get("dynamoNamespace", labels.get(names.NAMESPACE_LABEL, ""))
    component_type = _workload_type(dcd, existing, release)
    template = spec.get("podTemplate", {"spec": {"containers": None}})
    authored = strings(template, "metadata", "labels")
    rendered = {**spec, "type": component_type}
    if component_type in names.WORKER_TYPES and own.get(names.WORKER_HASH_LABEL):
        hashed = {**authored, names.WORKER_HASH_LABEL: own[names.WORKER_HASH_LABEL]}
        rendered["podTemplate"] = {**template, "metadata": {**template.get("metadata", {}), "labels": hashed}}
    routing = {names.GRAPH_LABEL: own.get(names.GRAPH_LABEL) or graph, names.TYPE_LABEL: component_type}
    routing = present({**routing, names.NAMESPACE_LABEL: namespace})
    identity = {names.COMPONENT_LABEL: name, names.SELECTOR_LABEL: dcd["metadata"]["name"]}
    pod_labels = labels | metrics_labels(annotations) | routing | identity | _discovery_labels(annotations, operator)
    pod_labels = choose(
        release, "identity-labels-pinned", after=pod_labels, before=pod_labels | _loose(authored, routing)
    )
    pod_annotations = annotations
    if annotations and not release.has("annotations-reach-component-pods"):
        pod_annotations = _annotations_on_pods(dcd, annotations, existing)
    return Component(
        dcd, service, name, graph, component_type, namespace, rendered, labels, annotations, annotations, pod_labels,
        pod_annotations,
    )  # fmt: skip


def _loose(authored: Strings, routing: Strings) -> Strings:
    """The labels that a pod template could override up to 1.1."""
    return {key: value for key, value in authored.items() if key not in routing and key != names.WORKER_HASH_LABEL}


def _annotations_on_pods(dcd: Json, annotations: Strings, existing: Existing) -> Strings:
    """A v1beta1 template mixes the graph's annotations with the pod's own, so the stored pods say which are which."""
    kept = {
        key for template in _stored_templates(dcd, existing) for key in strings(template, "metadata", "annotations")
    }
    return {key: value for key, value in annotations.items() if key in kept or key == names.RESTART_ANNOTATION}


def _stored_templates(dcd: Json, existing: Existing) -> list[Json]:
    name = dcd["metadata"]["name"]
    group = dig(existing.get(f"LeaderWorkerSet/{name}-0"), "spec", "leaderWorkerTemplate")
    deployed = dig(existing.get(f"Deployment/{name}"), "spec", "template")
    return list(filter(None, (deployed, dig(group, "leaderTemplate"), dig(group, "workerTemplate"))))


def _workload_type(dcd: Json, existing: Existing, release: Release) -> str:
    """A prefill or decode worker stays `worker` for as long as anything that selects or labels it says so."""
    declared: str = dcd["spec"].get("type", "")
    if declared not in ("prefill", "decode"):
        return declared
    service = existing.get(f"Service/{resource_name(dcd['metadata']['name'])}")
    witnesses = [labels_of(dcd), strings(service, "spec", "selector")]
    witnesses += [strings(template, "metadata", "labels") for template in _stored_templates(dcd, existing)]
    legacy = any(has_legacy_type(labels, declared) for labels in witnesses)
    return "worker" if legacy and release.has("legacy-worker-type-kept") else declared
