"""Provider overrides: fragments in Grove's own terms that replace parts of the rendered PodCliqueSet."""

from dgdaudit.model.objects import Json, dig
from dgdaudit.rules.outcomes import ReconcileFailed, Unsupported
from dgdaudit.rules.workloads.members import Member

_LISTS = {"PodCliqueTemplateSpec": "cliques", "PodCliqueScalingGroupConfig": "podCliqueScalingGroups"}
_SUFFIXES = {"leader": "ldr", "worker": "wkr"}
# Admission decides which of these a release accepts.
_REPLACED = frozenset({"topologyConstraint", "minAvailable", "rollingUpdate"})


def with_overrides(template: Json, dgd: Json, members: list[Member]) -> Json:
    if root := dgd["spec"].get("providerOverride"):
        template = _replaced(template, dig(root, "value", "spec", "template") or {})
    for member in members:
        name = member.name.lower()
        if override := member.spec.get("providerOverride"):
            key = _LISTS.get(override.get("target"), "podCliqueScalingGroups" if member.grouped else "cliques")
            template = _with_item(template, key, name, override)
        if "multinode" in member.spec:
            roles = {**member.spec["multinode"], **{role["name"]: role for role in member.spec.get("roles", ())}}
            for role, suffix in _SUFFIXES.items():
                if override := dig(roles, role, "providerOverride"):
                    template = _with_item(template, "cliques", f"{name}-{suffix}", override)
    return template


def _with_item(template: Json, key: str, name: str, override: Json) -> Json:
    items = template.get(key, ())
    if not any(item["name"] == name for item in items):
        raise ReconcileFailed(f'providerOverride: generated destination spec.template.{key}["{name}"] was not found')
    return {**template, key: [_replaced(item, override["value"]) if item["name"] == name else item for item in items]}


def _replaced(target: Json, fragment: Json) -> Json:
    target = dict(target)
    for key, value in fragment.items():
        if key == "spec" and key in target and isinstance(value, dict):
            target[key] = _replaced(target[key], value)
        elif key in _REPLACED:
            target[key] = value
        else:
            raise Unsupported(
                f"a providerOverride sets {key}, which the rules do not model. "
                "Run `dgdaudit handoff` with the real operator"
            )
    return target
