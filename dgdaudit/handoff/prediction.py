"""What the rules add to a handoff: the causes, what no embedded server refuses, and a check on themselves."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from dgdaudit.audit import rules
from dgdaudit.audit.compare import SNAPSHOT_RULES
from dgdaudit.audit.results import Finding, Verdict
from dgdaudit.forecast.agreement import disagreements
from dgdaudit.forecast.attribution import blamed, identity
from dgdaudit.forecast.forecaster import Forecaster
from dgdaudit.forecast.hop import frozen, travel
from dgdaudit.forecast.scenario import Route, Scenario
from dgdaudit.forecast.start import start_of
from dgdaudit.model.inputs import Manifest
from dgdaudit.model.objects import reference_to
from dgdaudit.model.snapshot import Snapshot

# What real operators answer for themselves. Any other finding of the rules stands, such as what Grove's upgrade does.
_SETTLED = SNAPSHOT_RULES | {
    rule.id
    for rule in (
        *(rules.UPDATE_REFUSED, rules.SCALE_REFUSED, rules.RECREATE_REFUSED, rules.IMMUTABLE_FIELD),
        *(rules.NOT_CHECKED, rules.NOT_ADMITTED, rules.NOT_REPRODUCED, rules.RELEASE_UNVERIFIED),
        *(rules.UNCONFIRMED_CHANGE, rules.UNMODELLED_CHANGE, rules.UNMODELLED_SETTING),
    )
}
_MOST_DISAGREEMENTS = 3


class Predictor:
    def __init__(self, scenario: Scenario) -> None:
        self.route = Route.along(scenario.releases, scenario.sides, scenario.origin)
        self.forecaster = Forecaster(scenario)

    def about(self, manifest: Manifest) -> "Prediction | None":
        try:
            return Prediction(self, manifest)
        except Exception:  # What the real operators showed must not be lost to a DGD that the rules choke on.
            return None


class Prediction:
    """For one DGD. Position 0 is the old release, and each later one a takeover."""

    def __init__(self, predictor: Predictor, manifest: Manifest) -> None:
        self._route = predictor.route
        beginning = start_of(manifest, self._route)
        start = beginning.snapshot
        # A note says that it had to be created under another release.
        self._refused = bool(start.refused or beginning.notes)
        self._snapshots = [start, *(hop.after for hop in travel(manifest.body, start, self._route, explain=False))]
        upgrades = predictor.forecaster.result(manifest).upgrades
        self._upgrades = [upgrade for upgrade in upgrades if not upgrade.direct]
        self.jumps = [upgrade for upgrade in upgrades if upgrade.direct]
        """Over the minors between, where the rules give it another outcome than the hops. No operator runs it."""

    def with_orphans(self, position: int, real: Snapshot) -> Snapshot:
        """Nothing on a server shows that an operator has stopped maintaining an object."""
        abandoned = set(map(reference_to, self._snapshots[position].orphans))
        orphans = tuple(obj for obj in real.objects if reference_to(obj) in abandoned)
        objects = tuple(obj for obj in real.objects if reference_to(obj) not in abandoned)
        # Only where the real operator did make the successors that the rules expect.
        succeeded = set(map(reference_to, self._snapshots[position].objects)) <= set(map(reference_to, objects))
        return replace(real, objects=objects, orphans=orphans) if orphans and succeeded else real

    def enrich(
        self, position: int, findings: Sequence[Finding], before: Snapshot, after: Snapshot, simulated: bool
    ) -> list[Finding]:
        predicted = self._upgrades[position - 1].findings
        causes = {identity(finding): finding.changes for finding in predicted}
        found = list(findings)
        if before.dgd and after.dgd:
            found += frozen(before, after, self._route.operators[position].release)
        found = [blamed(finding, *causes.get(identity(finding), ())) for finding in found]
        known = set(map(identity, found))
        for finding in predicted:
            # A simulation knows no more than `matrix` does, and has no webhook to try a write against.
            borrowed = simulated and (finding.rule not in SNAPSHOT_RULES or finding.verdict is Verdict.UNKNOWN)
            if (borrowed or finding.rule not in _SETTLED) and identity(finding) not in known:
                found.append(finding)
        if not simulated and not any(finding.verdict is Verdict.UNKNOWN for finding in predicted):
            first = list(self._disagreements(0, before)) if position == 1 else []
            found += (first or list(self._disagreements(position, after)))[:_MOST_DISAGREEMENTS]
        return found

    def _disagreements(self, position: int, real: Snapshot) -> Iterator[Finding]:
        if real.refused and self._refused:
            return
        message = (
            "The rules predict the first value, and the real operator gives the second. "
            f"If that build really is {real.release}, this is a bug in dgdaudit."
        )
        for difference in disagreements(real, self._snapshots[position]):
            yield rules.RULES_DISAGREE.finding(message, difference)
