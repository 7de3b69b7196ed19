"""A row per DGD, a column per release, and why the hashes differ."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Final

from dgdaudit.audit.results import RANK, HashCell, Report, Result, Verdict
from dgdaudit.report.view.summary import Restarts, restarts_by_provider
from dgdaudit.report.view.words import located, value_text

NO_CELL: Final = HashCell(None)
_KINDS = {
    "as given": "of each object as supplied, before admission",
    "as stored": "of each object in the cluster, after admission",
}


@dataclass(frozen=True, slots=True, eq=False)
class Row:
    label: str
    """namespace/name, with the file where that is not unique."""
    result: Result
    verdict: Verdict
    restarts: Restarts
    providers: frozenset[str]
    cells: tuple[HashCell, ...]


@dataclass(slots=True)
class InputChange:
    """One difference between two hash inputs, with the DGDs that have it."""

    step: str
    path: str
    old: str
    new: str
    labels: list[str] = field(default_factory=list)


class Matrix:
    def __init__(self, report: Report) -> None:
        self.releases = [column.name for column in report.releases]
        self.kind = report.hash_kind
        keys = Counter(result.manifest.key for result in report.results)
        rows = [self._row(result, keys[result.manifest.key] > 1) for result in report.results]
        self.rows = sorted(rows, key=lambda row: (RANK[row.verdict], -row.restarts.gpus))
        self.algorithms = [
            sorted({algorithm for row in rows if (algorithm := row.cells[column].algorithm)})
            for column in range(len(self.releases))
        ]

    def _row(self, result: Result, ambiguous: bool) -> Row:
        manifest, costs = result.manifest, restarts_by_provider(result)
        return Row(
            f"{manifest.key} ({located(manifest.file, manifest.line)})" if ambiguous else manifest.key,
            result,
            result.verdict,
            max(costs.values(), default=Restarts()),
            frozenset(costs),
            tuple(result.hashes.get(release, NO_CELL) for release in self.releases),
        )

    @property
    def title(self) -> str:
        return f"Worker hashes, {self.kind}"

    @property
    def legend(self) -> str:
        marks = [f"Hashes are {_KINDS[self.kind]}." if self.kind in _KINDS else ""]
        if any(cell.changed for row in self.rows for cell in row.cells):
            marks.append("* marks a change from the release before.")
        if len({algorithm for column in self.algorithms for algorithm in column}) > 1:
            marks.append("Going from algorithm v1 to v2 is no change in itself.")
        return " ".join(filter(None, marks))

    def algorithm(self, column: int) -> str:
        return "/".join(self.algorithms[column])

    def text(self, row: Row, column: int) -> str:
        cell = row.cells[column]
        mixed = f" {cell.algorithm}" if cell.value and len(self.algorithms[column]) > 1 else ""
        return f"{cell.value or '-'}{'*' if cell.changed else ''}{mixed}"

    def input_changes(self) -> list[InputChange]:
        """The most widespread first."""
        found: dict[tuple[str, str, str, str], InputChange] = {}
        for row in self.rows:
            for previous, release, cell in zip(self.releases, self.releases[1:], row.cells[1:], strict=False):
                for difference in cell.differences:
                    path = difference.path + (" (order)" if difference.reordered else "")
                    key = (f"{previous} to {release}", path, value_text(difference.old), value_text(difference.new))
                    if key not in found:
                        found[key] = InputChange(*key)
                    found[key].labels.append(row.label)
        return sorted(found.values(), key=lambda change: -len(change.labels))

    def hash_inputs(self) -> list[tuple[str, str]]:
        """What --show-input asked for: a heading and the text."""
        return [
            (f"{row.label} under {release}: {cell.value}", cell.hashed)
            for row in self.rows
            for release, cell in zip(self.releases, row.cells, strict=True)
            if cell.hashed
        ]
