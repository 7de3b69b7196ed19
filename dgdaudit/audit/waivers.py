"""Findings that a team has accepted. They stop failing the run, and stay in the report."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cache

from dgdaudit.audit.results import Finding, Report, Result


@dataclass(frozen=True, slots=True)
class Waiver:
    rule: str
    reason: str
    dgd: str = "*"
    """`namespace/name`, or a name in any namespace."""
    old: str = "*"
    new: str = "*"
    path: str = "*"
    expires: date | None = None
    """The last day on which it holds."""

    def covers(self, finding: Finding, dgd: str, old: str, new: str) -> bool:
        return (
            _matches(self.rule, finding.rule)
            and _matches(self.dgd, dgd if "/" in self.dgd else dgd.partition("/")[2])
            and _matches(self.old, old)
            and _matches(self.new, new)
            and _matches(self.path, finding.path or "")
        )


def waive(report: Report, waivers: Sequence[Waiver], today: date) -> Report:
    if not waivers:
        return report
    valid = [waiver for waiver in waivers if not waiver.expires or today <= waiver.expires]
    used: set[Waiver] = set()

    def judged(findings: tuple[Finding, ...], dgd: str, old: str, new: str) -> tuple[Finding, ...]:
        covering = [[waiver for waiver in valid if waiver.covers(finding, dgd, old, new)] for finding in findings]
        used.update(*covering)
        return tuple(replace(f, waived=by[0].reason) if by else f for f, by in zip(findings, covering, strict=True))

    def waived(result: Result) -> Result:
        key = result.manifest.key
        upgrades = (replace(up, findings=judged(up.findings, key, up.old, up.new)) for up in result.upgrades)
        return replace(result, upgrades=tuple(upgrades))

    results = tuple(map(waived, report.results))
    findings = judged(report.findings, "", report.releases[0].name, report.releases[-1].name)
    notices = [
        f"Waiver {number} ({waiver.rule}) "
        + ("matches nothing." if waiver in valid else f"expired on {waiver.expires}.")
        for number, waiver in enumerate(waivers, 1)
        if waiver not in used
    ]
    return replace(report, results=results, findings=findings, notices=(*report.notices, *notices))


def _matches(pattern: str, text: str) -> bool:
    return _compiled(pattern).fullmatch(text) is not None


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """Only * is special: fnmatch would take the brackets of a path for a set of characters."""
    return re.compile(".*".join(map(re.escape, pattern.split("*"))), re.DOTALL)
