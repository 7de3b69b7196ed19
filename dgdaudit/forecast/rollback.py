"""How far an upgrade can go and still be undone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from dgdaudit.audit.results import Finding, Verdict
from dgdaudit.forecast.fleet import spread
from dgdaudit.forecast.forecaster import Forecaster
from dgdaudit.forecast.hop import travel
from dgdaudit.forecast.scenario import Route
from dgdaudit.forecast.start import start_of
from dgdaudit.forecast.steps import step_findings
from dgdaudit.model.inputs import Manifest
from dgdaudit.rules.reuse import reusing


@dataclass(frozen=True, slots=True)
class Rollback:
    """Going back from one release to the one before it."""

    source: str
    target: str
    findings: tuple[tuple[str, Finding], ...]
    """Each with its DGD, or with "" when it concerns all."""

    def having(self, verdict: Verdict) -> list[tuple[str, Finding]]:
        return [(dgd, finding) for dgd, finding in self.findings if finding.verdict is verdict]


def rollbacks(manifests: Sequence[Manifest], forecaster: Forecaster) -> list[Rollback]:
    """One for each hop: the DGDs are taken up to its end, and then handed back."""
    releases = forecaster.scenario.releases
    found: list[list[tuple[str, Finding]]] = [[] for _ in releases[1:]]
    routes = {id(route): route for manifest in manifests for route in forecaster.routes(manifest)}
    ways_back = {key: list(_ways_back(route)) for key, route in routes.items()}
    for backs in ways_back.values():
        for findings, back in zip(found, backs, strict=True):
            findings += (("", finding) for finding in step_findings(back, 1))

    @reusing()
    def handed_back(manifest: Manifest) -> list[list[Finding]]:
        by_hop: list[list[Finding]] = [[] for _ in found]
        for route in forecaster.routes(manifest):
            hops = travel(manifest.body, start_of(manifest, route).snapshot, route, explain=False)
            for findings, hop, back in zip(by_hop, hops, ways_back[id(route)], strict=True):
                (undone,) = travel(manifest.body, hop.after, back, explain=False)
                findings += undone.findings
        return by_hop

    for by_hop, manifest in zip(spread(handed_back, manifests, "DGDs rolled back"), manifests, strict=True):
        for findings, own in zip(found, by_hop, strict=True):
            findings += ((manifest.key, finding) for finding in own)
    return [
        Rollback(new.name, old.name, tuple(it)) for old, new, it in zip(releases, releases[1:], found, strict=False)
    ]


def _ways_back(route: Route) -> Iterator[Route]:
    sides = route.sides
    for position in range(1, len(route.operators)):
        old, new = route.operators[position - 1 : position + 1]
        yield Route((new, old), replace(sides, old=sides.new, new=sides.new if position > 1 else sides.old))
