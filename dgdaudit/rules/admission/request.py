"""What the validating webhook looks at, alike for both API versions, and the shape of its checks."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple
from weakref import proxy

from dgdaudit.model.inputs import Provider
from dgdaudit.model.names import ENABLE_GROVE_ANNOTATION, EXECUTOR_ANNOTATION, MAIN_CONTAINER
from dgdaudit.model.objects import ALPHA, BETA, PROVIDER_ANNOTATION, Json, annotations_of, dig, opts_out_of_grove
from dgdaudit.model.release import Release
from dgdaudit.rules.admission.forms import Forms
from dgdaudit.rules.components import node_count
from dgdaudit.rules.conversion.annotations import carried_spec
from dgdaudit.rules.operator import Operator
from dgdaudit.rules.versions import runtime_image

POWER_LIMIT_ANNOTATION = "dynamo.nvidia.com/gpu-power-limit"
NEEDS_GROVE = f"needs Grove: enable it for the operator, and do not set {ENABLE_GROVE_ANNOTATION} to false"


def wants_grove(annotations: Mapping[str, str], operator: Operator) -> bool:
    return operator.provider is Provider.GROVE and not opts_out_of_grove(annotations)


def has_bad_executor(annotations: Mapping[str, str] | None) -> bool:
    return (annotations or {}).get(EXECUTOR_ANNOTATION, "mp").lower() not in ("mp", "ray")


def enabled_feature(part: Json, name: str) -> Json | None:
    """v1alpha1 switches GMS and failover with `enabled`; in v1beta1 they are on where present."""
    if (feature := part.get(name)) is not None:
        return feature if feature.get("enabled") else None
    found: Json | None = dig(part["experimental"], name) if "experimental" in part else None
    return found


def is_inter_pod(feature: Json | None) -> bool:
    return feature is not None and feature.get("mode") in ("interPod", "InterPod")


def uses_scaling_group(part: Json) -> bool:
    forced = dig(part, "experimental", "grove", "forceScalingGroup")
    return node_count(part) > 1 or is_inter_pod(enabled_feature(part, "gpuMemoryService")) or bool(forced)


class Part:
    """A v1beta1 component with its v1alpha1 view, or, where the webhook knows only v1alpha1, the service alone."""

    def __init__(self, request: "Request", name: str, service: Json, component: Json | None) -> None:
        # The request holds its parts, and a cycle would keep every form of the DGD until the collector runs.
        self.request: Request = proxy(request)
        self.release, self.name = request.release, name
        self.service, self.component = service, component or {}
        self.spec = spec = service if component is None else component
        self.as_sent = service if request.version == ALPHA else spec
        self.image = runtime_image(self.as_sent, self.release)
        self.type: str = spec.get("type") or spec.get("componentType", "")
        self.nodes = node_count(spec)
        self.replicas: int = spec.get("replicas", 1)
        self.gms, self.failover = enabled_feature(spec, "gpuMemoryService"), enabled_feature(spec, "failover")
        self.checkpoint: Json = spec.get("checkpoint") or dig(spec, "experimental", "checkpoint") or {}
        template = self.component.get("podTemplate") or {}
        self.pod: Json = template.get("spec") or {}
        self.containers: dict[str, Json] = {each["name"]: each for each in self.pod.get("containers") or ()}
        self.main = self.containers.get(MAIN_CONTAINER, {})
        self.power_limit: str | None = dig(template, "metadata", "annotations", POWER_LIMIT_ANNOTATION)

    @property
    def path(self) -> str:
        return f"spec.{'services' if self.request.version == ALPHA else 'components'}[{self.name}]"


class Request:
    def __init__(self, dgd: Forms, operator: Operator, version: str, old: "Request | None" = None) -> None:
        self.dgd, self.operator, self.release, self.old = dgd, operator, operator.release, old
        self.version = version
        """The API version that the client wrote in."""
        self.annotations = annotations_of(dgd.body)
        self.reads_beta = self.release.has("admission-checks-v1beta1")

    @cached_property
    def spec(self) -> Json:
        return self.dgd.decoded_as(BETA if self.reads_beta else ALPHA).get("spec") or {}

    @cached_property
    def alpha_spec(self) -> Json:
        """Converting is slow, and of a v1beta1 request only what it carries, or a mount with no path, can fail."""
        if self.reads_beta and self.version == BETA and not _has_pathless_mount(self.spec):
            return carried_spec(self.dgd.decoded_as(BETA), "v1alpha1", self.release) or {}
        return self.dgd.decoded_as(ALPHA).get("spec") or {}

    @cached_property
    def parts(self) -> dict[str, Part]:
        services = self.alpha_spec.get("services") or {}
        components = {component["name"]: component for component in self.spec.get("components") or ()}
        names = components if self.reads_beta else services
        return {name: Part(self, name, services.get(name) or {}, components.get(name)) for name in names}

    @property
    def on_grove(self) -> bool:
        if PROVIDER_ANNOTATION in self.annotations and self.release.has("workload-provider-recorded"):
            return self.annotations[PROVIDER_ANNOTATION] == "grove"
        return wants_grove(self.annotations, self.operator)


def _has_pathless_mount(spec: Json) -> bool:
    return any(
        not mount["mountPath"]
        for component in spec.get("components") or ()
        for container in dig(component, "podTemplate", "spec", "containers") or ()
        for mount in container.get("volumeMounts", ())
    )


class Span(NamedTuple):
    """The releases that enforce a rule: those with the change `since` and without the change `until`."""

    since: str | None = None
    until: str | None = None

    def covers(self, release: Release) -> bool:
        return (not self.since or release.has(self.since)) and not (self.until and release.has(self.until))


@dataclass(frozen=True, slots=True)
class Check:
    fails: Callable[[Any], object]
    message: str
    """`{}` stands for what `fails` returned."""
    span: Span = Span()  # noqa: RUF009
    ratchet: Callable[[Any], object] | None = None
    """An update is let off while this is as it was."""


Group = tuple[Callable[[Part], object], tuple[Check, ...]]
"""Checks, behind the trait without which none of them can fail."""
