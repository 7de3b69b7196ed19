"""Puts a fleet's results into a report."""

from dgdaudit.audit.results import Column, Report, Result
from dgdaudit.forecast.assumptions import about_inputs, about_scenario
from dgdaudit.forecast.scenario import Scenario
from dgdaudit.manifests.reader import Inputs


def matrix_report(inputs: Inputs, scenario: Scenario, results: tuple[Result, ...]) -> Report:
    releases = {release.name: release for release in scenario.releases}.values()
    return Report(
        "matrix",
        tuple(Column(release.name, release.evidence.value, release.commit) for release in releases),
        results,
        assumptions=(
            *(inputs.installed.assumptions if inputs.installed else ()),
            *about_inputs(inputs.manifests, scenario.sides),
            *about_scenario(inputs.manifests, scenario),
        ),
        skipped=tuple(inputs.skipped),
        unreadable=tuple(inputs.unreadable),
        other_kinds=dict(inputs.other_kinds),
        values=(scenario.sides.old.values, scenario.sides.new.values),
    )
