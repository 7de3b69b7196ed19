"""Whether one replay is better than another."""

from collections import Counter

from dgdaudit.audit.results import Result, Verdict


def severity(result: Result) -> tuple[int, ...]:
    """How many findings of each verdict, worst first and without the notes. Smaller is better."""
    counts = Counter(finding.verdict for upgrade in result.upgrades for finding in upgrade.findings)
    return tuple(counts[verdict] for verdict in Verdict if verdict is not Verdict.SAFE)


def improves(after: Result, before: Result) -> bool:
    """A DGD that can no longer be checked has fewer findings, and is no better for it."""
    blind = list(Verdict).index(Verdict.UNKNOWN)
    return severity(after) < severity(before) and severity(after)[blind] <= severity(before)[blind]
