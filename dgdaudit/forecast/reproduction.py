"""Before the rules may predict from a cluster's objects, they must arrive at those very objects themselves."""

from dgdaudit.audit import rules
from dgdaudit.audit.results import Difference, Finding
from dgdaudit.forecast.agreement import disagreements
from dgdaudit.model.objects import Json, annotations_of, without
from dgdaudit.model.snapshot import Snapshot
from dgdaudit.rules.engine import take_over
from dgdaudit.rules.operator import Operator
from dgdaudit.rules.workloads.sync import APPLIED_HASH

_SHOWN = 5


def reproduced(dgd: Json, owned: tuple[Json, ...], operator: Operator) -> tuple[Snapshot, tuple[Finding, ...]]:
    """The state to predict from, and a finding for each of the first places where it is not the real one."""
    name = operator.release.name
    real = Snapshot(name, dgd, owned)
    restarted = take_over(real, operator)
    if restarted.failed and not _reports_failure(dgd):
        message = f"By the rules, {name} cannot reconcile it, though its status reports no failure: {restarted.failed}"
        findings = [rules.NOT_REPRODUCED.finding(message)]
    else:
        found = [] if restarted.failed else disagreements(real, restarted)
        message = f"The rules for {name} give the first value, and the cluster holds the second."
        findings = [_finding(message, difference) for difference in found[:_SHOWN]]
    # Without the hashes that tell it to leave them alone, the operator writes each object afresh. That sheds the
    # defaults of webhooks that the rules do not run, which would read as changes in any object that is updated.
    rewritten = take_over(Snapshot(name, dgd, tuple(map(_unhashed, owned))), operator)
    return rewritten, tuple(findings)


def _reports_failure(dgd: Json) -> bool:
    return bool((dgd.get("status") or {}).get("state") == "failed")


def _finding(message: str, difference: Difference) -> Finding:
    reference, bracket, path = difference.path.removeprefix("objects[").partition("]")
    if not bracket:
        return rules.NOT_REPRODUCED.finding(message, difference)
    place = Difference(path.removeprefix(".") or "metadata.name", difference.old, difference.new)
    return rules.NOT_REPRODUCED.finding(message, place, object=reference)


def _unhashed(obj: Json) -> Json:
    annotations = without(annotations_of(obj), APPLIED_HASH)
    return {**obj, "metadata": {**obj["metadata"], "annotations": annotations}}
