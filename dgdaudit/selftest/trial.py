"""One DGD through both engines, and how far they agree."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

from dgdaudit.audit.results import Difference
from dgdaudit.forecast.agreement import disagreements
from dgdaudit.model.inputs import Installation
from dgdaudit.model.release import Release
from dgdaudit.model.snapshot import Snapshot
from dgdaudit.rules.engine import create, take_over
from dgdaudit.rules.settings import operator_for
from dgdaudit.selftest.conditions import Case, spelled_for
from dgdaudit.selftest.races import is_race


class Outcome(StrEnum):
    RECONCILED = "reconciled"
    REFUSED = "refused"
    FAILED = "failed"
    UNSUPPORTED = "unsupported"
    NO_PROOF = "no proof"
    DISAGREE = "disagree"


AGREEING = (Outcome.RECONCILED, Outcome.REFUSED, Outcome.FAILED)


@dataclass(frozen=True, slots=True)
class Setup:
    releases: tuple[Release, ...]
    """The first creates the DGDs, and each of the others takes them over."""
    installation: Installation

    def installation_of(self, release: Release) -> Installation:
        return replace(self.installation, values=spelled_for(release, self.installation.values))

    def predict(self, case: Case) -> list[Snapshot]:
        first, *later = (
            operator_for(release, replace(self.installation_of(release), pull_secrets=case.pull_secrets))
            for release in self.releases
        )
        snapshots = [create(case.dgd, first)]
        for operator in later:
            snapshots.append(take_over(snapshots[-1], operator))
        return snapshots


@dataclass(frozen=True)
class Trial:
    setup: Setup
    case: Case
    real: Sequence[Snapshot]
    """One for each release."""

    @cached_property
    def predicted(self) -> list[Snapshot]:
        return self.setup.predict(self.case)

    @cached_property
    def differences(self) -> list[list[Difference]]:
        return [
            [each for each in found if not is_race(each, self.case, self.setup.releases[:steps], self.real[:steps])]
            for steps, found in enumerate(map(disagreements, self.real, self.predicted), 1)
        ]

    @property
    def outcomes(self) -> list[Outcome]:
        return list(map(_outcome, self.real, self.predicted, self.differences))

    @property
    def kind(self) -> str | None:
        """The first difference, without the names that are particular to this DGD. None if there is none."""
        if (position := self.first_disagreeing) is None:
            return None
        first = self.differences[position][0]
        what = f"predicted {first.old}, really {first.new}" if first.path == "outcome" else _general(first.path)
        return f"{self.real[position].release} under {self.setup.installation.provider}: {what}"

    @property
    def first_disagreeing(self) -> int | None:
        return next((position for position, found in enumerate(self.differences) if found), None)

    def up_to_disagreement(self) -> "Trial":
        length = (self.first_disagreeing or 0) + 1
        return Trial(replace(self.setup, releases=self.setup.releases[:length]), self.case, self.real[:length])


Bench = Callable[[Setup, Sequence[Case]], list[Trial]]
"""Asks the real operators about DGDs in distinct namespaces."""


def _outcome(real: Snapshot, predicted: Snapshot, differences: list[Difference]) -> Outcome:
    if real.unsupported:
        return Outcome.NO_PROOF
    if predicted.unsupported:
        return Outcome.UNSUPPORTED
    if differences:
        return Outcome.DISAGREE
    return Outcome.REFUSED if real.refused else Outcome.FAILED if real.failed else Outcome.RECONCILED


def _general(path: str) -> str:
    return re.sub(r"\[[^]]*]", "", re.sub(r"^objects\[(\w+)/[^]]*]", r"\1", path))
