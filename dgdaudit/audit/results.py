"""What an audit yields, and every format renders."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum, StrEnum
from typing import Any, Final

from dgdaudit.model.errors import FileError
from dgdaudit.model.inputs import Manifest, Skipped
from dgdaudit.model.objects import Json
from dgdaudit.model.release import Change


class Verdict(StrEnum):
    """Worst first. A finding whose verdict is `safe` is a note."""

    BREAKS = "breaks"
    ROLLS = "rolls"
    UNKNOWN = "unknown"
    WARNS = "warns"
    SAFE = "safe"


RANK: Final = {verdict: rank for rank, verdict in enumerate(Verdict)}


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    return min(verdicts, key=RANK.__getitem__, default=Verdict.SAFE)


class Absent(Enum):
    """Stands for a value that is not there, since null is a value."""

    ABSENT = "absent"


ABSENT: Final = Absent.ABSENT


@dataclass(frozen=True, slots=True)
class Difference:
    path: str
    """Named list items appear by name: `spec.containers[main].env[NATS_SERVER].value`."""
    old: Any = ABSENT
    new: Any = ABSENT
    reordered: bool = False
    """Only the order of a list changed; `old` and `new` are then its items' names."""


@dataclass(frozen=True, slots=True)
class Finding:
    rule: str
    verdict: Verdict
    message: str
    component: str | None = None
    object: str | None = None
    """`Kind/name`."""
    path: str | None = None
    old: Any = ABSENT
    new: Any = ABSENT
    changes: tuple[Change, ...] = ()
    """The named changes without which it would not occur."""
    remedy: str | None = None
    affected: tuple[str, ...] = ()
    """For a finding about the whole upgrade: the DGDs that it touches, as `namespace/name`."""
    waived: str | None = None
    """The waiver's reason."""


@dataclass(frozen=True, slots=True)
class Restart:
    component: str
    pods: int
    gpus: int


@dataclass(frozen=True, slots=True)
class Cost:
    restarts: tuple[Restart, ...] = ()

    @property
    def components(self) -> tuple[str, ...]:
        return tuple(restart.component for restart in self.restarts)

    @property
    def pods(self) -> int:
        return sum(restart.pods for restart in self.restarts)

    @property
    def gpus(self) -> int:
        return sum(restart.gpus for restart in self.restarts)


@dataclass(frozen=True, slots=True)
class Workload:
    """What a handoff saw happen to one workload."""

    object: str
    generation_before: int | None
    generation_after: int | None
    new_replica_sets: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Upgrade:
    old: str
    new: str
    provider: str
    findings: tuple[Finding, ...] = ()
    cost: Cost = Cost()
    direct: bool = False
    """The jump over several minors, shown beside the hops because its outcome differs."""
    workloads: tuple[Workload, ...] = ()

    @property
    def verdict(self) -> Verdict:
        return worst(finding.verdict for finding in self.findings)


@dataclass(frozen=True, slots=True)
class HashCell:
    """One DGD under one release."""

    value: str | None
    algorithm: str | None = None
    missing: str | None = None
    """Why there is no value."""
    changed: bool = False
    """Against the previous column, like with like: gaining a v2 hash is no change."""
    differences: tuple[Difference, ...] = ()
    """Between the hash inputs, when changed."""
    hashed: str | None = None
    """The exact text that was hashed, with --show-input."""


@dataclass(frozen=True, slots=True)
class Result:
    manifest: Manifest
    hashes: dict[str, HashCell]
    upgrades: tuple[Upgrade, ...]
    notes: tuple[str, ...] = ()

    @property
    def verdict(self) -> Verdict:
        return worst(upgrade.verdict for upgrade in self.upgrades)


@dataclass(frozen=True, slots=True)
class Column:
    """One release of a report."""

    name: str
    evidence: str
    """exact, close or notes; `live` where a real operator ran."""
    commit: str | None = None
    operator: str | None = None
    """In a handoff: what ran, with its digest or checksum."""


@dataclass(frozen=True, slots=True)
class Outage:
    """How long writes were refused while one operator gave way to the next."""

    old: str
    new: str
    during: str
    seconds: float
    refused: int
    sent: int
    error: str | None = None


@dataclass(frozen=True, slots=True)
class Witness:
    """The smallest anonymised DGD that still shows one kind of finding."""

    rule: str
    changes: tuple[str, ...]
    old: str
    new: str
    provider: str
    dgd: Json


@dataclass(frozen=True, slots=True)
class Report:
    command: str
    """matrix, handoff or chart."""
    releases: tuple[Column, ...]
    results: tuple[Result, ...] = ()
    findings: tuple[Finding, ...] = ()
    """About the upgrade as a whole."""
    hash_kind: str = "as given"
    notices: tuple[str, ...] = ()
    """Shown before anything else."""
    simulated: bool = False
    """A handoff in which the rules stood in for an operator."""
    masked: bool = False
    assumptions: tuple[str, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    unreadable: tuple[FileError, ...] = ()
    other_kinds: dict[str, int] = field(default_factory=dict)
    outages: tuple[Outage, ...] = ()
    witnesses: tuple[Witness, ...] = ()
    arguments: tuple[str, ...] = ()
    """The command line that repeats the run, after `dgdaudit`."""
    values: tuple[Json, ...] = ()
    """The user's Helm values, kept so that they can be masked. No format prints them."""

    def all_findings(self) -> Iterator[Finding]:
        yield from self.findings
        for result in self.results:
            for upgrade in result.upgrades:
                yield from upgrade.findings
