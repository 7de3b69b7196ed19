"""The lists that close a report: what was not checked, what was seen, and what it all rests on."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Final

from dgdaudit.audit.results import Column, Outage, Report, Result, Workload
from dgdaudit.model.words import count, located, some
from dgdaudit.report.view.matrix import Matrix
from dgdaudit.report.view.words import step

MASKED: Final = (
    "Values that you wrote appear as <masked-N>, equal values under equal numbers. --show-values shows them."
)
INEXACT: Final = "This input holds masked values. Add --show-values for the exact bytes that were hashed."
_EVIDENCE = {
    "exact": "the rules match recordings of this release",
    "close": "the rules match a nearby commit or the release's fixtures",
    "notes": "the rules follow the release notes only",
    "live": "a real operator ran",
    "rendered": "Helm rendered this chart, and no operator ran",
}


@dataclass(frozen=True, slots=True)
class Section:
    title: str
    items: list[str]


def problems(report: Report) -> list[Section]:
    skipped = [
        f"{item.what}{f' ({located(item.file, item.line)})' if item.file else ''}: {item.why}"
        for item in report.skipped
    ]
    return _filled(Section("Could not be read", list(map(str, report.unreadable))), Section("Not checked", skipped))


def closing(report: Report, matrix: Matrix) -> list[Section]:
    workloads = [
        f"{row.label}, {step(upgrade)}: {_workload(workload)}"
        for row in matrix.rows
        for upgrade in row.result.upgrades
        for workload in upgrade.workloads
    ]
    passed_over = [f"{number:,} {kind}" for kind, number in report.other_kinds.items()]
    return _filled(
        Section("Skipping minor releases", _shared(_jumps(matrix))),
        Section("Workloads", workloads),
        Section("Write outages", list(map(_outage, report.outages))),
        Section("No hash", _shared(_missing_hashes(matrix))),
        Section("Notes", _shared((row.label, note) for row in matrix.rows for note in notes_of(row.result))),
        Section("Passed over", [some(passed_over, None)] if passed_over else []),
        Section("Assumed", list(report.assumptions)),
        Section("Evidence", _evidence(report.releases)),
    )


def notes_of(result: Result) -> list[str]:
    return list(dict.fromkeys((*result.manifest.hints, *result.notes)))


def _filled(*sections: Section) -> list[Section]:
    return [section for section in sections if section.items]


def _shared(said: Iterable[tuple[str, str]]) -> list[str]:
    """Each text once, with the DGDs that it is said of."""
    labels: dict[str, list[str]] = {}
    for label, text in said:
        labels.setdefault(text, []).append(label)
    return [f"{some(names, 3)}: {text}" for text, names in sorted(labels.items(), key=lambda item: -len(item[1]))]


def _jumps(matrix: Matrix) -> Iterator[tuple[str, str]]:
    """A jump that is safe has no finding to show it."""
    for row in matrix.rows:
        for jump in (upgrade for upgrade in row.result.upgrades if upgrade.direct):
            yield row.label, f"{step(jump)}, under {jump.provider}: {jump.verdict}"


def _missing_hashes(matrix: Matrix) -> Iterator[tuple[str, str]]:
    for row in matrix.rows:
        releases: dict[str, list[str]] = {}
        for release, cell in zip(matrix.releases, row.cells, strict=True):
            if cell.missing:
                releases.setdefault(cell.missing, []).append(release)
        yield from ((row.label, f"under {some(names, None)}, {why}") for why, names in releases.items())


def _workload(workload: Workload) -> str:
    before, after = workload.generation_before, workload.generation_after
    if before is None or after is None:
        fate = "is new" if before is None else "is gone"
    else:
        fate = f"stayed at generation {after}" if before == after else f"went from generation {before} to {after}"
    fresh = f", with new ReplicaSet {some(workload.new_replica_sets, None)}" if workload.new_replica_sets else ""
    return f"{workload.object} {fate}{fresh}"


def _outage(outage: Outage) -> str:
    refused = f"{outage.refused:,} of {count(outage.sent, 'write')} refused over {outage.seconds:.1f} s"
    return f"{outage.old} to {outage.new}, {outage.during}: {refused}{f': {outage.error}' if outage.error else ''}"


def _evidence(columns: Iterable[Column]) -> list[str]:
    alike: dict[str, list[str]] = {}
    for column in columns:
        meaning = f", {_EVIDENCE[column.evidence]}" if column.evidence in _EVIDENCE else ""
        text = f"{column.evidence}{meaning}.{f' From {column.operator}' if column.operator else ''}"
        alike.setdefault(text, []).append(f"{column.name} ({column.commit[:8]})" if column.commit else column.name)
    return [f"{some(names, None)}: {text}" for text, names in alike.items()]
