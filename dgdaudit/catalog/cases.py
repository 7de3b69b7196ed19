"""The shipped cases: for each known incident, a DGD that shows it and a near miss that does not."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from dgdaudit.catalog.folders import CASES


@dataclass(frozen=True, slots=True)
class Case:
    name: str
    summary: str
    options: tuple[str, ...]
    """For `dgdaudit matrix`. {case} stands for the case's folder."""
    verdict: str
    rule: str
    change: str | None = None
    near_miss_options: tuple[str, ...] = ()
    """Added for the near miss, where what tells the two apart is outside the manifest."""
    near_miss_verdict: str = "safe"
    """Worse only where the release affects every DGD. The near miss never has the case's finding."""
    link: str | None = None

    @property
    def folder(self) -> Path:
        return CASES / self.name

    def arguments(self, root: Path = CASES, *, near_miss: bool = False) -> list[str]:
        """For `dgdaudit matrix`, with the cases' folders under `root`."""
        folder = root / self.name
        manifest, extra = ("near-miss.yaml", self.near_miss_options) if near_miss else ("dgd.yaml", ())
        return [str(folder / manifest), *(word.replace("{case}", str(folder)) for word in (*self.options, *extra))]


@cache
def cases() -> tuple[Case, ...]:
    index = yaml.load((CASES / "index.yaml").read_bytes(), yaml.CSafeLoader)
    return tuple(_case(name, facts) for name, facts in index.items())


def _case(name: str, facts: dict[str, Any]) -> Case:
    words: dict[str, Any] = {key: tuple(text.split()) for key, text in facts.items() if key.endswith("options")}
    return Case(name, **(facts | words))
