"""Whether webhooks keep answering while their pods are replaced or drained. The new chart's strategy governs both."""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from dgdaudit.audit.chart import rules
from dgdaudit.audit.chart.sides import WORKLOADS, ChartSide, some
from dgdaudit.audit.results import Finding
from dgdaudit.model.names import WEBHOOK_KINDS
from dgdaudit.model.objects import Json, dig, reference_to
from dgdaudit.model.words import count

OUTAGE_REMEDY = (
    "Run two replicas with a rolling update and a disruption budget where the chart allows it; "
    "otherwise pause deployments and autoscalers for the upgrade."
)


def availability_findings(side: ChartSide) -> Iterator[Finding]:
    workloads = side.of_kind(*WORKLOADS)
    budgets = side.of_kind("PodDisruptionBudget")
    guarded: dict[int, list[str]] = defaultdict(list)
    for configuration in side.of_kind(*WEBHOOK_KINDS):
        closed = [hook for hook in configuration.get("webhooks") or [] if hook.get("failurePolicy") != "Ignore"]
        served = [(hook, _behind(hook, side, workloads)) for hook in closed]
        for hook, backends in served:
            for backend in backends:
                guarded[backend] += (
                    str(name) for rule in hook.get("rules") or [] for name in rule.get("resources") or []
                )
        if unserved := [str(hook.get("name")) for hook, backends in served if not backends]:
            message = f"No pod of the chart answers the fail-closed {some(unserved)}, so availability was not checked."
            yield rules.WEBHOOK_UNSERVED.finding(message, object=reference_to(configuration))
    for index, workload in enumerate(workloads):
        covering = [budget for budget in budgets if _covers(budget, workload, side)]
        if index in guarded:
            yield from _webhook_findings(workload, guarded[index], bool(covering))
        elif workload == side.deployment:
            yield from _conversion_findings(workload, side)
        if len(covering) > 1:
            message = (
                f"{some(map(reference_to, covering))} all select its pods. Kubernetes evicts no pod with two budgets."
            )
            yield rules.BUDGET_BLOCKS_DRAIN.finding(message, object=reference_to(workload), remedy="Keep one.")
    for budget in budgets:
        yield from _budget_findings(budget, [each for each in workloads if _covers(budget, each, side)], side)


def _behind(hook: Json, side: ChartSide, workloads: list[Json]) -> list[int]:
    target = dig(hook, "clientConfig", "service") or {}
    namespace = target.get("namespace") or side.namespace
    service = side.installed().get(("", "Service", namespace, target.get("name", "")))
    selector = dig(service, "spec", "selector")
    return [
        index
        for index, workload in enumerate(workloads)
        if selector and side.namespace_of(workload) == namespace and _selects({"matchLabels": selector}, workload)
    ]


def _gaps(workload: Json) -> list[str]:
    """Why there can be a moment with no pod."""
    if workload["kind"] == "DaemonSet":
        return []
    replicas = _replicas(workload)
    gaps = [] if replicas > 1 else ["one replica" if replicas else "no replica"]
    strategy = dig(workload, "spec", "strategy")
    unavailable = dig(strategy, "rollingUpdate", "maxUnavailable")
    if dig(strategy, "type") == "Recreate":
        gaps.append("the Recreate strategy")
    elif replicas > 1 and unavailable and math.floor(_scaled(unavailable, replicas)) >= replicas:
        gaps.append("a rolling update that may take every replica down")
    return gaps


def _webhook_findings(workload: Json, resources: list[str], has_budget: bool) -> Iterator[Finding]:
    reference = reference_to(workload)
    if gaps := _gaps(workload):
        when = "the upgrade restarts it" if len(gaps) > 1 or _replicas(workload) > 1 else "its pod is evicted or fails"
        message = (
            f"It serves fail-closed webhooks with {' and '.join(gaps)}. "
            f"Writes to {some(sorted(resources))} are refused when {when}, until a pod is ready again."
        )
        yield rules.WEBHOOK_OUTAGE.finding(message, object=reference, remedy=OUTAGE_REMEDY)
    if not has_budget:
        message = (
            "It serves fail-closed webhooks, and no PodDisruptionBudget keeps a node drain from taking all its pods."
        )
        yield rules.BUDGET_MISSING.finding(message, object=reference)


def _conversion_findings(operator: Json, side: ChartSide) -> Iterator[Finding]:
    converted = [
        crd["spec"]["names"]["kind"] for crd in side.crds if dig(crd, "spec", "conversion", "strategy") == "Webhook"
    ]
    if converted and (gaps := _gaps(operator)):
        message = (
            f"It converts {some(converted)} between API versions, with {' and '.join(gaps)}. Conversion has no failure "
            "policy: while it is down, requests for a version other than the stored one fail."
        )
        yield rules.CONVERSION_OUTAGE.finding(message, object=reference_to(operator), remedy=OUTAGE_REMEDY)


def _budget_findings(budget: Json, covered: list[Json], side: ChartSide) -> Iterator[Finding]:
    reference, spec = reference_to(budget), budget.get("spec") or {}
    selector = spec.get("selector")
    if not covered or not (dig(selector, "matchLabels") or dig(selector, "matchExpressions")):
        message = "It selects every pod of its namespace." if covered else "It selects no pod that the chart installs."
        hidden = [name for name, subchart in side.subcharts.items() if subchart.unrendered is not None]
        if hidden and not covered:
            message = (
                f"It selects no pod that the chart installs, unless one of {some(hidden)}, which was not rendered."
            )
        message += " It can hold up the eviction of pods that belong to something else."
        remedy = "Render it only together with its workload, and select that workload's labels."
        yield rules.BUDGET_SELECTS_OTHERS.finding(message, object=reference, new=selector, remedy=remedy)
    replicas = sum(_replicas(workload) for workload in covered if workload["kind"] != "DaemonSet")
    # Kubernetes rounds both kinds of percentage up.
    if spec.get("maxUnavailable") is not None:
        path, evictable = "maxUnavailable", math.ceil(_scaled(spec["maxUnavailable"], replicas))
    else:
        path, evictable = "minAvailable", replicas - math.ceil(_scaled(spec.get("minAvailable") or 0, replicas))
    if replicas and evictable <= 0:
        message = f"It allows no eviction among its {count(replicas, 'pod')}, so draining their node hangs."
        yield rules.BUDGET_BLOCKS_DRAIN.finding(message, object=reference, path=f"spec.{path}", new=spec[path])


def _replicas(workload: Json) -> int:
    replicas = dig(workload, "spec", "replicas")
    return replicas if isinstance(replicas, int) else 1


def _scaled(amount: Any, replicas: int) -> float:
    digits = str(amount).removesuffix("%")
    if not digits.isdecimal():
        return 0
    return int(digits) * replicas / 100 if str(amount).endswith("%") else int(digits)


def _covers(budget: Json, workload: Json, side: ChartSide) -> bool:
    selector = dig(budget, "spec", "selector")
    return (
        selector is not None
        and side.namespace_of(budget) == side.namespace_of(workload)
        and _selects(selector, workload)
    )


def _selects(selector: Json, workload: Json) -> bool:
    labels = dig(workload, "spec", "template", "metadata", "labels") or {}
    if any(labels.get(key) != value for key, value in (selector.get("matchLabels") or {}).items()):
        return False
    return all(_holds(term, labels) for term in selector.get("matchExpressions") or [])


def _holds(term: Json, labels: Json) -> bool:
    key, operator = term.get("key"), term.get("operator")
    found = (
        key in labels if operator in ("Exists", "DoesNotExist") else labels.get(str(key)) in (term.get("values") or [])
    )
    return found == (operator in ("In", "Exists"))
