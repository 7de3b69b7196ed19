"""Helm values that undo a change, offered only where a replay shows that they help."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from dgdaudit.audit.results import Result
from dgdaudit.forecast import fleet
from dgdaudit.forecast.forecaster import Forecaster
from dgdaudit.forecast.scenario import Scenario
from dgdaudit.manifests.values import merge_values
from dgdaudit.model.objects import Json
from dgdaudit.model.release import Change
from dgdaudit.remedies.scoring import improves


@dataclass(frozen=True, slots=True)
class ValuesRemedy:
    values: Json
    changes: tuple[Change, ...]
    scenario: Scenario
    """With the values applied."""
    results: tuple[Result, ...]


def propose_values(scenario: Scenario, results: Sequence[Result]) -> ValuesRemedy:
    """With empty values where none help."""
    causes = {
        change.name: change
        for result in results
        for upgrade in result.upgrades
        for finding in upgrade.findings
        for change in finding.changes
    }
    best = ValuesRemedy({}, (), scenario, tuple(results))
    for change in causes.values():
        if not change.remedy_values:
            continue
        values = merge_values(best.values, dict(change.remedy_values))
        new = replace(scenario.sides.new, values=merge_values(scenario.sides.new.values, values))
        remedied = replace(scenario, sides=replace(scenario.sides, new=new))
        manifests = [result.manifest for result in results]
        replayed = tuple(fleet.results(Forecaster(remedied), manifests, f"DGDs tried with {change.name} undone"))
        pairs = list(zip(replayed, best.results, strict=True))
        if any(improves(after, before) for after, before in pairs) and not any(improves(*p[::-1]) for p in pairs):
            best = ValuesRemedy(values, (*best.changes, change), remedied, replayed)
    return best
