"""Findings as plain lines, for the formats that give each DGD one piece of text."""

from collections.abc import Iterable, Iterator

from dgdaudit.audit.results import Finding, Verdict, worst
from dgdaudit.model.words import some
from dgdaudit.report.view.groups import Group, by_message
from dgdaudit.report.view.sides import focused


def standing(findings: Iterable[Finding]) -> set[Verdict]:
    """The verdicts that no waiver covers."""
    return {finding.verdict for finding in findings if finding.waived is None}


def deciding(verdicts: set[Verdict], failing: frozenset[Verdict]) -> Verdict:
    """The worst that fails the run: with --fail-on breaks, a DGD that rolls still fails for what is unknown."""
    return worst(verdicts & failing or verdicts)


def group_lines(groups: Iterable[Group]) -> Iterator[str]:
    for group in groups:
        yield f"{group.label}: {group.title}" + (f" ({group.step})" if group.step else "")
        if group.waived is not None:
            yield f"  Waived: {group.waived}"
        for change in group.changes:
            yield f"  Cause: {change.summary} {change.link or ''}".rstrip()
        for (rule, message), variants in by_message(group.variants.values()).items():
            yield from (f"  {line}" for line in f"{message} [{rule}]".split("\n"))
            for variant in variants:
                sides = variant.sides and " -> ".join(focused(variant.sides, 300))
                places = "".join(place for _, place in variant.places.by_row())
                if detail := ": ".join(filter(None, [places, variant.path, sides])):
                    yield f"    {detail}"
        if group.affected:
            yield f"  DGDs: {some([*group.affected], 10)}"
        yield from (f"  Remedy: {remedy}" for remedy in group.advice)
