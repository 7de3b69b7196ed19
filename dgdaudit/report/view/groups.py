"""Findings gathered by cause, so that one upstream change reads as one item however many DGDs it touches."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

from dgdaudit.audit.results import RANK, Finding, Verdict
from dgdaudit.model.release import Change
from dgdaudit.model.words import count
from dgdaudit.report.view.matrix import Row
from dgdaudit.report.view.sides import Sides, gist, short_path, sides_of
from dgdaudit.report.view.words import step


class Places(dict[Row | None, set[tuple[str, str]]]):
    """For each DGD, its components or objects with the provider. None is the upgrade as a whole."""

    @classmethod
    def union(cls, parts: Iterable["Places"]) -> "Places":
        whole = cls()
        for part in parts:
            for row, found in part.items():
                whole[row] = whole[row] | found if row in whole else found
        return whole

    @property
    def providers(self) -> str:
        """Empty unless some provider that was audited is not affected at all."""
        affected = {provider for found in self.values() for _, provider in found}
        spared = any(row and not row.providers <= affected for row in self)
        return " or ".join(sorted(affected)) if spared else ""

    def by_row(self, limit: int | None = None, *, known: str = "") -> Iterator[tuple[Row | None, str]]:
        """Such as "Frontend; Decode, Prefill under lws". The providers that the reader knows of are left out."""
        for row, found in islice(self.items(), limit):
            providers: dict[str, set[str]] = {}
            for place, provider in sorted(found):
                providers.setdefault(place, set()).add(provider)
            whole = providers.pop("") if "" in providers and len(providers) > 1 else set[str]()
            places: dict[str, list[str]] = {}
            for place, own in providers.items():
                under = " or ".join(sorted(own | whole))
                everywhere = row is None or row.providers <= own | whole or under == known
                places.setdefault("" if everywhere else f" under {under}", []).append(place)
            yield row, "; ".join((", ".join(names) + under).strip() for under, names in sorted(places.items()))

    def named(self, limit: int | None, *, known: str = "") -> list[str]:
        """The first DGDs, those with the same places together, and then how many are left."""
        labels: dict[str, list[str]] = {}
        for row, places in self.by_row(limit, known=known):
            labels.setdefault(places, []).append(row.short if row else "")
        named = [": ".join(filter(None, [", ".join(names), places])) for places, names in labels.items()]
        left = len(self) - (limit or len(self))
        return [*filter(None, named), *([f"and {left:,} more"] if left > 0 else [])]


@dataclass(slots=True)
class Variant:
    """Findings that read the same, and where each was found."""

    rule: str
    message: str
    path: str | None
    sides: Sides | None
    places: Places = field(default_factory=Places)
    is_example: bool = False
    """It stands for others, which make the same edit to other values."""


@dataclass(slots=True)
class Group:
    step: str
    verdict: Verdict
    title: str
    """The named changes, or else the rule."""
    changes: tuple[Change, ...]
    waived: str | None
    variants: dict[tuple[object, ...], Variant] = field(default_factory=dict)
    places: Places = field(default_factory=Places)
    affected: dict[str, None] = field(default_factory=dict)
    remedies: dict[str, None] = field(default_factory=dict)

    @property
    def label(self) -> str:
        return "note" if self.verdict is Verdict.SAFE else str(self.verdict)

    @property
    def rows(self) -> list[Row]:
        return [row for row in self.places if row]

    @property
    def scope(self) -> str:
        """Such as "1.4.0 to 1.5.0, 2 DGDs, only under grove"."""
        dgds, providers = len(self.rows) or len(self.affected), self.places.providers
        parts = [
            self.step,
            count(dgds, "DGD") if dgds else "",
            providers and f"only under {providers}",
            "" if self.waived is None else "waived",
        ]
        return ", ".join(filter(None, parts))

    @property
    def advice(self) -> list[str]:
        remedies = [*self.remedies] or [change.remedy for change in self.changes if change.remedy]
        return list(dict.fromkeys(remedies))

    def distinct(self) -> list[Variant]:
        """The most widespread first, and one of each kind before a second of any."""
        alike: dict[tuple[object, ...], list[Variant]] = {}
        for item in self.variants.values():
            alike.setdefault((item.rule, item.message, item.path, gist(item.sides)), []).append(item)
        merged = [
            replace(same[0], places=Places.union(item.places for item in same), is_example=len(same) > 1)
            for same in alike.values()
        ]
        seen = Counter[tuple[str, str | None]]()

        def repeats(variant: Variant) -> int:
            seen[variant.rule, variant.path] += 1
            return seen[variant.rule, variant.path]

        return sorted(sorted(merged, key=lambda variant: -len(variant.places)), key=repeats)

    def add(self, finding: Finding, row: Row | None, provider: str) -> None:
        path = finding.path and short_path(finding.path, (finding.object or "").partition("/")[0] if row else "")
        key = (finding.rule, finding.message, path, sides_of(finding))
        if key not in self.variants:
            self.variants[key] = Variant(*key)
        place = (finding.component if row and path else None) or finding.object or finding.component or ""
        self.variants[key].places.setdefault(row, set()).add((place, provider))
        self.places.setdefault(row, set()).add(((row and finding.component) or place, provider))
        if finding.affected:
            self.affected.update(dict.fromkeys(finding.affected))
        if finding.remedy:
            self.remedies[finding.remedy] = None


def by_message(variants: Iterable[Variant]) -> dict[tuple[str, str], list[Variant]]:
    """Keyed by rule and message, which are then said once."""
    gathered: dict[tuple[str, str], list[Variant]] = {}
    for variant in variants:
        gathered.setdefault((variant.rule, variant.message), []).append(variant)
    return gathered


def group_findings(general: Iterable[Finding], rows: Iterable[Row]) -> list[Group]:
    """Worst and most widespread first; waived findings after all others."""
    groups: dict[tuple[object, ...], Group] = {}

    def add(findings: Iterable[Finding], hop: str, row: Row | None, provider: str) -> None:
        for finding in findings:
            title = " + ".join([change.name for change in finding.changes]) or finding.rule
            key = (hop, finding.verdict, title, finding.waived)
            if key not in groups:
                groups[key] = Group(hop, finding.verdict, title, finding.changes, finding.waived)
            groups[key].add(finding, row, provider)

    add(general, "", None, "")
    for row in rows:
        for upgrade in row.result.upgrades:
            add(upgrade.findings, step(upgrade), row, upgrade.provider)
    return sorted(groups.values(), key=lambda group: (group.waived is not None, RANK[group.verdict], -len(group.rows)))
