"""A block for each cause."""

from collections.abc import Iterable

from dgdaudit.audit.results import Verdict
from dgdaudit.model.words import some
from dgdaudit.report.table.page import Page
from dgdaudit.report.table.parts import ELSEWHERE, STYLES, Limits, difference, left_out
from dgdaudit.report.view.groups import Group, Variant, by_message


def write_findings(page: Page, groups: list[Group], limits: Limits) -> None:
    if groups:
        page.heading("Findings")
    explained: set[str] = set()
    notes = []
    for group in groups:
        if group.rows and group.verdict is Verdict.SAFE:
            notes.append(f"{group.title} ({group.scope})")
        else:
            _group(page, group, limits if group.rows else Limits(names=limits.names), explained)
    if notes:
        page.line()
        page.say(f"{some(notes, 4)}. No pod restarts for these; {ELSEWHERE}.", lead="notes: ", lead_style="green")


def _group(page: Page, group: Group, limits: Limits, explained: set[str]) -> None:
    def fact(name: str, texts: Iterable[str]) -> None:
        for position, text in enumerate(texts):
            page.say(text, 2, lead=f"{'' if position else name:<8}", lead_style="bold")

    page.line()
    title = f"{group.title} ({group.scope})" if group.scope else group.title
    page.say(title, style="bold", lead=f"{group.label}: ", lead_style=STYLES[group.verdict])
    fact("Waived:", [] if group.waived is None else [group.waived])
    causes = (change for change in group.changes if change.name not in explained)
    fact("Cause:", [f"{change.summary} {change.link or ''}" for change in causes])
    explained.update(change.name for change in group.changes)
    variants = group.distinct()
    for (rule, message), same in by_message(variants[: limits.examples]).items():
        remarks = [_remark(variant, group) for variant in same]
        shared = remarks[0] if len(set(remarks)) == 1 else ""
        aside = "; ".join(filter(None, [rule if rule != group.title else "", shared]))
        page.say(f"{message} [{aside}]" if aside else message, 2)
        for variant, remark in zip(same, remarks, strict=True):
            path = f"{variant.path}, e.g." if variant.path and variant.is_example else variant.path
            difference(page, path, variant.sides, 4, limits)
            if remark and not shared:
                page.say(f"[{remark}]", 6, "dim")
    left_out(page, len(variants), limits.examples, 2)
    if group.rows:
        fact("In:", group.places.named(limits.names, known=group.places.providers))
    fact("In:", [some([*group.affected], limits.names)] if group.affected else [])
    fact("Remedy:", group.advice[: limits.examples])
    left_out(page, len(group.advice), limits.examples, 10)


def _remark(variant: Variant, group: Group) -> str:
    """How a variant is narrower than its group."""
    places = variant.places
    if not group.rows:
        return "".join(places.named(None))
    remarks = [
        places.providers not in ("", group.places.providers) and f"only under {places.providers}",
        len(places) < len(group.places) and f"in {some([row.short for row in places if row], 2)}",
        not variant.path and len(places) == 1 and _objects(variant, group),
    ]
    return "; ".join(remark for remark in remarks if remark)


def _objects(variant: Variant, group: Group) -> str:
    """What a finding without a path is about, unless the group's own list says so."""
    ((row, found),) = variant.places.items()
    return "" if found == group.places[row] else some(sorted({place for place, _ in found if place}), 4)
