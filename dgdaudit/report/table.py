"""The report for a terminal. A small fleet gets every detail; a large one every row, and examples of each cause."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Final

from dgdaudit.audit.results import Report, Verdict
from dgdaudit.report.formats import Options
from dgdaudit.report.masking.tokens import TOKEN
from dgdaudit.report.terminal import Page, width_of
from dgdaudit.report.view.groups import Group, Variant, group_findings
from dgdaudit.report.view.matrix import Matrix
from dgdaudit.report.view.sections import INEXACT, MASKED, Section, closing, problems
from dgdaudit.report.view.summary import Summary, summarize
from dgdaudit.report.view.words import count, printable, shorten, some

_STYLES: Final = {
    Verdict.BREAKS: "bold red",
    Verdict.ROLLS: "bold yellow",
    Verdict.UNKNOWN: "bold magenta",
    Verdict.WARNS: "cyan",
    Verdict.SAFE: "green",
}
_SMALL_FLEET = 12
_SCREEN = 40
_GAP = "  "
_ELSEWHERE = "--format html and --format json list them all"


@dataclass(frozen=True, slots=True)
class _Limits:
    examples: int | None = None
    names: int | None = None
    items: int | None = None
    value: int = 2000


def render(report: Report, options: Options) -> str:
    page, summary, matrix = Page(options), summarize(report), Matrix(report)
    limits = _Limits() if len(report.results) <= _SMALL_FLEET else _Limits(examples=3, names=2, items=10, value=300)

    for notice in summary.notices:
        page.say(notice, style="bold", lead="! ")
    _summary(page, summary)
    for section in problems(report):
        _section(page, section, None)
    if matrix.rows:
        _matrix(page, matrix)
        _input_changes(page, matrix, limits)
        _hash_inputs(page, matrix, report.masked)
    if groups := group_findings(report.findings, matrix.rows):
        page.heading("Findings")
        for group in groups:
            _group(page, group, limits if group.rows else _Limits(names=limits.names))
    for section in closing(report, matrix):
        _section(page, section, limits.items)

    text = str(page)
    if report.masked and TOKEN.search(text):
        page.line()
        page.say(MASKED, style="dim")
    if text.count("\n") > _SCREEN:  # The first lines have scrolled away.
        _summary(page, summary)
    return str(page)


def _summary(page: Page, summary: Summary) -> None:
    page.line()
    verdict = f"{summary.verdict.upper()}  "
    page.say(summary.title, style="bold", lead=verdict, lead_style=_STYLES[summary.verdict])
    for line in summary.lines:
        page.say(line, len(verdict))


def _section(page: Page, section: Section, limit: int | None) -> None:
    page.heading(section.title)
    limit = None if section.title in ("Assumed", "Evidence") else limit
    for item in section.items[:limit]:
        page.say(item, lead="- ")
    _left_out(page, len(section.items), limit, 2)


def _left_out(page: Page, total: int, limit: int | None, indent: int) -> None:
    if limit is not None and total > limit:
        page.say(f"and {total - limit:,} more ({_ELSEWHERE})", indent, "dim")


def _matrix(page: Page, matrix: Matrix) -> None:
    page.heading(matrix.title)
    rows = matrix.rows
    texts = [[matrix.text(row, column) for row in rows] for column in range(len(matrix.releases))]
    widths = [max(map(len, [release, *cells])) for release, cells in zip(matrix.releases, texts, strict=True)]
    labels = [printable(row.label) for row in rows]
    verdict_width = max(len("verdict"), *(len(row.verdict) for row in rows))
    gpus = any(row.restarts.gpus for row in rows)
    room = page.width - verdict_width - len(_GAP) - (len(_GAP + "GPUs") if gpus else 0)

    for block, columns in enumerate(_blocks(widths, room - 12)):
        label_width = min(max(3, *map(width_of, labels)), room - sum(widths[c] + len(_GAP) for c in columns))
        if block:
            page.line()
        names = [page.cell(matrix.releases[c], widths[c], "bold") for c in columns]
        last = [page.cell("verdict", verdict_width, "bold"), page.paint("GPUs" if gpus else "", "bold")]
        page.line(_GAP.join([page.cell("DGD", label_width, "bold"), *names, *last]))
        algorithms = [page.cell(matrix.algorithm(c), widths[c], "dim") for c in columns]
        page.line(_GAP.join([" " * label_width, *algorithms]))
        for index, (row, label) in enumerate(zip(rows, labels, strict=True)):
            if width_of(label) > label_width:  # As df does: never cut a name, never shift a column.
                page.say(label)
                label = ""
            cells = [page.cell(texts[c][index], widths[c], "bold yellow" * row.cells[c].changed) for c in columns]
            verdict = page.cell(row.verdict, verdict_width, _STYLES[row.verdict])
            cost = page.cell(str(row.restarts.gpus), 4, right=True) if gpus and row.restarts.dgds else ""
            page.line(_GAP.join([page.cell(label, label_width), *cells, verdict, cost]))
    page.say(matrix.legend, style="dim")


def _blocks(widths: list[int], room: int) -> Iterator[list[int]]:
    """The releases that fit side by side."""
    block: list[int] = []
    for column, width in enumerate(widths):
        if block and sum(widths[c] + len(_GAP) for c in block) + width + len(_GAP) > room:
            yield block
            block = []
        block.append(column)
    yield block


def _input_changes(page: Page, matrix: Matrix, limits: _Limits) -> None:
    if not (changes := matrix.input_changes()):
        return
    page.heading("What differs in the hash input")
    heading = None
    for change in changes[: limits.items]:
        if heading != (heading := f"{change.step}: {some(change.labels, limits.names)}"):
            page.say(heading)
        _difference(page, change.path, (change.old, change.new), 2, limits)
    _left_out(page, len(changes), limits.items, 0)


def _difference(page: Page, path: str | None, sides: tuple[str, str] | None, indent: int, limits: _Limits) -> None:
    old, new = (printable(shorten(side, limits.value)) for side in sides or ("", ""))
    lead = f"{printable(path)}: " if path else ""
    if sides and indent + width_of(f"{lead}{old} -> {new}") <= page.width:
        page.line(f"{' ' * indent}{lead}{page.paint(old, 'red')} -> {page.paint(new, 'green')}")
        return
    if path:
        page.say(path, indent)
    if sides:
        page.say(old, indent + 2, "red", lead="- ")
        page.say(new, indent + 2, "green", lead="+ ")


def _hash_inputs(page: Page, matrix: Matrix, masked: bool) -> None:
    for heading, hashed in matrix.hash_inputs():
        page.heading(f"Hash input of {heading}")
        if masked and TOKEN.search(hashed):
            page.say(INEXACT, style="dim")
        page.verbatim(hashed)


def _group(page: Page, group: Group, limits: _Limits) -> None:
    page.line()
    title = f"{group.rule} ({group.scope})" if group.scope else group.rule
    page.say(title, style="bold", lead=f"{group.label}: ", lead_style=_STYLES[group.verdict])
    if group.waived is not None:
        page.say(group.waived, 2, lead="Waived: ", lead_style="bold")
    for change in group.changes:
        page.say(f"{change.name}: {change.summary} {change.link or ''}", 2, lead="Cause:  ", lead_style="bold")
    _variants(page, group.examples(limits.examples), limits)
    _left_out(page, len(group.variants), limits.examples, 2)
    if group.affected:
        page.say(some([*group.affected], limits.names), 2, lead="DGDs:   ", lead_style="bold")
    for remedy in group.advice[: limits.examples]:
        page.say(remedy, 2, lead="Remedy: ", lead_style="bold")
    if limits.examples and len(group.advice) > limits.examples:
        page.say(f"and {count(len(group.advice) - limits.examples, 'similar remedy line')}", 10, "dim")


def _variants(page: Page, variants: list[Variant], limits: _Limits) -> None:
    for before, variant, after in zip([None, *variants], variants, [*variants[1:], None], strict=False):
        if before is None or before.message != variant.message:
            page.say(variant.message, 2)
        _difference(page, variant.path, variant.sides, 4, limits)
        same_places = after is not None and (after.message, after.places) == (variant.message, variant.places)
        if not same_places and (where := variant.where(limits.names)):
            page.say(
                some(where, None, len(variant.places)), 6 if variant.path or variant.sides else 4, "dim", lead="in "
            )
