"""Carries a selftest out: progress on stderr, counts on stdout, disagreements in files."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from dgdaudit.catalog.releases import catalog
from dgdaudit.cli.progress import Stages
from dgdaudit.handoff.choice import OperatorChoice
from dgdaudit.handoff.operators import EmbeddedOperators, Wanted, names_between
from dgdaudit.live.control_plane import ControlPlane
from dgdaudit.live.subject import Operator
from dgdaudit.model.errors import UserError
from dgdaudit.model.inputs import Provider
from dgdaudit.selftest.bench import RealBench
from dgdaudit.selftest.campaign import Tally, batches
from dgdaudit.selftest.records import write_record
from dgdaudit.selftest.shrinking import shrunk
from dgdaudit.selftest.summary import count_lines, difference_lines
from dgdaudit.selftest.trial import Setup, Trial


def way_between(old: Wanted, new: Wanted, direct: bool) -> list[Wanted]:
    for side, end in (("from", old), ("to", new)):
        if end.is_named and not end.name:
            raise UserError(f"which release is that operator? Give --{side}")
    ends = [replace(end, name=catalog().release(end.name).name) for end in (old, new) if end.name]
    if not ends:
        raise UserError("name the release to check with --from or --to, or both for a takeover")
    between = names_between(old.name, new.name, direct) if len(ends) > 1 else []
    return [ends[0], *map(Wanted, between), *ends[1:]]


class Selftest:
    def __init__(self, way: Sequence[Wanted], offline: bool, timeout: float | None) -> None:
        self._way, self._offline = way, offline
        self._stages, self._activity = Stages(), ""
        self._bench = RealBench(self._operators, offline, timeout, self._progress)

    def tally(self, providers: Sequence[Provider], seed: int, count: int, batch: int) -> Tally:
        releases = tuple(catalog().release(wanted.name) for wanted in self._way)
        tally, done = Tally(), 0
        for setup, cases in batches(releases, providers, seed, count, batch):
            self._activity = f"DGDs {done + 1:,} to {done + len(cases):,} of {count:,}, {setup.installation.provider}"
            for trial in self._bench(setup, cases):
                tally.add(trial)
            done += len(cases)
        return tally

    def report(self, tally: Tally, folder: Path, shrink_seconds: float) -> int:
        """Returns the exit code."""
        print(*count_lines(tally), sep="\n", flush=True)
        # As they are first, so that an interrupt while shrinking loses none.
        for trial in tally.smallest.values():
            _write(folder, trial)
        for position, (kind, count) in enumerate(tally.kinds.most_common(), 1):
            self._activity = f"Shrinking {position} of {len(tally.kinds)}"
            small = shrunk(tally.smallest[kind], self._bench, shrink_seconds)
            lines = (f"\n{count} disagree, {kind}", *difference_lines(small), f"  Wrote {_write(folder, small)}")
            print(*lines, sep="\n", flush=True)
        for row in tally.uncompared:
            print(f"dgdaudit: nothing could be compared for {row.release} under {row.provider}", file=sys.stderr)
        return 1 if tally.kinds else 3 if tally.uncompared else 0

    def _operators(self, setup: Setup) -> list[Operator[ControlPlane]]:
        way, installations = self._way[: len(setup.releases)], list(map(setup.installation_of, setup.releases))
        return EmbeddedOperators(OperatorChoice.IMAGE, self._offline).along(way, installations)

    def _progress(self, stage: str, done: int, total: int) -> None:
        self._stages(f"{self._activity}: {stage}", done, total)


def _write(folder: Path, trial: Trial) -> Path:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        return write_record(folder, trial)
    except OSError as error:
        raise UserError(f"cannot write to {folder}: {error.strerror}") from None
