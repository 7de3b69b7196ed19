"""Changes to an owned object that the cluster would refuse: by Kubernetes' rules, or Grove's or LWS's webhook."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from dgdaudit.model.objects import Json, dig
from dgdaudit.model.release import Release

_ANY_ORDER = "CliqueStartupTypeAnyOrder"
_LATER_FROZEN = "grove-freezes-scheduler-and-claims"

_Change = tuple[str, Any, Any]


class FrozenField(NamedTuple):
    path: str
    old: Any
    new: Any
    refuser: str


def frozen_fields(old: Json, new: Json, release: Release) -> list[FrozenField]:
    """`old` and `new` are one object, before and after `release` has reconciled it."""
    if old["kind"] not in _KINDS or old.get("spec") == new.get("spec"):
        return []
    refuser, changes = _KINDS[old["kind"]]
    refuser = refuser.format(release=release)
    return [FrozenField(*change, refuser) for change in changes(old["spec"], new["spec"], release)]


def _changed(path: str, old: Json, new: Json, *fields: str) -> Iterator[_Change]:
    """Go's comparison takes an empty value for a missing one."""
    for field in fields:
        keys = field.split(".")
        before, after = dig(old, *keys), dig(new, *keys)
        if (before or None) != (after or None):
            yield f"{path}.{field}", before, after


def _deployment(old: Json, new: Json, release: Release) -> Iterator[_Change]:
    return _changed("spec", old, new, "selector")


def _service(old: Json, new: Json, release: Release) -> Iterator[_Change]:
    """An update that leaves clusterIP out keeps the stored one. Snapshots may leave out one that was allocated."""
    before, after = old.get("clusterIP"), new.get("clusterIP")
    if after and after != before and (before or after == "None"):
        yield "spec.clusterIP", before, after


def _leader_worker_set(old: Json, new: Json, release: Release) -> Iterator[_Change]:
    return _changed("spec", old, new, "leaderWorkerTemplate.subGroupPolicy.subGroupSize")


def _pod_clique_set(old: Json, new: Json, release: Release) -> Iterator[_Change]:
    path = "spec.template"
    old, new = ({"cliqueStartupType": _ANY_ORDER, **spec["template"]} for spec in (old, new))
    yield from _changed(path, old, new, "cliqueStartupType")
    yield from _topology(path, old, new)
    later = list(_changed(path, old, new, "resourceClaimTemplates", "resourceSharing"))

    for field, defaulted, always, since in _MEMBERS:
        before, after = ({each["name"]: defaulted(each) for each in side.get(field) or ()} for side in (old, new))
        ordered = field == "cliques" and new["cliqueStartupType"] != _ANY_ORDER
        if before.keys() != after.keys() or (ordered and list(before) != list(after)):
            yield f"{path}.{field}", list(before), list(after)
        for name in (name for name in after if before.get(name, after[name]) != after[name]):
            member = (f"{path}.{field}[{name}]", before[name], after[name])
            yield from _changed(*member, *always)
            yield from _topology(*member)
            later += _changed(*member, *since)
    if later and release.has(_LATER_FROZEN):
        yield from later


def _defaulted_clique(clique: Json) -> Json:
    return {**clique, "spec": {"minAvailable": clique["spec"].get("replicas"), **clique["spec"]}}


def _defaulted_group(group: Json) -> Json:
    return {"minAvailable": 1, **group}


def _topology(path: str, old: Json, new: Json) -> Iterator[_Change]:
    """Grove lets a constraint gain its topology's name, and move from `packDomain` to `pack.required`."""
    before, after = old.get("topologyConstraint"), new.get("topologyConstraint")
    if before == after:
        return
    if before and after and "packDomain" in before:
        same_name = before.get("topologyName") in (None, after.get("topologyName"))
        same_domain = before["packDomain"] == (after.get("packDomain") or dig(after, "pack", "required"))
        if same_name and same_domain and dig(before, "pack", "preferred") == dig(after, "pack", "preferred"):
            return
    yield f"{path}.topologyConstraint", before, after


# The list, Grove's defaults for an entry, the fields that it always froze, and those that it froze later.
_MEMBERS = (
    (
        "cliques",
        _defaulted_clique,
        ("spec.roleName", "spec.minAvailable", "spec.startsAfter"),
        ("spec.podSpec.schedulerName", "resourceSharing"),
    ),
    ("podCliqueScalingGroups", _defaulted_group, ("cliqueNames", "minAvailable"), ("resourceSharing",)),
)
_KINDS: dict[str, tuple[str, Callable[[Json, Json, Release], Iterator[_Change]]]] = {
    "Deployment": ("Kubernetes", _deployment),
    "Service": ("Kubernetes", _service),
    "LeaderWorkerSet": ("LeaderWorkerSet's webhook", _leader_worker_set),
    "PodCliqueSet": ("the webhook of Grove {release.grove}", _pod_clique_set),
}
