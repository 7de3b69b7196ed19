"""The report as one page that needs no network. Its script only filters, and draws a DGD's details when asked."""

from base64 import b64encode
from collections.abc import Iterable, Iterator
from hashlib import sha256
from html import escape
from importlib.resources import files
from string import Template

import orjson

from dgdaudit import __version__
from dgdaudit.audit.results import Report, Verdict, worst
from dgdaudit.model.objects import Json
from dgdaudit.model.words import located
from dgdaudit.report.formats import Options
from dgdaudit.report.masking.tokens import TOKEN
from dgdaudit.report.view.groups import Group, by_message, group_findings
from dgdaudit.report.view.matrix import Matrix, Row
from dgdaudit.report.view.sections import INEXACT, MASKED, Section, closing, notes_of, problems
from dgdaudit.report.view.sides import sides_of
from dgdaudit.report.view.summary import MEANING, Summary, summarize
from dgdaudit.report.view.words import printable, repeat_command


def render(report: Report, options: Options) -> str:
    summary, matrix = summarize(report), Matrix(report)
    groups = group_findings(report.findings, matrix.rows)
    page, style, script = (
        files(__package__).joinpath("page", name).read_text(encoding="utf-8")
        for name in ("page.html", "page.css", "page.js")
    )
    numbers = {row: number for number, row in enumerate(matrix.rows)}
    data = {
        "rows": [_row_data(row, matrix, report.masked) for row in matrix.rows],
        "groups": [_group_data(group, numbers) for group in groups],
    }
    return Template(page).substitute(
        policy=f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}",
        style=style,
        script=script,
        data=orjson.dumps(data).decode().replace("<", "\\u003c"),
        title=_text(summary.title),
        verdict=summary.verdict,
        meaning=MEANING[summary.verdict],
        notices=_each("p", summary.notices, ' class="notice"'),
        lines=_each("li", summary.lines),
        problems=_sections(problems(report)),
        fleet="" if matrix.rows else " hidden",
        verdicts="".join(_verdict_filters(summary)),
        matrix_title=_text(matrix.title),
        legend=_text(matrix.legend),
        releases="".join(
            f'<th scope="col">{_text(name)} <small>{matrix.algorithm(column)}</small></th>'
            for column, name in enumerate(matrix.releases)
        ),
        rows="\n".join(_row(row, matrix) for row in matrix.rows),
        sections=_sections(closing(report, matrix)),
        masking=_each("p", [MASKED] if report.masked else []),
        version=__version__,
        command=_each("pre", [repeat_command(report)] if report.arguments else []),
    )


def _text(text: str) -> str:
    return escape(printable(text))


def _each(tag: str, texts: Iterable[str], attributes: str = "") -> str:
    return "".join(f"<{tag}{attributes}>{_text(text)}</{tag}>" for text in texts)


def _digest(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"


def _sections(sections: Iterable[Section]) -> str:
    return "\n".join(
        f"<details{' open' if len(section.items) <= 12 else ''}><summary><h2>{section.title}</h2></summary>"
        f"<ul>{_each('li', section.items)}</ul></details>"
        for section in sections
    )


def _verdict_filters(summary: Summary) -> Iterator[str]:
    for verdict, number in summary.counts.items():
        if number:
            yield (
                f'<label class="badge {verdict}" title="{MEANING[verdict]}">'
                f'<input type="checkbox" name="verdict" value="{verdict}" checked> {verdict} {number:,}</label>'
            )


def _row(row: Row, matrix: Matrix) -> str:
    """Each cell has the colour of the step into its release, and names that step's verdict unless it is safe."""
    arrivals: dict[str, list[Verdict]] = {}
    for upgrade in row.result.upgrades:
        arrivals.setdefault(upgrade.new, []).append(upgrade.verdict)
    cells = []
    for column, release in enumerate(matrix.releases):
        verdict = worst(arrivals[release]) if release in arrivals else ""
        named = f" <small>{verdict}</small>" if verdict not in ("", Verdict.SAFE) else ""
        tag = "b" if row.cells[column].changed else "span"
        cells.append(f'<td class="hash {verdict}"><{tag}>{_text(matrix.text(row, column))}</{tag}>{named}</td>')
    return (
        f'<tr><th scope="row"><button tabindex="-1" aria-expanded="false">{_text(row.label)}</button></th>'
        f'{"".join(cells)}<td><span class="badge {row.verdict}">{row.verdict}</span></td>'
        f'<td class="number">{row.restarts.gpus or ""}</td><td class="number">{row.restarts.pods or ""}</td></tr>'
    )


def _row_data(row: Row, matrix: Matrix, masked: bool) -> Json:
    manifest = row.result.manifest
    cells = list(zip(matrix.releases, row.cells, strict=True))
    return {
        "label": printable(row.label),
        "namespace": printable(manifest.body["metadata"]["namespace"]),
        "verdict": row.verdict,
        "notes": [
            printable(located(manifest.file, manifest.line)),
            *notes_of(row.result),
            *(f"No hash under {release}: {cell.missing}" for release, cell in cells if cell.missing),
        ],
        "differences": [
            [f"{release}: {difference.path}", *(sides_of(difference) or ())]
            for release, cell in cells
            for difference in cell.differences
        ],
        "inputs": [
            [f"Hash input under {release}. {INEXACT if masked and TOKEN.search(cell.hashed) else ''}", cell.hashed]
            for release, cell in cells
            if cell.hashed
        ],
    }


def _group_data(group: Group, numbers: dict[Row, int]) -> Json:
    return {
        "verdict": group.verdict,
        "label": group.label,
        "title": group.title,
        "step": group.step,
        "scope": group.scope,
        "waived": group.waived,
        "changes": [{"name": change.name, "summary": change.summary, "link": change.link} for change in group.changes],
        "remedies": group.advice,
        "affected": list(group.affected),
        "rows": [numbers[row] for row in group.rows],
        "variants": [
            {
                "rule": variant.rule,
                "message": variant.message,
                "path": variant.path,
                "sides": variant.sides,
                "places": [(numbers[row] if row else None, place) for row, place in variant.places.by_row()],
            }
            for variants in by_message(group.variants.values()).values()
            for variant in variants
        ],
    }
