"""What the parts of the table share."""

from dataclasses import dataclass
from typing import Final

from dgdaudit.audit.results import Verdict
from dgdaudit.report.table.page import Page, width_of
from dgdaudit.report.view.sides import Sides, focused
from dgdaudit.report.view.words import printable

STYLES: Final = {
    Verdict.BREAKS: "bold red",
    Verdict.ROLLS: "bold yellow",
    Verdict.UNKNOWN: "bold magenta",
    Verdict.WARNS: "cyan",
    Verdict.SAFE: "green",
}
ELSEWHERE = "see --format html or json"


@dataclass(frozen=True, slots=True)
class Limits:
    examples: int | None = None
    names: int | None = None
    items: int | None = None
    value: int = 600


def left_out(page: Page, total: int, limit: int | None, indent: int) -> None:
    if limit is not None and total > limit:
        page.say(f"and {total - limit:,} more ({ELSEWHERE})", indent, "dim")


def difference(page: Page, path: str | None, sides: Sides | None, indent: int, limits: Limits) -> None:
    old, new = map(printable, focused(sides or ("", ""), limits.value))
    lead, change = f"{printable(path)}:" if path else "", f"{page.paint(old, 'red')} -> {page.paint(new, 'green')}"
    if sides and indent + width_of(f"{lead} {old} -> {new}") <= page.width:
        page.line(" " * indent + f"{lead} {change}".lstrip())
        return
    if path:
        page.say(lead if sides else path, indent)
    if sides and indent + 2 + width_of(f"{old} -> {new}") <= page.width:
        page.line(" " * (indent + 2) + change)
    elif sides:
        page.say(old, indent + 2, "red", lead="- ")
        page.say(new, indent + 2, "green", lead="+ ")
