"""What the validating webhook lets no update change."""

from collections.abc import Callable, Iterator
from typing import Any

from dgdaudit.model.names import NVIDIA_GPU
from dgdaudit.model.objects import PROVIDER_ANNOTATION, dig, is_rolling
from dgdaudit.rules.admission.request import POWER_LIMIT_ANNOTATION, Part, Request, Span, is_inter_pod

_FROZEN = "cannot be changed; delete and re-create the DGD"


def _powered_shape(part: Part) -> object:
    resources = part.main.get("resources")
    gpus = dig(resources, "limits", NVIDIA_GPU) or dig(resources, "requests", NVIDIA_GPU)
    return part.power_limit is not None and (part.power_limit, gpus, part.nodes)


_GRAPH_TRAITS: dict[str, Callable[[Request], Any]] = {
    "spec.backendFramework": lambda request: request.spec.get("backendFramework"),
    "spec.topologyConstraint": lambda request: request.spec.get("topologyConstraint"),
    "spec.experimental.kvTransferPolicy": lambda request: dig(request.spec, "experimental", "kvTransferPolicy"),
    "spec: the set of components": lambda request: request.parts.keys(),
}
_PART_TRAITS: dict[str, tuple[Callable[[Part], Any], Span]] = {
    "whether it is multinode": (lambda part: part.nodes > 1, Span()),
    "topologyConstraint": (lambda part: part.spec.get("topologyConstraint"), Span()),
    "whether gpuMemoryService is inter-pod": (lambda part: is_inter_pod(part.gms), Span()),
    "inter-pod failover and its numShadows": (
        lambda part: is_inter_pod(part.failover) and dig(part.failover, "numShadows"),
        Span(),
    ),
    "forceScalingGroup": (lambda part: bool(dig(part.spec, "experimental", "grove", "forceScalingGroup")), Span()),
    f"{POWER_LIMIT_ANNOTATION}, with the GPU and node count,": (_powered_shape, Span("power-limit-checked")),
    "its type": (lambda part: part.type, Span("component-type-frozen")),
}


def update_problems(request: Request, by_operator: bool) -> Iterator[str]:
    if (old := request.old) is None:
        return
    before, after = old.annotations.get(PROVIDER_ANNOTATION), request.annotations.get(PROVIDER_ANNOTATION)
    if before != after and (before or not by_operator) and request.release.has("workload-provider-recorded"):
        yield f"metadata.annotations[{PROVIDER_ANNOTATION}]: is set once, by the operator, and cannot be changed"
    if old.dgd.body.get("spec") == request.dgd.body.get("spec"):
        return
    yield from (f"{trait} {_FROZEN}" for trait, read in _GRAPH_TRAITS.items() if read(old) != read(request))
    if is_rolling(old.dgd.body) and dig(old.spec, "restart", "id") != dig(request.spec, "restart", "id"):
        yield "spec.restart.id: cannot be changed during a rolling update"
    for name, part in request.parts.items():
        if (was := old.parts.get(name)) is None or was.spec == part.spec:
            continue
        for trait, (read, span) in _PART_TRAITS.items():
            if read(was) != read(part) and span.covers(request.release):
                yield f"{part.path}: {trait} {_FROZEN}"
        if was.replicas != part.replicas and _has_adapter(part) and not by_operator:
            yield f"{part.path}.replicas: belongs to the scaling adapter; scale that instead"


def _has_adapter(part: Part) -> bool:
    if part.spec is part.service:
        return bool(dig(part.service, "scalingAdapter", "enabled"))
    return "scalingAdapter" in part.spec
