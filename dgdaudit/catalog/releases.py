"""Loads `releases/*.yaml`. Each file states only what differs from the release that it `follows`."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from dgdaudit.catalog.folders import RELEASES
from dgdaudit.model.errors import UserError
from dgdaudit.model.release import Change, Evidence, Release


@dataclass(frozen=True)
class Catalog:
    releases: dict[str, Release]
    """Oldest first."""
    changes: dict[str, Change]

    def find(self, name: str) -> Release | None:
        bare = name.strip().removeprefix("v")
        return self.releases.get(bare) or self.releases.get(f"{bare}.0")

    def release(self, name: str) -> Release:
        if found := self.find(name):
            return found
        known = ", ".join(release.name for release in self.published())
        raise UserError(f"unknown release {name!r}. Known releases: {known}")

    def published(self) -> list[Release]:
        return [release for release in self.releases.values() if not release.reference]

    def position(self, release: Release) -> int:
        return list(self.releases).index(release.name)

    def first_with(self, change: Change) -> Release:
        """The first published release that has it."""
        having = (release for release in self.published() if release.switches[change.name])
        return next(having, self.releases[change.since])

    def between(self, old: Release, new: Release) -> list[Change]:
        """The changes that one of the two has and the other lacks."""
        return [change for name, change in self.changes.items() if old.switches[name] != new.switches[name]]


def load_catalog(folder: Path) -> Catalog:
    files = {path.stem: yaml.load(path.read_bytes(), yaml.CSafeLoader) for path in folder.glob("*.yaml")}
    order = _in_order(files)
    changes = {
        change: Change(change, since=name, **facts)
        for name in order
        for change, facts in files[name].get("changes", {}).items()
    }
    releases: dict[str, Release] = {}
    switches = dict.fromkeys(changes, False)
    inherited: dict[str, Any] = {}
    edits: tuple[dict[str, Any], ...] = ()
    for name in order:
        facts = files[name]
        switches |= dict.fromkeys([*facts.get("changes", {}), *facts.get("restores", [])], True)
        switches |= dict.fromkeys(facts.get("drops", []), False)
        inherited |= {key: facts[key] for key in ("layout", "grove") if key in facts}
        edits = (*(() if "layout" in facts else edits), *facts.get("layout_edits", []))
        releases[name] = Release(
            name=name,
            version=facts.get("version", name),
            evidence=Evidence(facts["evidence"]),
            switches=dict(switches),
            unconfirmed=frozenset(facts.get("unconfirmed", [])),
            layout_edits=edits,
            commit=facts.get("commit"),
            date=facts.get("date"),
            reference=facts.get("reference", False),
            **inherited,
        )
    return Catalog(releases, changes)


def _in_order(files: dict[str, dict[str, Any]]) -> list[str]:
    successor = {facts.get("follows"): name for name, facts in files.items()}
    order = [successor[None]]
    while order[-1] in successor:
        order.append(successor[order[-1]])
    if stray := files.keys() - order:
        raise UserError(f"releases must follow one another in a single line; these do not: {', '.join(sorted(stray))}")
    return order


@cache
def catalog() -> Catalog:
    return load_catalog(RELEASES)
