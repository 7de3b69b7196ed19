"""Permissions gained and lost, by who holds them: one that only moves between roles is no change."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from itertools import product
from typing import NamedTuple

from dgdaudit.audit.chart import rules
from dgdaudit.audit.chart.sides import ChartSide
from dgdaudit.audit.results import Finding
from dgdaudit.model.objects import Json, dig, reference_to

ANY = "*"


class Permission(NamedTuple):
    scope: str
    """A namespace, or ANY."""
    group: str
    resource: str
    name: str
    verb: str

    def within(self, other: "Permission") -> bool:
        subresource = self.resource.partition("/")[2]
        under_url = other.resource[:1] == "/" and fnmatchcase(self.resource, other.resource)
        wider = under_url or other.resource == f"*/{subresource}"
        own = self._replace(resource=other.resource) if wider else self
        return all(theirs in (ours, ANY) for ours, theirs in zip(own, other, strict=True))


def rbac_findings(old: ChartSide, new: ChartSide) -> Iterator[Finding]:
    before, after = _holders(old), _holders(new)
    # A holder on one side only is an object that is added or removed, unless it is new and so gains all it has.
    remaining = {reference_to(obj) for obj in new.objects}
    for holder in sorted(before.keys() | after.keys()):
        had, has = before.get(holder, set()), after.get(holder, set())
        if gained := _described(_beyond(has, had)):
            yield rules.RBAC_GAINED.finding(f"It may now {'; '.join(gained)}.", object=holder)
        if (holder in after or holder in remaining) and (lost := _described(_beyond(had, has))):
            yield rules.RBAC_LOST.finding(f"It may no longer {'; '.join(lost)}.", object=holder)


def _holders(side: ChartSide) -> dict[str, set[Permission]]:
    """Subjects, and the roles that the chart leaves for the operator to bind."""
    roles = {(side.namespace_of(role), reference_to(role)): role for role in side.of_kind("Role", "ClusterRole")}
    unbound = dict(roles)
    holders: dict[str, set[Permission]] = defaultdict(set)
    for binding in side.of_kind("RoleBinding", "ClusterRoleBinding"):
        kind, name = dig(binding, "roleRef", "kind"), dig(binding, "roleRef", "name")
        scope = side.namespace_of(binding)
        key = (scope if kind == "Role" else "", f"{kind}/{name}")
        unbound.pop(key, None)
        granted = _granted(roles[key], scope) if key in roles else {Permission(scope or ANY, "", key[1], ANY, "act as")}
        for subject in binding.get("subjects") or []:
            holders[f"{subject.get('kind')}/{subject.get('name')}"] |= granted
    for (scope, reference), role in unbound.items():
        holders[reference] |= _granted(role, scope)
    return holders


def _granted(role: Json, namespace: str) -> set[Permission]:
    return {
        Permission(namespace or ANY, *map(str, parts))
        for rule in role.get("rules") or []
        for parts in product(
            rule.get("apiGroups") or [""],
            [*(rule.get("resources") or []), *(rule.get("nonResourceURLs") or [])],
            rule.get("resourceNames") or [ANY],
            rule.get("verbs") or [],
        )
    }


def _beyond(permissions: set[Permission], others: set[Permission]) -> list[Permission]:
    return [permission for permission in permissions - others if not any(map(permission.within, others))]


def _described(permissions: Iterable[Permission]) -> list[str]:
    verbs = defaultdict(list)
    for scope, group, resource, name, verb in sorted(permissions):
        resource, slash, subresource = resource.partition("/")
        target = f"{resource}{f'.{group}' if group else ''}{slash}{subresource}"
        verbs[target + f" named {name}" * (name != ANY) + f" in {scope}" * (scope != ANY)].append(verb)
    return [f"{'/'.join(listed)} {target}" for target, listed in verbs.items()]
