"""A release is its predecessor plus named changes. Code asks for a change and never compares versions."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, Self

UPSTREAM = "https://github.com/ai-dynamo/dynamo"


class Evidence(StrEnum):
    EXACT = "exact"
    CLOSE = "close"
    NOTES = "notes"


@dataclass(frozen=True, slots=True)
class Change:
    name: str
    since: str
    summary: str
    affects: str
    evidence: str
    """recording, fixture, source or notes: the best proof of how it behaves."""
    pr: int | None = None
    remedy: str | None = None
    remedy_values: Mapping[str, Any] | None = None
    """Helm values that undo it."""
    needs_pull_secrets: bool = False
    """It shows only where the namespace holds a pull secret."""

    @property
    def link(self) -> str | None:
        return f"{UPSTREAM}/pull/{self.pr}" if self.pr else None


@dataclass(frozen=True, slots=True, eq=False)
class Release:
    name: str
    version: str
    """What the manager is started as, and so the origin annotation of the DGDs that it admits."""
    evidence: Evidence
    switches: Mapping[str, bool]
    """Every known change, and whether this release has it."""
    unconfirmed: frozenset[str]
    """Changes whose switch is a best guess. A DGD whose outcome depends on one is `unknown`."""
    layout: str
    """The build whose derived wire layout is nearest."""
    layout_edits: tuple[Mapping[str, Any], ...]
    grove: str
    commit: str | None = None
    date: str | None = None
    reference: bool = False
    """A build that was recorded but never released."""
    asked: set[str] = field(default_factory=set)
    """The changes consulted so far: only these can have shaped an outcome."""

    @property
    def minor(self) -> tuple[int, int]:
        """For the path between releases and the support window, never for behaviour."""
        major, minor, *_ = self.version.split(".")
        return int(major), int(minor)

    def has(self, change: str) -> bool:
        self.asked.add(change)
        return self.switches[change]

    @contextmanager
    def noting(self) -> Iterator[set[str]]:
        """Yields a set that ends up holding the changes consulted within the block."""
        earlier, noted = set(self.asked), set[str]()
        self.asked.clear()
        try:
            yield noted
        finally:
            noted |= self.asked
            self.asked.update(earlier)

    def toggled(self, *changes: str) -> Self:
        flipped = {change: not self.switches[change] for change in changes}
        return replace(self, switches={**self.switches, **flipped}, asked=set())
