"""One installed operator: all that the rules may depend on besides the DGD and what is already stored."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from dgdaudit.model.inputs import Provider, PullSecret
from dgdaudit.model.release import Release


@dataclass(frozen=True, slots=True, eq=False)
class Operator:
    release: Release
    provider: Provider
    settings: Mapping[str, Any]
    """Its OperatorConfiguration after defaults, by dotted path ("discovery.backend"). Unset keys are absent."""
    pull_secrets: tuple[PullSecret, ...] = ()
