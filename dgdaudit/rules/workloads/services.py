"""Services and the InferencePool."""

from dgdaudit.model.names import (
    CLASS_LABEL,
    COMPONENT_LABEL,
    GRAPH_LABEL,
    MODEL_ANNOTATION,
    MODEL_HASH_LABEL,
    NAMESPACE_LABEL,
    TYPE_LABEL,
)
from dgdaudit.model.objects import Json, annotations_of
from dgdaudit.model.release import Release
from dgdaudit.rules.component_metadata import model_hash
from dgdaudit.rules.workloads.metadata import Strings
from dgdaudit.rules.workloads.naming import resource_name, shortened
from dgdaudit.rules.workloads.server.kinds import check
from dgdaudit.rules.workloads.sync import whole

RAY_PORT = {"name": "ray-gcs", "protocol": "TCP", "port": 6379, "targetPort": 6379}

_SYSTEM_PORT = {"name": "system", "protocol": "TCP", "port": 9090, "targetPort": "system"}
_PORTS = {
    "frontend": {"name": "http", "protocol": "TCP", "port": 8000, "targetPort": "http"},
    "epp": {"name": "grpc", "protocol": "TCP", "appProtocol": "http2", "port": 9002, "targetPort": 9002},
}
_MODEL_PORTS = [{**_SYSTEM_PORT, "targetPort": 9090}]


def selector_for(component: str, component_type: str, dynamo_namespace: str) -> Strings:
    return {COMPONENT_LABEL: component, TYPE_LABEL: component_type, NAMESPACE_LABEL: dynamo_namespace}


def component_service(name: str, owner: Json, selector: Strings, labels: Strings, annotations: Strings) -> Json:
    spec = {"ports": [_PORTS.get(selector[TYPE_LABEL], _SYSTEM_PORT)], "selector": selector}
    return whole("v1", "Service", resource_name(name), owner, spec, labels=labels, annotations=annotations)


def ray_head_service(name: str, owner: Json, selector: Strings, labels: Strings, annotations: Strings) -> Json:
    spec = {
        "ports": [RAY_PORT, _SYSTEM_PORT],
        "selector": selector,
        "clusterIP": "None",
        "publishNotReadyAddresses": True,
    }
    name = shortened(resource_name(f"{name}-ray"), 63)
    return whole("v1", "Service", name, owner, spec, labels=labels, annotations=annotations)


def model_service(model: str, owner: Json, annotations: Strings) -> Json:
    digest = model_hash(model)
    spec = {"ports": _MODEL_PORTS, "selector": {MODEL_HASH_LABEL: digest}, "clusterIP": "None"}
    labels = {MODEL_HASH_LABEL: digest, "nvidia.com/managed-by": "dynamo-operator"}
    annotations = {**annotations, MODEL_ANNOTATION: model}
    return whole("v1", "Service", f"dynamo-model-{digest}", owner, spec, labels=labels, annotations=annotations)


def annotated(service: Json, annotations: Strings, release: Release) -> Json:
    """The one piece of metadata that the operator keeps current on an existing object."""
    if annotations.items() <= annotations_of(service).items():
        return service
    metadata = {**service["metadata"], "annotations": {**annotations_of(service), **annotations}}
    updated = {**service, "metadata": metadata}
    check(updated, service, release)
    return updated


def inference_pool(dgd: Json, picker: str, dynamo_namespace: str, release: Release) -> Json:
    graph = dgd["metadata"]["name"]
    workers = CLASS_LABEL if release.has("pool-selects-worker-class") else TYPE_LABEL
    spec = {
        "selector": {"matchLabels": {workers: "worker", NAMESPACE_LABEL: dynamo_namespace}},
        "targetPorts": [{"number": 8000}],
        "endpointPickerRef": {"kind": "Service", "name": f"{graph}-{picker.lower()}", "port": {"number": 9002}},
    }
    labels = {GRAPH_LABEL: graph, COMPONENT_LABEL: picker, TYPE_LABEL: "epp"}
    return whole("inference.networking.k8s.io/v1", "InferencePool", f"{graph}-pool", dgd, spec, labels=labels)
