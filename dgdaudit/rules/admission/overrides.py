"""`providerOverride`: a fragment of Grove's own API, of which the operator lets only a few fields through."""

from collections.abc import Iterator

from dgdaudit.model.names import GROVE_API
from dgdaudit.model.objects import PROVIDER_ANNOTATION, Json, dig
from dgdaudit.rules.admission.request import Request, is_inter_pod, uses_scaling_group
from dgdaudit.rules.outcomes import Refused, Unsupported
from dgdaudit.rules.wire import normalize

_FIELD = "providerOverride"
_SET, _CLIQUE, _GROUP = "PodCliqueSet", "PodCliqueTemplateSpec", "PodCliqueScalingGroupConfig"
_ROLES = ("leader", "worker")


def with_graph_target(spec: Json) -> Json:
    return _targeted(spec, _SET)


def with_targets(component: Json) -> Json:
    if _FIELD in component:
        component = _targeted(component, _target_of(component))
    multinode = component.get("multinode") or {}
    if roles := {role: _targeted(multinode[role], _CLIQUE) for role in _ROLES if role in multinode}:
        return {**component, "multinode": multinode | roles}
    return component


def _target_of(component: Json) -> str:
    return _GROUP if uses_scaling_group(component) else _CLIQUE


def _targeted(owner: Json, target: str) -> Json:
    if _FIELD not in owner or owner[_FIELD].get("target"):
        return owner
    return {**owner, _FIELD: {**owner[_FIELD], "target": target}}


def override_problems(request: Request) -> Iterator[str]:
    for path, override, target in _overrides(request):
        if problem := _problem(override, target, request):
            yield f"{path}.{_FIELD}: {problem}"


def _overrides(request: Request) -> Iterator[tuple[str, Json, str | None]]:
    """Each with the Grove type that it must address; None where no override is allowed."""
    if _FIELD in request.spec:
        yield "spec", request.spec[_FIELD], _SET
    for part in request.parts.values():
        if _FIELD in part.spec:
            yield part.path, part.spec[_FIELD], _target_of(part.spec)
        for role in _ROLES if "multinode" in part.spec else ():
            if (override := dig(part.spec, "multinode", role, _FIELD)) is not None:
                allowed = part.nodes > 1 and not is_inter_pod(part.gms)
                yield f"{part.path}.multinode.{role}", override, _CLIQUE if allowed else None


def _problem(override: Json, target: str | None, request: Request) -> str | None:
    if request.annotations.get(PROVIDER_ANNOTATION) != "grove":
        return "needs a DGD whose recorded workload provider is Grove"
    if override.get("apiVersion") != GROVE_API:
        return f"apiVersion must be {GROVE_API}"
    if target is None:
        return "needs a multinode component without inter-pod GMS"
    if override.get("target") != target:
        return f"target must be {target} here"
    path = ("spec", "template", "topologyConstraint") if target == _SET else ("topologyConstraint",)
    value = override.get("value")
    for key in path:
        if not isinstance(value, dict) or list(value) != [key] or not isinstance(value[key], dict):
            if target != _SET and request.release.has("min-available-left-to-grove"):
                raise Unsupported(f"a {_FIELD} that sets more than topology is not modelled; a handoff settles it")
            return f"value must set {'.'.join(path)} and nothing else"
        value = value[key]
    try:
        normalize(request.release, "grove.TopologyConstraint", value)
    except Refused as mismatch:
        return f"value does not fit Grove's topologyConstraint: {mismatch}"
    if any("topologyConstraint" in spec for spec in (request.spec, *(part.spec for part in request.parts.values()))):
        return "cannot be combined with a topologyConstraint of the DGD or of a component; use one or the other"
    return None
