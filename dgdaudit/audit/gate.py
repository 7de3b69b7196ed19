"""From a report to an exit code."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum

from dgdaudit.audit.results import RANK, Report, Verdict


class FailOn(StrEnum):
    BREAKS = "breaks"
    ROLLS = "rolls"
    UNKNOWN = "unknown"
    WARNS = "warns"
    NEVER = "never"


class ExitCode(IntEnum):
    PASSED = 0
    FINDINGS = 1
    BAD_INPUT = 2
    UNKNOWN = 3


@dataclass(frozen=True, slots=True)
class Gate:
    fail_on: FailOn = FailOn.ROLLS
    allow_unknown: bool = False

    @property
    def failing(self) -> frozenset[Verdict]:
        """The verdicts that make the exit code other than 0."""
        if self.fail_on is FailOn.NEVER:
            return frozenset()
        severe = {verdict for verdict in Verdict if RANK[verdict] <= RANK[Verdict(self.fail_on)]}
        return frozenset(severe - {Verdict.UNKNOWN} if self.allow_unknown else severe | {Verdict.UNKNOWN})

    def exit_code(self, report: Report) -> ExitCode:
        if report.unreadable:
            return ExitCode.BAD_INPUT
        found = {finding.verdict for finding in report.all_findings() if not finding.waived}
        if report.skipped:
            found.add(Verdict.UNKNOWN)
        failed = found & self.failing
        if failed - {Verdict.UNKNOWN} or (failed and self.fail_on is FailOn.UNKNOWN):
            return ExitCode.FINDINGS
        return ExitCode.UNKNOWN if failed else ExitCode.PASSED
