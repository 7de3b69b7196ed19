"""The grid of hashes, fitted to the width."""

from collections.abc import Iterator

from dgdaudit.report.table.page import Page, width_of
from dgdaudit.report.table.parts import STYLES
from dgdaudit.report.view.matrix import Matrix
from dgdaudit.report.view.words import printable

_GAP = "  "


def write_matrix(page: Page, matrix: Matrix) -> None:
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
            verdict = page.cell(row.verdict, verdict_width, STYLES[row.verdict])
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
