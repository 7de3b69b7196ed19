"""One DGD in, its result out."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from dgdaudit.audit import rules
from dgdaudit.audit.compare import compare
from dgdaudit.audit.results import Finding, HashCell, Result, Upgrade, Verdict, worst
from dgdaudit.forecast.doubts import with_unconfirmed_changes, with_unknown_pull_secrets
from dgdaudit.forecast.hashes import hash_row
from dgdaudit.forecast.hop import Hop, travel
from dgdaudit.forecast.scenario import BOTH_PROVIDERS, Route, Scenario
from dgdaudit.forecast.start import Start, start_of
from dgdaudit.forecast.steps import obstacles, settling_command, step_findings
from dgdaudit.model.inputs import Manifest, Provider
from dgdaudit.model.objects import PROVIDER_ANNOTATION, annotations_of, is_rolling
from dgdaudit.model.release import Release
from dgdaudit.model.snapshot import Snapshot
from dgdaudit.rules.reuse import reusing

_RECORDED_PROVIDERS = {"grove": (Provider.GROVE,), "component": (Provider.LWS,)}


class Forecaster:
    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self._itineraries: dict[Provider | None, _Itinerary] = {}

    def result(self, manifest: Manifest) -> Result:
        try:
            with reusing():
                return self._result(manifest)
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
            # One DGD that no API server would store, or one bug, must not cost a fleet its report.
            first, last = self.scenario.releases[0].name, self.scenario.releases[-1].name
            upgrade = Upgrade(first, last, self.scenario.sides.old.provider.value, (_crash(error),))
            missing = HashCell(None, missing="dgdaudit failed on it")
            return Result(manifest, {release.name: missing for release in self.scenario.releases}, (upgrade,))

    def _result(self, manifest: Manifest) -> Result:
        hashes, notes = hash_row(manifest.body, self.scenario.releases, self.scenario.show_input)
        upgrades: list[Upgrade] = []
        for itinerary in self._itineraries_of(manifest):
            found, remarks = itinerary.upgrades(manifest)
            upgrades += found
            notes += remarks
        return Result(manifest, hashes, tuple(upgrades), tuple(dict.fromkeys(notes)))

    def routes(self, manifest: Manifest) -> list[Route]:
        return [itinerary.hops.route for itinerary in self._itineraries_of(manifest)]

    def _itineraries_of(self, manifest: Manifest) -> Iterator["_Itinerary"]:
        recorded = annotations_of(manifest.body).get(PROVIDER_ANNOTATION, "")
        known = self.scenario.sides.provider_known
        for provider in (manifest.provider,) if known else _RECORDED_PROVIDERS.get(recorded, BOTH_PROVIDERS):
            if provider not in self._itineraries:
                self._itineraries[provider] = _Itinerary(self.scenario, provider)
            yield self._itineraries[provider]


class _Itinerary:
    """A scenario under one provider: hop by hop and, where that skips something, in one jump."""

    def __init__(self, scenario: Scenario, provider: Provider | None) -> None:
        releases = scenario.releases
        sides = scenario.sides.under(provider) if provider else scenario.sides
        self.hops = _Leg(Route.along(releases, sides, scenario.origin))
        jump = Route.along((releases[0], releases[-1]), sides, scenario.origin)
        self._jump = _Leg(jump) if len(releases) > 2 and not obstacles(releases[0], releases[-1], jump) else None

    def upgrades(self, manifest: Manifest) -> tuple[list[Upgrade], tuple[str, ...]]:
        for operator in self.hops.route.operators:
            operator.release.asked.clear()
        start = start_of(manifest, self.hops.route)
        upgrades, end = self.hops.upgrades(manifest, start)
        if self._jump and start.snapshot.dgd:
            (jump,), jump_end = self._jump.upgrades(manifest, start, explain=False)
            if jump.verdict != worst(upgrade.verdict for upgrade in upgrades) or _differ(end, jump_end):
                # Few jumps are reported, and only those are worth the replays that explain them.
                (jump,), _ = self._jump.upgrades(manifest, start)
                upgrades.append(replace(jump, direct=True))
        return upgrades, start.notes


class _Leg:
    def __init__(self, route: Route) -> None:
        self.route = route
        self._steps = [tuple(step_findings(route, position)) for position in range(1, len(route.operators))]

    def upgrades(self, manifest: Manifest, start: Start, *, explain: bool = True) -> tuple[list[Upgrade], Snapshot]:
        route = self.route
        hops = travel(manifest.body, start.snapshot, route, explain=explain)
        hops = with_unknown_pull_secrets(manifest, with_unconfirmed_changes(manifest, hops, route), route)
        upgrades = []
        for position, (hop, steps) in enumerate(zip(hops, self._steps, strict=True)):
            old, new = (operator.release for operator in route.operators[position : position + 2])
            findings = (*steps, *(() if position else _standing_doubts(manifest, start)), *_settleable(hop, old, new))
            upgrades.append(Upgrade(old.name, new.name, route.sides.old.provider.value, findings, hop.cost))
        return upgrades, hops[-1].after


def _crash(error: Exception) -> Finding:
    """Without the error's text, which may quote the DGD."""
    import traceback

    frame = traceback.extract_tb(error.__traceback__)[-1]
    return rules.NOT_CHECKED.finding(
        f"dgdaudit failed on it: {type(error).__name__} in {Path(frame.filename).name}:{frame.lineno}.",
        remedy="If `kubectl apply --dry-run=server` accepts this DGD, please report it as a bug in dgdaudit.",
    )


def _standing_doubts(manifest: Manifest, start: Start) -> Iterator[Finding]:
    yield from start.findings
    yield from map(rules.NOT_CHECKED.finding, manifest.doubts)
    if manifest.rolling or is_rolling(manifest.body):
        yield rules.MID_ROLLOUT.finding()


def _settleable(hop: Hop, old: Release, new: Release) -> Iterator[Finding]:
    """Every `unknown` says what would settle it."""
    for finding in hop.findings:
        unanswered = finding.verdict is Verdict.UNKNOWN and not finding.remedy
        yield replace(finding, remedy=settling_command(old, new)) if unanswered else finding


def _differ(one: Snapshot, other: Snapshot) -> bool:
    if one.unsupported or other.unsupported or one.failed or other.failed:
        return False
    return any(finding.verdict is not Verdict.SAFE for finding in compare(one, other).findings)
