"""Reads the components of a DGD, alike for both API versions."""

from dgdaudit.model.names import WORKER_TYPES
from dgdaudit.model.objects import ALPHA, Json, dig


def components_of(dgd: Json) -> dict[str, Json]:
    """By name: the components of a v1beta1 DGD, or the services of a v1alpha1 one."""
    if dgd["apiVersion"] == ALPHA:
        return {name: service for name, service in (dgd["spec"].get("services") or {}).items() if service is not None}
    return {component["name"]: component for component in dgd["spec"].get("components") or ()}


def type_of(component: Json) -> str:
    return str(component.get("type") or component.get("componentType", ""))


def is_worker(component: Json) -> bool:
    return type_of(component) in WORKER_TYPES


def feature_of(component: Json, name: str) -> Json | None:
    """The component's gpuMemoryService, failover or checkpoint, if that is on."""
    if name in component:
        return component[name] if component[name].get("enabled") else None
    feature: Json | None = dig(component, "experimental", name)
    return feature if feature is None or feature.get("enabled", True) else None


def node_count(component: Json) -> int:
    count: int | None = dig(component, "multinode", "nodeCount")
    return 1 if count is None else count
