"""The shipped cases: for each known incident, a DGD that shows it and a near miss that does not."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import yaml

from dgdaudit.catalog.folders import CASES


@dataclass(frozen=True, slots=True)
class Case:
    name: str
    summary: str
    options: tuple[str, ...]
    """For `dgdaudit matrix`."""
    verdict: str
    rule: str
    change: str | None = None
    near_miss_options: tuple[str, ...] = ()
    """Added for the near miss, where what tells the two apart is outside the manifest."""
    link: str | None = None

    @property
    def dgd(self) -> Path:
        return CASES / self.name / "dgd.yaml"

    @property
    def near_miss(self) -> Path:
        return CASES / self.name / "near-miss.yaml"


@cache
def cases() -> tuple[Case, ...]:
    index = yaml.load((CASES / "index.yaml").read_bytes(), yaml.CSafeLoader)
    return tuple(
        Case(name, **{key: tuple(it.split()) if key.endswith("options") else it for key, it in facts.items()})
        for name, facts in index.items()
    )
