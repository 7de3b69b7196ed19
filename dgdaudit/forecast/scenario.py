"""The upgrade that is asked about: its releases, and what is installed on either side."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import Self

from dgdaudit.catalog.releases import catalog
from dgdaudit.model.inputs import Installation, Provider, PullSecret
from dgdaudit.model.release import Release
from dgdaudit.rules.operator import Operator
from dgdaudit.rules.settings import operator_for

BOTH_PROVIDERS = (Provider.GROVE, Provider.LWS)


@dataclass(frozen=True, slots=True)
class Sides:
    old: Installation
    new: Installation
    """For every release after the first."""
    provider_known: bool = True
    pull_secrets_known: bool = True
    switches_grove: bool = False
    """The upgrade's own values turn Grove on or off, which settles the new side's provider."""

    def under(self, provider: Provider) -> Self:
        new = self.new if self.switches_grove else replace(self.new, provider=provider)
        return replace(self, old=replace(self.old, provider=provider), new=new)


@dataclass(frozen=True, slots=True)
class Scenario:
    releases: tuple[Release, ...]
    """The first runs now; each further one takes over from the one before."""
    sides: Sides
    origin: Release | None = None
    show_input: bool = False


@dataclass(frozen=True)
class Route:
    """The operators of a scenario under one provider."""

    operators: tuple[Operator, ...]
    sides: Sides
    origin: Release | None = None
    _variants: dict[tuple[Operator, str], Operator] = field(default_factory=dict)
    _earlier: dict[Release, Operator] = field(default_factory=dict)

    @classmethod
    def along(cls, releases: tuple[Release, ...], sides: Sides, origin: Release | None = None) -> Self:
        first, *later = releases
        return cls((operator_for(first, sides.old), *(operator_for(it, sides.new) for it in later)), sides, origin)

    @cached_property
    def pull_secret_changes(self) -> frozenset[str]:
        """Changes along the way that would show if there were pull secrets of which nothing was said."""
        if self.sides.pull_secrets_known:
            return frozenset()
        crossed = (catalog().between(old.release, new.release) for old, new in pairwise(self.operators))
        return frozenset(change.name for changes in crossed for change in changes if change.needs_pull_secrets)

    def earlier(self, release: Release) -> Operator:
        """An operator that ran before the route's first, and was installed like it."""
        if release not in self._earlier:
            self._earlier[release] = operator_for(release, self.sides.old)
        return self._earlier[release]

    def toggled(self, position: int, change: str) -> Operator:
        """One of the operators as it would be with one change switched the other way."""
        operator = self.operators[position]
        if (operator, change) not in self._variants:
            installation = self.sides.new if position else self.sides.old
            self._variants[operator, change] = operator_for(operator.release.toggled(change), installation)
        return self._variants[operator, change]

    def with_operator(self, position: int, operator: Operator) -> Self:
        return replace(self, operators=(*self.operators[:position], operator, *self.operators[position + 1 :]))

    def with_pull_secrets(self, secrets: tuple[PullSecret, ...]) -> Self:
        old, new = (replace(side, pull_secrets=secrets) for side in (self.sides.old, self.sides.new))
        releases = tuple(operator.release for operator in self.operators)
        return self.along(releases, replace(self.sides, old=old, new=new), self.origin)


def stops(old: Release, new: Release, direct: bool = False) -> tuple[Release, ...]:
    """Both ends and the .0 of each minor between them, which is the path that upstream supports."""
    if direct or old.reference or new.reference:
        return old, new
    firsts = (release for release in catalog().published() if release.version.endswith(".0"))
    return old, *(release for release in firsts if old.minor < release.minor < new.minor), new
