"""Findings that depend on the two releases and their settings alone, and so hold for every DGD."""

from collections.abc import Iterator

from dgdaudit.audit import rules
from dgdaudit.audit.results import Finding
from dgdaudit.catalog.releases import catalog
from dgdaudit.forecast.scenario import Route, stops
from dgdaudit.model.release import Evidence, Release
from dgdaudit.model.words import capitalized
from dgdaudit.rules.policy import Obstacle, refused_step
from dgdaudit.rules.settings import unmodelled_settings


def step_findings(route: Route, position: int) -> Iterator[Finding]:
    old, new = (operator.release for operator in route.operators[position - 1 : position + 1])
    before, after = route.sides.new if position > 1 else route.sides.old, route.sides.new
    if old.name == new.name and before == after:
        return
    yield from obstacles(old, new, route)
    for setting in dict.fromkeys([*unmodelled_settings(old, before), *unmodelled_settings(new, after)]):
        yield rules.UNMODELLED_SETTING.finding(f"{setting}.", remedy=settling_command(old, new))
    if unverified := [release.name for release in (old, new) if release.evidence is Evidence.NOTES]:
        message = f"The rules know {' and '.join(unverified)} from release notes only."
        yield rules.RELEASE_UNVERIFIED.finding(message, remedy=settling_command(old, new))


def obstacles(old: Release, new: Release, route: Route) -> list[Finding]:
    return list(map(obstacle_finding, refused_step(old, new, route.sides.new.values)))


def obstacle_finding(obstacle: Obstacle) -> Finding:
    change = catalog().changes[obstacle.change]
    return rules.STEP_REFUSED.finding(f"{capitalized(obstacle.message)}.", changes=(change,), remedy=obstacle.remedy)


def settling_command(old: Release, new: Release) -> str:
    direct = " --direct" if len(stops(old, new)) > 2 else ""
    return f"The real operators settle it: dgdaudit handoff PATH --from {old.name} --to {new.name}{direct}"
