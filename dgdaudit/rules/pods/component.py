"""Reads a v1alpha1 service and a v1beta1 component alike, so that one renderer serves every release."""

from collections.abc import Mapping, Sequence
from hashlib import sha256
from typing import Any

from dgdaudit.model.names import FRONTEND_SIDECAR_CONTAINER, MAIN_CONTAINER
from dgdaudit.model.objects import Json, dig
from dgdaudit.model.release import Release
from dgdaudit.rules.outcomes import Unsupported

NOTHING: Json = {}
_LONGEST_LABEL = 63


def is_beta(spec: Json) -> bool:
    return "podTemplate" in spec or "name" in spec or "type" in spec


def named(items: Sequence[Json] | None, name: str) -> Json | None:
    for item in items or ():
        if item.get("name") == name:
            return item
    return None


def main_container(spec: Json) -> Json:
    if is_beta(spec):
        return named(dig(spec, "podTemplate", "spec", "containers"), MAIN_CONTAINER) or NOTHING
    return dig(spec, "extraPodSpec", "mainContainer") or NOTHING


def dynamo_namespace(component: Json, namespace: str, graph: str, release: Release) -> str:
    if component.get("globalDynamoNamespace"):
        return "dynamo"
    joined = f"{namespace}-{graph.replace('.', '-')}"
    if len(joined) <= _LONGEST_LABEL or not release.has("long-dynamo-namespace-shortened"):
        return joined
    digest = sha256(f"{namespace}/{graph}".encode()).hexdigest()[:16]
    prefix = joined[: _LONGEST_LABEL - len(digest) - 1]
    if "." in graph or prefix.endswith("-"):
        raise Unsupported(
            f"namespace and name together exceed {_LONGEST_LABEL} characters, and how the operator shortens them is "
            "not known for a name with a dot or a cut at a hyphen. Run `dgdaudit handoff` to settle it"
        )
    return f"{prefix}-{digest}"


def image_of(container: Json) -> Json:
    return {"image": container["image"]} if "image" in container else {}


def secret_source(name: str) -> Json:
    return {"secretRef": {"name": name} if name else {}}


class Component:
    """What the user wrote. `service` holds the settings that v1alpha1 keeps beside its main container."""

    __slots__ = (
        "annotations",
        "checkpoint",
        "failover",
        "frontend_sidecar",
        "gms",
        "labels",
        "main",
        "pod",
        "service",
        "shared_memory",
        "sidecars",
        "spec",
        "type",
    )

    spec: Json
    service: Json
    type: str
    annotations: Mapping[str, str]
    labels: Mapping[str, str]
    pod: Json
    main: Json
    sidecars: list[Json]
    frontend_sidecar: str | None
    shared_memory: str | None
    """None for the default size, "0" for none."""
    gms: Json | None
    failover: Json | None
    checkpoint: Json | None

    def __init__(self, spec: Json) -> None:
        self.spec = spec
        if is_beta(spec):
            self._read_component(spec)
        else:
            self._read_service(spec)

    def _read_component(self, spec: Json) -> None:
        template = spec.get("podTemplate") or NOTHING
        metadata = template.get("metadata") or NOTHING
        experimental = spec.get("experimental") or NOTHING
        self.service = NOTHING
        self.type = spec.get("type", "")
        self.annotations = metadata.get("annotations") or NOTHING
        self.labels = metadata.get("labels") or NOTHING
        self.pod = template.get("spec") or NOTHING
        containers = self.pod.get("containers") or ()
        self.main = named(containers, MAIN_CONTAINER) or NOTHING
        self.sidecars = [container for container in containers if container.get("name") != MAIN_CONTAINER]
        self.frontend_sidecar = spec.get("frontendSidecar")
        self.shared_memory = spec.get("sharedMemorySize")
        self.gms = experimental.get("gpuMemoryService")
        self.failover = experimental.get("failover")
        self.checkpoint = _if_enabled(experimental.get("checkpoint"))

    def _read_service(self, spec: Json) -> None:
        self.service = spec
        self.type = spec.get("componentType", "")
        self.annotations = spec.get("annotations") or NOTHING
        self.labels = spec.get("labels") or NOTHING
        self.pod = spec.get("extraPodSpec") or NOTHING
        self.main = self.pod.get("mainContainer") or NOTHING
        self.sidecars = self.pod.get("containers") or []
        self.frontend_sidecar = None
        if (sidecar := spec.get("frontendSidecar")) is not None:
            self.frontend_sidecar = FRONTEND_SIDECAR_CONTAINER
            self.sidecars = [*self.sidecars, _as_container(sidecar)]
        memory = spec.get("sharedMemory") or NOTHING
        size = memory.get("size", "0")
        self.shared_memory = "0" if memory.get("disabled") else None if size == "0" else size
        self.gms = _if_enabled(spec.get("gpuMemoryService"))
        self.failover = _if_enabled(spec.get("failover"))
        self.checkpoint = _if_enabled(spec.get("checkpoint"))

    @property
    def has_weight_server(self) -> bool:
        """Whether the GPU memory service runs in a pod of its own. Releases that read v1alpha1 have no such layout."""
        return self.gms is not None and self.gms.get("mode") == "InterPod"

    @property
    def has_shadow_pods(self) -> bool:
        return self.failover is not None and self.failover.get("mode") == "InterPod"


def _if_enabled(feature: Json | None) -> Json | None:
    return feature if feature and feature.get("enabled") else None


def _as_container(sidecar: Json) -> Json:
    fields: dict[str, Any] = {"image": sidecar.get("image"), "args": sidecar.get("args"), "env": sidecar.get("envs")}
    if "envFromSecret" in sidecar:
        fields["envFrom"] = [secret_source(sidecar["envFromSecret"])]
    return {"name": FRONTEND_SIDECAR_CONTAINER, **{key: value for key, value in fields.items() if value}}
