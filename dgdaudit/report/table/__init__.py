"""The report for a terminal. A small fleet gets every detail; a large one every row, and examples of each cause."""

from dgdaudit.audit.results import Report
from dgdaudit.model.words import some
from dgdaudit.report.formats import Options
from dgdaudit.report.masking.tokens import TOKEN
from dgdaudit.report.table.findings import write_findings
from dgdaudit.report.table.matrix import write_matrix
from dgdaudit.report.table.page import Page
from dgdaudit.report.table.parts import STYLES, Limits, difference, left_out
from dgdaudit.report.view.groups import group_findings
from dgdaudit.report.view.matrix import Matrix
from dgdaudit.report.view.sections import INEXACT, MASKED, Section, closing, problems
from dgdaudit.report.view.summary import Summary, summarize

_SMALL_FLEET = 12
_SCREEN = 40


def render(report: Report, options: Options) -> str:
    page, summary, matrix = Page(options), summarize(report), Matrix(report)
    limits = Limits() if len(report.results) <= _SMALL_FLEET else Limits(examples=4, names=3, items=10, value=200)

    for notice in summary.notices:
        page.say(notice, style="bold", lead="! ")
    _summary(page, summary)
    for section in problems(report):
        _section(page, section, None)
    if matrix.rows:
        write_matrix(page, matrix)
        _input_changes(page, matrix, limits)
        _hash_inputs(page, matrix, report.masked)
    write_findings(page, group_findings(report.findings, matrix.rows), limits)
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
    page.say(summary.title, style="bold", lead=verdict, lead_style=STYLES[summary.verdict])
    for line in summary.lines:
        page.say(line, 2)


def _section(page: Page, section: Section, limit: int | None) -> None:
    page.heading(section.title)
    limit = None if section.title in ("Assumed", "Evidence") else limit
    for item in section.items[:limit]:
        page.say(item, lead="- ")
    left_out(page, len(section.items), limit, 2)


def _input_changes(page: Page, matrix: Matrix, limits: Limits) -> None:
    if not (changes := matrix.input_changes()):
        return
    page.heading("What differs in the hash input")
    heading = None
    for change in changes[: limits.items]:
        if heading != (heading := f"{change.step}, in {some(change.labels, 3)}"):
            page.say(heading, style="dim")
        difference(page, change.path, change.sides, 2, limits)
    left_out(page, len(changes), limits.items, 0)


def _hash_inputs(page: Page, matrix: Matrix, masked: bool) -> None:
    for heading, hashed in matrix.hash_inputs():
        page.heading(f"Hash input of {heading}")
        if masked and TOKEN.search(hashed):
            page.say(INEXACT, style="dim")
        page.verbatim(hashed)
