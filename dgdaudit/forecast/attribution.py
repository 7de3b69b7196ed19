"""Which named change causes a finding: the one without which a replay no longer shows it."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace

from dgdaudit.audit.results import Finding, Verdict
from dgdaudit.catalog.releases import catalog
from dgdaudit.model.release import Change, Release

Replay = Callable[[str], Iterable[Finding] | None]
"""The findings with one change switched the other way, or None where that replay proves nothing."""


def identity(finding: Finding) -> Hashable:
    """Leaves out the object's name, which may hold a hash that another change moves."""
    kind = finding.object and finding.object.partition("/")[0]
    return finding.rule, finding.verdict, finding.component, kind, finding.path


def suspects(old: Release, new: Release, asked: Iterable[str]) -> list[str]:
    return sorted(change for change in asked if old.switches[change] != new.switches[change])


def attributed(findings: Sequence[Finding], changes: Sequence[str], replay: Replay) -> list[Finding]:
    if all(finding.verdict is Verdict.SAFE for finding in findings):
        return list(findings)
    causes: list[list[Change]] = [[] for _ in findings]
    for change in changes:
        if (replayed := replay(change)) is None:
            continue
        remaining: dict[Hashable, list[object]] = {}
        for finding in replayed:
            remaining.setdefault(identity(finding), []).append(finding.new)
        for finding, found in zip(findings, causes, strict=True):
            if finding.new not in remaining.get(identity(finding), ()):
                found.append(catalog().changes[change])
    return [blamed(finding, *found) for finding, found in zip(findings, causes, strict=True)]


def blamed(finding: Finding, *changes: Change) -> Finding:
    if not changes:
        return finding
    remedy = next((change.remedy for change in changes if change.remedy), finding.remedy)
    return replace(finding, changes=changes, remedy=remedy)
