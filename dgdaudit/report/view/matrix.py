"""A row per DGD, a column per release, and why the hashes differ."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Final

from dgdaudit.audit.results import RANK, HashCell, Report, Result, Verdict
from dgdaudit.model.inputs import Manifest
from dgdaudit.model.words import located
from dgdaudit.report.view.sides import Sides, sides_of
from dgdaudit.report.view.summary import Restarts, restarts_by_provider

NO_CELL: Final = HashCell(None)
_MANY = 20
_COMPONENT = re.compile(r"^[^.]+(?=\.)")
_KINDS = {
    "as given": "of each object as supplied, before admission",
    "as stored": "of each object in the cluster, after admission",
}


@dataclass(frozen=True, slots=True, eq=False)
class Row:
    label: str
    """namespace/name, with the file where that is not unique."""
    short: str
    """Enough to find the row again: the name, or else the file."""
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
    sides: Sides
    labels: list[str] = field(default_factory=list)


class Matrix:
    def __init__(self, report: Report) -> None:
        self.releases = [column.name for column in report.releases]
        self.kind = report.hash_kind
        files = _telling_files([result.manifest for result in report.results])
        rows = [self._row(result, file) for result, file in zip(report.results, files, strict=True)]
        self.rows = sorted(rows, key=lambda row: (RANK[row.verdict], -row.restarts.gpus))
        self.algorithms = [
            sorted({algorithm for row in rows if (algorithm := row.cells[column].algorithm)})
            for column in range(len(self.releases))
        ]

    def _row(self, result: Result, file: str | None) -> Row:
        costs = restarts_by_provider(result)
        return Row(
            f"{result.manifest.key} ({file})" if file else result.manifest.key,
            file or result.manifest.key,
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
        """The most widespread first. Where there are many, those that differ only in the component are one."""
        changes = self._input_changes(lambda path: path)
        return changes if len(changes) <= _MANY else self._input_changes(lambda path: _COMPONENT.sub("*", path))

    def _input_changes(self, written: Callable[[str], str]) -> list[InputChange]:
        found: dict[tuple[str, str, Sides], InputChange] = {}
        for row in self.rows:
            for previous, release, cell in zip(self.releases, self.releases[1:], row.cells[1:], strict=False):
                for difference in cell.differences:
                    path = written(difference.path) + (" (order)" if difference.reordered else "")
                    key = (f"{previous} to {release}", path, sides_of(difference) or ("", ""))
                    labels = found.setdefault(key, InputChange(*key)).labels
                    if labels[-1:] != [row.short]:
                        labels.append(row.short)
        return sorted(found.values(), key=lambda change: -len(change.labels))

    def hash_inputs(self) -> list[tuple[str, str]]:
        """What --show-input asked for: a heading and the text."""
        return [
            (f"{row.label} under {release}: {cell.value}", cell.hashed)
            for row in self.rows
            for release, cell in zip(self.releases, row.cells, strict=True)
            if cell.hashed
        ]


def _telling_files(manifests: list[Manifest]) -> Iterator[str | None]:
    """DGDs of one name get as much of their file's path as tells them apart."""
    keys = Counter(manifest.key for manifest in manifests)
    twins = [manifest for manifest in manifests if keys[manifest.key] > 1]
    names = Counter(PurePath(manifest.file).name for manifest in twins)
    files = Counter(manifest.file for manifest in twins)
    for manifest in manifests:
        key, file = manifest.key, manifest.file
        if keys[key] == 1:
            yield None
        elif names[PurePath(file).name] == 1:
            yield PurePath(file).name
        else:
            yield located(file, manifest.line if files[file] > 1 else None)
