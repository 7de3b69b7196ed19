"""A whole selftest: batches of generated DGDs, each under other settings, and a count of what came of them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from dgdaudit.model.inputs import Installation, Provider
from dgdaudit.model.release import Release
from dgdaudit.rules.wire import encode
from dgdaudit.selftest.conditions import Case, helm_values, with_pull_secrets
from dgdaudit.selftest.generate import generate
from dgdaudit.selftest.trial import AGREEING, Outcome, Setup, Trial


def batches(
    releases: tuple[Release, ...], providers: Sequence[Provider], seed: int, count: int, size: int
) -> Iterator[tuple[Setup, list[Case]]]:
    """The providers share `count` DGDs, and no DGD is used twice."""
    values = helm_values(seed)
    for turn, provider in enumerate(providers):
        dgds = generate(releases[0], None, seed, count, grove=provider is Provider.GROVE)[turn :: len(providers)]
        for start in range(0, len(dgds), size):
            cases = [with_pull_secrets(dgd) for dgd in dgds[start : start + size]]
            yield Setup(releases, Installation(provider, next(values))), cases


@dataclass(frozen=True, slots=True)
class Row:
    release: str
    provider: Provider
    taken_from: str | None


@dataclass
class Tally:
    counts: dict[Row, Counter[Outcome]] = field(default_factory=lambda: defaultdict(Counter))
    reasons: Counter[tuple[Outcome, str]] = field(default_factory=Counter)
    """Why DGDs could not be compared."""
    kinds: Counter[str] = field(default_factory=Counter)
    smallest: dict[str, Trial] = field(default_factory=dict)
    """Of each kind of disagreement."""

    def add(self, trial: Trial) -> None:
        names = [release.name for release in trial.setup.releases]
        for name, before, outcome in zip(names, [None, *names], trial.outcomes, strict=False):
            self.counts[Row(name, trial.setup.installation.provider, before)][outcome] += 1
        for outcome, snapshots in ((Outcome.NO_PROOF, trial.real), (Outcome.UNSUPPORTED, trial.predicted)):
            if reason := next(filter(None, (snapshot.unsupported for snapshot in snapshots)), None):
                self.reasons[outcome, reason] += 1
        if kind := trial.kind:
            self.kinds[kind] += 1
            self.smallest[kind] = min(
                self.smallest.get(kind, trial), trial, key=lambda each: len(encode(each.case.dgd))
            )

    @property
    def uncompared(self) -> list[Row]:
        compared = (*AGREEING, Outcome.DISAGREE)
        return [row for row, counts in self.counts.items() if not any(counts[outcome] for outcome in compared)]
