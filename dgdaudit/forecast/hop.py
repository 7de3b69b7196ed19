"""One release takes one DGD over from another, by the rules."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from dgdaudit.audit import rules
from dgdaudit.audit.compare import alike, compare, denials, total_cost
from dgdaudit.audit.results import Cost, Difference, Finding
from dgdaudit.catalog.layouts import layout_of
from dgdaudit.catalog.releases import catalog
from dgdaudit.forecast.attempts import ATTEMPTS, denied, untried
from dgdaudit.forecast.attribution import attributed, blamed, suspects
from dgdaudit.forecast.grove_upgrade import grove_restarts
from dgdaudit.forecast.scenario import Route
from dgdaudit.model.objects import DGD_KIND, Json, reference_to
from dgdaudit.model.release import Change, Release
from dgdaudit.model.snapshot import Snapshot
from dgdaudit.model.words import capitalized
from dgdaudit.rules.components import components_of
from dgdaudit.rules.engine import create, take_over
from dgdaudit.rules.gaps import unmodelled
from dgdaudit.rules.immutable import frozen_fields
from dgdaudit.rules.operator import Operator
from dgdaudit.rules.outcomes import Unsupported
from dgdaudit.rules.policy import runtime_outside_window
from dgdaudit.rules.versions import runtime_version


@dataclass(frozen=True, slots=True)
class Hop:
    before: Snapshot
    after: Snapshot
    findings: tuple[Finding, ...]
    cost: Cost


def travel(manifest: Json, start: Snapshot, route: Route, *, explain: bool = True) -> list[Hop]:
    """Every hop of the route, each on what the one before left. `explain` adds the changes behind each finding."""
    hops, before = [], start
    for position in range(1, len(route.operators)):
        hops.append(hop := _hop(manifest, before, route, position, explain))
        # What no release so far admits may yet be created under this one.
        before = hop.after if before.dgd or before.unsupported else create(manifest, route.operators[position])
    return hops


def frozen(before: Snapshot, after: Snapshot, release: Release) -> Iterator[Finding]:
    """Neither engine runs Grove's or LeaderWorkerSet's webhook, so both need this."""
    stored = {reference_to(obj): obj for obj in before.objects}
    for obj in after.objects:
        old = stored.get(reference := reference_to(obj), obj)
        for field in () if old is obj else frozen_fields(old, obj, release):
            message = f"{capitalized(field.refuser)} refuses to update this field."
            yield rules.IMMUTABLE_FIELD.finding(message, Difference(field.path, field.old, field.new), object=reference)


def unsupported_runtimes(dgd: Json, release: Release) -> Iterator[Finding]:
    for name, component in components_of(dgd).items():
        runtime = runtime_version(component, release)
        if runtime and (why := runtime_outside_window(runtime, release)):
            yield rules.RUNTIME_UNSUPPORTED.finding(f"The {why}.", component=name)


def _hop(manifest: Json, before: Snapshot, route: Route, position: int, explain: bool) -> Hop:
    old, new = route.operators[position - 1 : position + 1]
    with new.release.noting() as asked:
        after = take_over(before, new)
    comparison = compare(before, after)
    if not before.dgd or not after.dgd or after.unsupported or (after.failed and not _serves(new.release, after.dgd)):
        return Hop(before, after, comparison.findings, comparison.cost)

    findings = _with_frozen(comparison.findings, before, after, new.release)
    if explain:
        findings = _with_causes(findings, before, after, route, position, asked)
    stored = before.dgd, after.dgd
    with new.release.noting() as asked:
        refusals = _refusals(manifest, *stored, old, new, untried(after))
    if explain:
        changes = suspects(old.release, new.release, asked) if refusals else []
        refusals = attributed(
            refusals, changes, lambda it: _refusals(manifest, *stored, old, route.toggled(position, it))
        )
    gaps = (_gap(catalog().changes[change]) for change in unmodelled(before, old, new))
    races = _cold_start(before, after, new) if route.sides.pull_secrets_known else ()
    runtimes = unsupported_runtimes(after.dgd, new.release)
    restarts = grove_restarts(before, old.release, new.release, route.sides.new.values)
    cost = total_cost(comparison, before, (it.rule for it in restarts))
    return Hop(before, after, (*findings, *restarts, *gaps, *races, *refusals, *runtimes), cost)


def _serves(release: Release, dgd: Json) -> bool:
    return dgd["apiVersion"].rpartition("/")[2] in layout_of(release).served(DGD_KIND)


def _with_frozen(findings: Sequence[Finding], before: Snapshot, after: Snapshot, release: Release) -> list[Finding]:
    """A difference that is known to be refused is no longer unclassified."""
    refused = list(frozen(before, after, release))
    known = {(rules.UNCLASSIFIED.id, finding.object, finding.path) for finding in refused}
    return [*refused, *(it for it in findings if (it.rule, it.object, it.path) not in known)]


def _cold_start(before: Snapshot, after: Snapshot, new: Operator) -> Iterator[Finding]:
    if new.pull_secrets and not new.release.has("pull-secrets-indexed-at-start"):
        without = take_over(before, replace(new, pull_secrets=()))
        if without.objects != after.objects:
            yield rules.PULL_SECRETS_DROPPED.finding()


def _gap(change: Change) -> Finding:
    return blamed(rules.UNMODELLED_CHANGE.finding(), change)


def _refusals(
    manifest: Json, before: Json, after: Json, old: Operator, new: Operator, attempts: Sequence[str] = ATTEMPTS
) -> list[Finding]:
    try:
        refused = denied(manifest, after, new, attempts)
        return denials(denied(manifest, before, old, refused.keys() - {"recreate"}), refused) if refused else []
    except Unsupported as reason:
        return [rules.NOT_CHECKED.finding(str(reason))]


def _with_causes(
    findings: Sequence[Finding], before: Snapshot, after: Snapshot, route: Route, position: int, asked: set[str]
) -> list[Finding]:
    # Most replays end as the takeover itself did, or as an earlier replay.
    outcomes = [(after, tuple(it for it in findings if it.rule != rules.IMMUTABLE_FIELD.id))]

    def replay(change: str) -> list[Finding] | None:
        operator = route.toggled(position, change)
        other = take_over(before, operator)
        if other.unsupported or (other.failed and not after.failed and not before.failed):
            return None
        compared = next((found for outcome, found in outcomes if alike(outcome, other)), None)
        if compared is None:
            outcomes.append((other, compared := compare(before, other).findings))
        return [*frozen(before, other, operator.release), *compared]

    old, new = route.operators[position - 1 : position + 1]
    return attributed(findings, suspects(old.release, new.release, asked) if findings else [], replay)
