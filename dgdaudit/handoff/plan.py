"""What a handoff is going to run: a subject and a cluster, once for each provider."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from dgdaudit.forecast.scenario import Scenario, Sides
from dgdaudit.handoff.operators import Wanted
from dgdaudit.live.control_plane import control_plane
from dgdaudit.live.subject import Subject
from dgdaudit.live.subject_file import Side, read_subject
from dgdaudit.manifests.reader import Inputs, read_inputs
from dgdaudit.model.errors import UserError


@dataclass(frozen=True, slots=True)
class Place:
    kind: bool = False
    context: str | None = None
    any_cluster: bool = False
    keep: bool = False
    offline: bool = False

    def __post_init__(self) -> None:
        if self.kind and self.context is not None:
            raise UserError("give either --kind or --context")

    @property
    def is_embedded(self) -> bool:
        return not self.kind and self.context is None

    def open(self) -> AbstractContextManager[Any]:
        if self.is_embedded:
            return control_plane(offline=self.offline, keep=self.keep)
        from dgdaudit.live.in_cluster import existing_cluster
        from dgdaudit.live.kind import kind_cluster

        if self.context is None:
            return kind_cluster(keep=self.keep, offline=self.offline)
        return existing_cluster(self.context, any_cluster=self.any_cluster, keep=self.keep)


@dataclass(frozen=True, slots=True)
class Run:
    provider: str
    subject: Subject[Any]
    scenario: Scenario | None = None
    """The same upgrade for the rules, where they know every release."""


@dataclass(frozen=True, slots=True)
class Plan:
    runs: Sequence[Run]
    sides: Sides | None = None
    """None for another operator than Dynamo."""
    before_old: int = 0
    """How many operators run only to give the resources their history."""
    fallbacks: dict[str, str] = field(default_factory=dict)
    notices: tuple[str, ...] = ()


def subject_plan(
    file: Path, paths: Sequence[Path], namespace: str | None, ends: tuple[Wanted, Wanted], place: Place
) -> tuple[Plan, Inputs]:
    if not place.is_embedded or any(end.image or end.chart for end in ends):
        raise UserError(
            "--subject runs a command on the embedded control plane, so it takes no cluster, image or chart"
        )
    if not paths:
        raise UserError("--subject needs a PATH, with the resources to hand over")
    subject = read_subject(file, *(Side(end.name, end.manager, end.source) for end in ends))
    inputs = read_inputs(paths, namespace, subject.kind)
    inputs.require_manifests()
    inputs.require_distinct()
    return Plan([Run("", subject)]), inputs
