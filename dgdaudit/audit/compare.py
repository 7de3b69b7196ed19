"""Judges two snapshots of one resource: what the takeover did to its objects, and what that costs."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from dgdaudit.audit import rules
from dgdaudit.audit.cost import cost_of
from dgdaudit.audit.diff import differences, same
from dgdaudit.audit.pairing import component_of, paired
from dgdaudit.audit.pod_groups import Anatomy, PodGroup, anatomy_of, pod_groups
from dgdaudit.audit.results import Cost, Difference, Finding, Verdict
from dgdaudit.audit.rule import Rule
from dgdaudit.audit.selectors import loses_pods, selector_path
from dgdaudit.model.objects import DCD_KIND, HASH_ANNOTATIONS, Json, annotations_of, reference_to, without
from dgdaudit.model.snapshot import Snapshot

_NO_PODS = Anatomy({}, {})
_HARMLESS_KINDS = frozenset(
    {DCD_KIND, "DynamoGraphDeploymentScalingAdapter", "ServiceAccount", "Role", "RoleBinding", "ConfigMap"}
)
# These sit outside the templates, but Grove and LeaderWorkerSet count them into a revision.
_REVISION_PATHS = ("spec.template.priorityClassName", "spec.leaderWorkerTemplate.", "spec.networkConfig")
_NOT_CONTENT = ("apiVersion", "kind", "metadata", "status")
_DENIALS = {"update": rules.UPDATE_REFUSED, "scale": rules.SCALE_REFUSED, "recreate": rules.RECREATE_REFUSED}

SNAPSHOT_RULES = frozenset(
    rule.id
    for rule in (
        *(rules.RECONCILE_FAILS, rules.FAILS_ALREADY, rules.SELECTOR_MISMATCH, rules.HASH_CHANGED),
        *(rules.TEMPLATE_CHANGED, rules.REPLICAS_CHANGED, rules.UNCLASSIFIED, rules.ORPHANED),
        *(rules.WORKLOAD_RENAMED, rules.WORKLOAD_REMOVED, rules.WORKLOAD_RECREATED, rules.WORKLOAD_ADDED),
        *(rules.OBJECT_ADDED, rules.OBJECT_RENAMED, rules.OBJECT_REMOVED, rules.HARMLESS_CHANGE),
    )
)
"""The rules that only `compare` yields. It yields not-checked and not-admitted too, but so do others."""


@dataclass(frozen=True, slots=True)
class Comparison:
    findings: tuple[Finding, ...] = ()
    cost: Cost = Cost()  # noqa: RUF009


def compare(before: Snapshot, after: Snapshot) -> Comparison:
    if why := before.unsupported or after.unsupported:
        return Comparison((rules.NOT_CHECKED.finding(why),))
    if before.dgd is None:
        return Comparison((rules.NOT_ADMITTED.finding(f"{before.release} refuses it: {before.refused}"),))
    if after.dgd is None:
        return Comparison((rules.NOT_CHECKED.finding(after.refused or after.failed or "It is gone."),))
    takeover = _Takeover(before, after)
    changes = list(takeover.findings())
    workers_roll = any(group.is_worker for group in takeover.restarting.values())
    findings = (*_failures(before, after), *_hash_changes(before.dgd, after.dgd, workers_roll), *changes)
    return Comparison(findings, cost_of(takeover.restarting.values(), before.dgd))


def total_cost(comparison: Comparison, before: Snapshot, rule_ids: Iterable[str]) -> Cost:
    """With what the findings that no comparison yields add to it."""
    if before.dgd and rules.GROVE_UPGRADED.id in rule_ids:
        return cost_of(pod_groups(before.objects), before.dgd)
    return comparison.cost


def alike(one: Snapshot, other: Snapshot) -> bool:
    """Whether `compare` finds the same with either as the later snapshot."""
    first, second = _as_compared(one), _as_compared(other)
    return first == second and all(map(same, first, second))


def _as_compared(after: Snapshot) -> tuple[object, ...]:
    hashes = after.dgd and [annotations_of(after.dgd).get(key) for key in HASH_ANNOTATIONS.values()]
    return after.unsupported, after.refused, after.failed, hashes, after.orphans, *after.objects


def denials(before: Mapping[str, str], after: Mapping[str, str]) -> list[Finding]:
    """Each side maps the attempts that it denied (update, scale, recreate) to its message."""
    findings = []
    for attempt, message in after.items():
        rule = _DENIALS[attempt]
        if attempt == "scale" and ("update" in after or attempt in before):
            continue
        if attempt == "update" and attempt in before:
            findings.append(rules.FAILS_ALREADY.finding(f"Both releases refuse to update it: {message}"))
        else:
            findings.append(rule.finding(f"{rule.summary.removesuffix('.')}: {message}"))
    return findings


def _failures(before: Snapshot, after: Snapshot) -> Iterator[Finding]:
    if before.failed and after.failed:
        yield rules.FAILS_ALREADY.finding(f"Neither release can reconcile it: {after.failed}")
    elif before.failed:
        yield rules.FAILS_ALREADY.finding(f"Only the new release can reconcile it. The old one: {before.failed}")
    elif after.failed:
        yield rules.RECONCILE_FAILS.finding(f"The new operator cannot reconcile it: {after.failed}")


def _hash_changes(before: Json, after: Json, workers_roll: bool) -> Iterator[Finding]:
    for annotation in HASH_ANNOTATIONS.values():
        old, new = annotations_of(before).get(annotation), annotations_of(after).get(annotation)
        if old and new and old != new:
            difference = Difference(f"metadata.annotations[{annotation}]", old, new)
            if workers_roll:
                yield rules.HASH_CHANGED.finding(None, difference)
            else:
                message = "The stored worker hash changes, but no pod is replaced for it."
                yield rules.HASH_CHANGED.finding(message, difference, verdict=Verdict.SAFE)


class _Takeover:
    def __init__(self, before: Snapshot, after: Snapshot) -> None:
        self._before, self._after = before, after
        self.restarting: dict[tuple[str, str], PodGroup] = {}

    def findings(self) -> Iterator[Finding]:
        orphans = {reference_to(obj) for obj in self._after.orphans}
        maintained = [obj for obj in self._before.objects if reference_to(obj) not in orphans]
        for obj in self._before.objects:
            if reference_to(obj) in orphans:
                yield _about(obj, rules.ORPHANED)
        for old, new in paired(maintained, self._after.objects):
            if old and new:
                yield from () if same(old, new) else self._changed(old, new)
            elif old:
                yield from self._removed(old)
            elif new:
                yield self._added(new)

    def _added(self, obj: Json) -> Finding:
        if not (anatomy := anatomy_of(obj)):
            return _about(obj, rules.OBJECT_ADDED)
        abandoned = {group.component for group in pod_groups(self._after.orphans)}
        if doubled := [group for group in anatomy.groups.values() if group.component in abandoned]:
            self._restart(obj, *doubled)
            message = "New pods take the place of orphaned ones, which keep their GPUs."
            return _about(obj, rules.WORKLOAD_ADDED, message, verdict=Verdict.ROLLS)
        return _about(obj, rules.WORKLOAD_ADDED)

    def _removed(self, obj: Json) -> Iterator[Finding]:
        if anatomy := anatomy_of(obj):
            self._restart(obj, *anatomy.groups.values())
            yield _about(obj, rules.WORKLOAD_REMOVED)
        elif obj["kind"] == DCD_KIND:
            yield _about(obj, rules.HARMLESS_CHANGE, "It is deleted.")
        else:
            yield _about(obj, rules.OBJECT_REMOVED)

    def _changed(self, old: Json, new: Json) -> Iterator[Finding]:
        before, after = anatomy_of(old) or _NO_PODS, anatomy_of(new) or _NO_PODS
        renamed = old["metadata"]["name"] != new["metadata"]["name"]
        uids = {obj["metadata"].get("uid") for obj in (old, new)}
        if renamed:
            names = Difference("metadata.name", old["metadata"]["name"], new["metadata"]["name"])
            yield _about(old, rules.WORKLOAD_RENAMED if before.groups else rules.OBJECT_RENAMED, None, names)
            self._restart(old, *before.groups.values())
        elif before.groups and len(uids - {None}) == 2:
            yield _about(old, rules.WORKLOAD_RECREATED)
            self._restart(old, *before.groups.values())

        if before.groups or after.groups:
            yield from self._workload_changes(old, before, after, renamed)
        elif not renamed:
            yield from self._content_changes(old, new)
        if not renamed:
            for key in ("labels", "annotations"):
                was, now = (obj["metadata"].get(key) or {} for obj in (old, new))
                for difference in differences(was, now, f"metadata.{key}"):
                    if not _is_bookkeeping(difference.path):
                        yield _about(old, rules.HARMLESS_CHANGE, None, difference)

    def _workload_changes(self, obj: Json, before: Anatomy, after: Anatomy, renamed: bool) -> Iterator[Finding]:
        come_or_gone = tuple(before.groups.keys() ^ after.groups.keys())
        for path, old in before.groups.items():
            yield from self._group_changes(obj, old, after.groups.get(path))
            if old.gang and (reference_to(obj), path) in self.restarting:
                self._restart(obj, *(group for group in before.groups.values() if group.gang == old.gang))
        for path, new in after.groups.items():
            if path not in before.groups:
                yield _about(obj, rules.WORKLOAD_ADDED, path=path, component=new.component)
        for difference in differences(before.rest, after.rest, "spec"):
            if difference.path.startswith(come_or_gone):
                continue
            if difference.path.startswith(_REVISION_PATHS):
                self._restart(obj, *before.groups.values())
                yield _about(obj, rules.TEMPLATE_CHANGED, None, difference)
            elif not renamed:
                yield _about(obj, rules.UNCLASSIFIED, None, difference)

    def _group_changes(self, obj: Json, old: PodGroup, new: PodGroup | None) -> Iterator[Finding]:
        if new is None:
            self._restart(obj, old)
            yield _about(obj, rules.WORKLOAD_REMOVED, path=old.path, component=old.component)
            return
        for difference in differences(old.template, new.template, old.path):
            self._restart(obj, old)
            message = "The order of this list in the pod template changes." if difference.reordered else None
            yield _about(obj, rules.TEMPLATE_CHANGED, message, difference, component=old.component)
        if old.count != new.count:
            verdict = Verdict.ROLLS if new.count < old.count else Verdict.WARNS
            counts = Difference(old.path, old.count, new.count)
            yield _about(obj, rules.REPLICAS_CHANGED, None, counts, component=old.component, verdict=verdict)

    def _content_changes(self, old: Json, new: Json) -> Iterator[Finding]:
        if old["kind"] == DCD_KIND and old["apiVersion"] != new["apiVersion"]:
            return
        selector = selector_path(old)
        before, after = (without(obj, *_NOT_CONTENT) for obj in (old, new))
        for difference in differences(before, after):
            if selector and difference.path.startswith(selector):
                lost = loses_pods(old, new, pod_groups(self._before.objects))
                rule = rules.SELECTOR_MISMATCH if lost else rules.HARMLESS_CHANGE
            else:
                rule = rules.HARMLESS_CHANGE if old["kind"] in _HARMLESS_KINDS else rules.UNCLASSIFIED
            yield _about(old, rule, None, difference)

    def _restart(self, obj: Json, *groups: PodGroup) -> None:
        self.restarting |= {(reference_to(obj), group.path): group for group in groups}


def _about(
    obj: Json, rule: Rule, message: str | None = None, difference: Difference | None = None, **facts: Any
) -> Finding:
    return rule.finding(message, difference, **{"component": component_of(obj), "object": reference_to(obj), **facts})


def _is_bookkeeping(path: str) -> bool:
    """What controllers note on every write, and so says nothing of its own."""
    return "nvidia.com/last-applied-" in path or "deployment.kubernetes.io/revision" in path
