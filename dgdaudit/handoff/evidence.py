"""From the hops of a handoff to its report."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from dgdaudit.audit import rules
from dgdaudit.audit.compare import compare, denials, total_cost
from dgdaudit.audit.results import Column, Outage, Report, Result, Upgrade
from dgdaudit.catalog.releases import catalog
from dgdaudit.forecast.assumptions import about_inputs
from dgdaudit.handoff.findings import (
    changes_to_resource,
    doubts_about_export,
    passing_changes,
    stored_hash_row,
    workloads,
)
from dgdaudit.handoff.plan import Plan, Run
from dgdaudit.handoff.prediction import Prediction, Predictor
from dgdaudit.live.driver import Hop
from dgdaudit.manifests.reader import Inputs
from dgdaudit.model.inputs import Manifest
from dgdaudit.model.objects import is_exported
from dgdaudit.model.snapshot import Snapshot


@dataclass
class Evidence:
    """The hops of every run, judged."""

    plan: Plan
    inputs: Inputs
    runs: Sequence[tuple[Run, Sequence[Hop]]]
    snapshots: dict[tuple[str, str], list[Snapshot]] = field(default_factory=dict)
    """As they were judged, by resource and provider. `report` fills it."""

    def report(self, with_hash_inputs: bool) -> Report:
        plan, inputs = self.plan, self.inputs
        predictors = [Predictor(run.scenario) if run.scenario else None for run, _ in self.runs]
        operators = self.runs[0][0].subject.operators
        fallbacks = [f"The rules stand in for the operator {name}: {why}." for name, why in plan.fallbacks.items()]
        columns = {
            operator.name: Column(
                operator.name, _evidence(operator.name) if operator.simulated else "live", None, operator.description
            )
            for operator in operators[plan.before_old :]
        }
        results = tuple(self._result(manifest, predictors, with_hash_inputs) for manifest in inputs.manifests)
        jumps = any(upgrade.direct for result in results for upgrade in result.upgrades)
        return Report(
            "handoff",
            tuple(columns.values()),
            results,
            findings=tuple(rules.NOT_CHECKED.finding(why, remedy=_REAL_OPERATOR) for why in fallbacks),
            hash_kind="as stored",
            notices=(*plan.notices, _JUMP_PREDICTED) if jumps else plan.notices,
            simulated=any(operator.simulated for operator in operators),
            assumptions=tuple(dict.fromkeys(self._assumptions())),
            skipped=tuple(inputs.skipped),
            unreadable=tuple(inputs.unreadable),
            other_kinds=dict(inputs.other_kinds),
            outages=tuple(self._outages()),
            values=(plan.sides.old.values, plan.sides.new.values) if plan.sides else (),
        )

    def logs(self) -> dict[str, str]:
        return {f"{run.provider}-operator-{hop.release}": hop.log for run, hops in self.runs for hop in hops if hop.log}

    def _result(self, manifest: Manifest, predictors: Sequence[Predictor | None], with_hash_inputs: bool) -> Result:
        upgrades = [
            upgrade
            for (run, hops), predictor in zip(self.runs, predictors, strict=True)
            for upgrade in self._upgrades(manifest, run, hops, predictor.about(manifest) if predictor else None)
        ]
        shown, *others = (run.provider for run, _ in self.runs)
        hashes = stored_hash_row(self.snapshots[manifest.key, shown], with_hash_inputs) if self.plan.sides else {}
        notes = []
        for provider in others:
            theirs = [
                cell.value or "none" for cell in stored_hash_row(self.snapshots[manifest.key, provider], False).values()
            ]
            if theirs != [cell.value or "none" for cell in hashes.values()]:
                notes.append(f"The hashes shown are those under {shown}. Under {provider}: {', '.join(theirs)}.")
        return Result(manifest, hashes, tuple(upgrades), tuple(notes))

    def _upgrades(
        self, manifest: Manifest, run: Run, hops: Sequence[Hop], prediction: Prediction | None
    ) -> Iterator[Upgrade]:
        key, hops, operators = manifest.key, hops[self.plan.before_old :], run.subject.operators[self.plan.before_old :]
        snapshots = [hop.snapshots[key] for hop in hops]
        if prediction:
            snapshots = [prediction.with_orphans(position, snapshot) for position, snapshot in enumerate(snapshots)]
        self.snapshots[key, run.provider] = snapshots
        for position, (old, new) in enumerate(pairwise(hops), 1):
            before, after = snapshots[position - 1 : position + 1]
            comparison, seen = compare(before, after), workloads(key, old, new)
            findings = [
                *comparison.findings,
                *changes_to_resource(key, old, new),
                *passing_changes(seen, before, after),
            ]
            findings += denials(old.denied.get(key, {}), new.denied.get(key, {}))
            simulated = any(operator.simulated for operator in operators[position - 1 : position + 1])
            if position == 1:
                findings += doubts_about_export(manifest, before) if self.plan.sides else ()
            if prediction:
                findings = prediction.enrich(position, findings, before, after, simulated)
            elif simulated:
                findings.append(rules.NOT_CHECKED.finding("The rules stood in for an operator.", remedy=_REAL_OPERATOR))
            cost = total_cost(comparison, before, (finding.rule for finding in findings))
            yield Upgrade(old.release, new.release, run.provider, tuple(findings), cost, workloads=seen)
        yield from prediction.jumps if prediction else ()

    def _outages(self) -> Iterator[Outage]:
        run, hops = self.runs[0]
        for position in range(self.plan.before_old + 1, len(hops)):
            if seen := hops[position].outage:
                names, during = (
                    (hops[position - 1].release, hops[position].release),
                    run.subject.operators[position].restart,
                )
                yield Outage(*names, during, round(seen.seconds, 1), seen.refused, seen.sent, seen.error)

    def _assumptions(self) -> Iterator[str]:
        manifests = self.inputs.manifests
        if sides := self.plan.sides:
            yield from self.inputs.installed.assumptions if self.inputs.installed else ()
            yield from about_inputs(manifests, sides)
            if not all(is_exported(manifest.body) for manifest in manifests):
                hint = "" if self.plan.before_old else " If they are older, set --origin."
                yield f"The manifests were first applied under {self.runs[0][1][0].release}.{hint}"
            if any(is_exported(manifest.body) and manifest.owned is None for manifest in manifests):
                yield "Exported DGDs came without their objects, so the old operator rendered those afresh."
            yield "Empty stand-ins took the place of volume claims, device classes, topologies and pull secrets."
            yield "Neither Grove's nor LeaderWorkerSet's controller or webhook was started."
            if not self.runs[0][0].scenario:
                yield "The rules do not know these builds, so no cause is named and Grove's upgrade is not judged."
                if len(self.runs[0][1]) - self.plan.before_old > 2:
                    yield "No minor release is skipped. --direct tries the jump."
        yield from (note for _, hops in self.runs for hop in hops for note in hop.notes)


_JUMP_PREDICTED = 'The jump marked "directly" was not run: it is the rules\' prediction. --direct runs it.'
_REAL_OPERATOR = "Name a mirror with --from-image and --to-image, give a manager that you built, or use --kind."


def _evidence(name: str) -> str:
    return catalog().release(name).evidence.value
