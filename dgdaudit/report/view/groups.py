"""Findings gathered by cause, so that one upstream change reads as one item however many DGDs it touches."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice

from dgdaudit.audit.results import ABSENT, RANK, Finding, Report, Verdict
from dgdaudit.model.release import Change
from dgdaudit.report.view.matrix import Row
from dgdaudit.report.view.words import count, step, value_text

# Each kind of workload keeps its pod template somewhere else. Without the way there, their findings are the same.
_POD_TEMPLATE = re.compile(
    r"spec\.template\.cliques\[[^\]]*\]\.(?:spec\.podSpec|(?=labels|annotations))"
    r"|spec\.(?:template|leaderWorkerTemplate\.(?:leader|worker)Template)\.(?:spec|metadata)"
)


@dataclass(slots=True)
class Variant:
    """Findings that read the same, and where each was found."""

    message: str
    path: str | None
    sides: tuple[str, str] | None
    places: dict[Row | None, dict[str, set[str]]] = field(default_factory=dict)
    """DGD, to component or object, to providers. None is the upgrade as a whole."""

    def places_by_row(self, limit: int | None = None) -> list[tuple[Row | None, str]]:
        return [
            (row, _places(places, row.providers if row else frozenset()))
            for row, places in islice(self.places.items(), limit)
        ]

    def where(self, limit: int | None) -> list[str]:
        """Such as "prod/llama (Decode, Prefill under lws)"."""
        named = [
            (f"{row.label} ({places})" if places else row.label) if row else places
            for row, places in self.places_by_row(limit)
        ]
        return list(filter(None, named))


@dataclass(slots=True)
class Group:
    step: str
    verdict: Verdict
    rule: str
    changes: tuple[Change, ...]
    waived: str | None
    variants: dict[tuple[str, str | None, tuple[str, str] | None], Variant] = field(default_factory=dict)
    rows: dict[Row, set[str]] = field(default_factory=dict)
    """Each DGD, with the providers under which it is affected."""
    affected: dict[str, None] = field(default_factory=dict)
    remedies: dict[str, None] = field(default_factory=dict)

    @property
    def label(self) -> str:
        return "note" if self.verdict is Verdict.SAFE else str(self.verdict)

    @property
    def scope(self) -> str:
        """Such as "1.4.0 to 1.5.0, 2 DGDs, only under grove"."""
        dgds = len(self.rows) or len(self.affected)
        providers = set[str]().union(*self.rows.values())
        partial = any(not row.providers <= providers for row in self.rows)
        parts = [
            self.step,
            count(dgds, "DGD") if dgds else "",
            f"only under {' or '.join(sorted(providers))}" if partial else "",
            "" if self.waived is None else "waived",
        ]
        return ", ".join(filter(None, parts))

    @property
    def advice(self) -> list[str]:
        remedies = [*self.remedies] or [change.remedy for change in self.changes if change.remedy]
        return list(dict.fromkeys(remedies))

    def examples(self, limit: int | None) -> list[Variant]:
        """One of each kind before a second of any, and those that share a message together."""
        seen = Counter[tuple[str, str | None]]()
        ranked = []
        for variant in sorted(self.variants.values(), key=lambda variant: -len(variant.places)):
            seen[variant.message, variant.path] += 1
            ranked.append((seen[variant.message, variant.path], variant))
        chosen = [variant for _, variant in sorted(ranked, key=lambda pair: pair[0])[:limit]]
        order = {kind: position for position, kind in enumerate(seen)}
        first = {message: position for (message, _), position in reversed(order.items())}
        return sorted(chosen, key=lambda variant: (first[variant.message], order[variant.message, variant.path]))

    def add(self, finding: Finding, row: Row | None, provider: str) -> None:
        valued = finding.old is not ABSENT or finding.new is not ABSENT
        sides = (value_text(finding.old), value_text(finding.new)) if valued else None
        key = (finding.message, finding.path and _short_path(finding.path), sides)
        if key not in self.variants:
            self.variants[key] = Variant(*key)
        in_pod = finding.path is not None and key[1] != finding.path
        place = (finding.component or finding.object) if in_pod else (finding.object or finding.component)
        self.variants[key].places.setdefault(row, {}).setdefault(place or "", set()).add(provider)
        if row:
            self.rows.setdefault(row, set()).add(provider)
        if finding.affected:
            self.affected.update(dict.fromkeys(finding.affected))
        if finding.remedy:
            self.remedies[finding.remedy] = None


def group_findings(general: Iterable[Finding], rows: Iterable[Row]) -> list[Group]:
    """Worst and most widespread first; waived findings after all others."""
    groups: dict[tuple[object, ...], Group] = {}

    def add(findings: Iterable[Finding], hop: str, row: Row | None, provider: str) -> None:
        for finding in findings:
            key = (hop, finding.verdict, finding.rule, finding.waived, *[change.name for change in finding.changes])
            if key not in groups:
                groups[key] = Group(hop, finding.verdict, finding.rule, finding.changes, finding.waived)
            groups[key].add(finding, row, provider)

    add(general, "", None, "")
    for row in rows:
        for upgrade in row.result.upgrades:
            add(upgrade.findings, step(upgrade), row, upgrade.provider)
    return sorted(groups.values(), key=lambda group: (group.waived is not None, RANK[group.verdict], -len(group.rows)))


def changes_in(report: Report) -> dict[str, Change]:
    return {change.name: change for finding in report.all_findings() for change in finding.changes}


@lru_cache(maxsize=4096)
def _short_path(path: str) -> str:
    match = _POD_TEMPLATE.match(path)
    return f"pod {path[match.end() :].lstrip('.')}".rstrip() if match else path


def _places(places: dict[str, set[str]], audited: frozenset[str]) -> str:
    by_providers: dict[frozenset[str], list[str]] = {}
    for place, providers in places.items():
        by_providers.setdefault(frozenset(providers), []).append(place)
    parts = []
    for providers_of, names in by_providers.items():
        only = "" if audited <= providers_of else f"under {' or '.join(sorted(providers_of))}"
        parts.append(" ".join(filter(None, [", ".join(filter(None, names)), only])))
    return "; ".join(filter(None, parts))
