"""A rule: one kind of finding, with the id that waivers and `explain` know it by."""

from dataclasses import dataclass
from typing import Any

from dgdaudit.audit.results import Difference, Finding, Verdict


@dataclass(frozen=True, slots=True)
class Rule:
    id: str
    verdict: Verdict
    summary: str
    """Also the message of a finding that has nothing more particular to say."""
    explanation: str
    remedy: str | None = None

    def finding(self, message: str | None = None, difference: Difference | None = None, **facts: Any) -> Finding:
        if difference:
            facts |= {"path": difference.path, "old": difference.old, "new": difference.new}
        facts = {"verdict": self.verdict, "remedy": self.remedy, **facts}
        return Finding(self.id, message=message or self.summary, **facts)
