"""An upgrade as ordered steps."""

from dataclasses import dataclass

from dgdaudit.audit.results import Finding, Report
from dgdaudit.model.objects import Json


@dataclass(frozen=True, slots=True)
class Preparation:
    dgd: str
    place: str
    sentences: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Stage:
    """One hop."""

    old: str
    new: str
    grove: tuple[str, str] | None
    """Grove's version before and after. None where it is not in use."""
    grove_bundled: bool
    command: tuple[str, ...]
    chart_findings: tuple[Finding, ...] | None
    """None where the charts were not rendered."""
    rollback_blockers: tuple[str, ...]
    rollback_doubts: tuple[str, ...]
    rollback_rolls: int
    """The DGDs whose pods going back replaces."""


@dataclass(frozen=True, slots=True)
class Runbook:
    report: Report
    """With the preparations applied."""
    values: Json
    values_file: str
    preparations: tuple[Preparation, ...]
    fix_command: tuple[str, ...] | None
    stages: tuple[Stage, ...]
