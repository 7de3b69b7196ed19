"""Changes that are known but cannot be rendered, each with the trait of the DGDs that it could touch."""

from collections.abc import Callable
from typing import NamedTuple

from dgdaudit.model.inputs import Provider
from dgdaudit.model.objects import ORIGIN_ANNOTATION, Json, annotations_of, dig
from dgdaudit.model.snapshot import Snapshot
from dgdaudit.rules.components import components_of, feature_of, is_worker, node_count, type_of
from dgdaudit.rules.conversion import service_outlines
from dgdaudit.rules.operator import Operator
from dgdaudit.rules.outcomes import ReconcileFailed
from dgdaudit.rules.pods import backend_of
from dgdaudit.rules.versions import origin_at_least


class _Running(NamedTuple):
    """A DGD under the operator that is about to be replaced."""

    dgd: Json
    objects: tuple[Json, ...]
    components: list[Json]
    operator: Operator


def unmodelled(before: Snapshot, old: Operator, new: Operator) -> list[str]:
    """The names of those that only one of the two releases has, and that could touch this DGD."""
    if before.dgd is None:
        return []
    running = _Running(before.dgd, before.objects, list(components_of(before.dgd).values()), old)
    return [
        change
        for change, could_touch in _GAPS.items()
        if could_touch(running) and old.release.has(change) != new.release.has(change)
    ]


def _has_gang_at_zero(running: _Running) -> bool:
    return any(
        part.get("replicas") == 0 and is_worker(part) and (node_count(part) > 1 or _is_disaggregated(part))
        for part in running.components
    ) and any(obj["kind"] == "PodCliqueSet" for obj in running.objects)


def _is_disaggregated(part: Json) -> bool:
    return part.get("subComponentType", type_of(part)) in ("prefill", "decode")


def _fails_over_within_a_pod(running: _Running) -> bool:
    features = (feature_of(part, "failover") for part in running.components)
    return any(failover is not None and failover.get("mode", "").lower() != "interpod" for failover in features)


def _overrides_origin(running: _Running) -> bool:
    dgd, annotations = running.dgd, annotations_of(running.dgd)
    places = [dgd["spec"]]
    for part in running.components:
        places += part, part.get("extraPodMetadata"), dig(part, "podTemplate", "metadata")
    # A v1beta1 DGD keeps its services' own annotations as text within one of its own.
    if any(ORIGIN_ANNOTATION in text for text in annotations.values()):
        places += service_outlines(dgd, running.operator.release).values()
    origins = {dig(place, "annotations", ORIGIN_ANNOTATION) for place in places}
    return bool(origins - {None, annotations.get(ORIGIN_ANNOTATION)})


def _launches_over_ssh(running: _Running) -> bool:
    declared = running.dgd["spec"].get("backendFramework", "")
    try:
        return any(node_count(it) > 1 and backend_of(it, declared) == "trtllm" for it in running.components)
    except ReconcileFailed:
        return False


def _lacks_an_orchestrator(running: _Running) -> bool:
    return running.operator.provider is Provider.DEPLOYMENT and any(node_count(it) > 1 for it in running.components)


def _orders_references(running: _Running) -> bool:
    if not origin_at_least(annotations_of(running.dgd), "1.8.0"):
        return False
    pods = [dig(part, "podTemplate", "spec") or {} for part in running.components]
    containers = [
        container for pod in pods for key in ("containers", "initContainers") for container in pod.get(key) or ()
    ]
    variables = (variable for owner in (running.dgd["spec"], *containers) for variable in owner.get("env", ()))
    return any("$(" in variable.get("value", "") for variable in variables)


_GAPS: dict[str, Callable[[_Running], bool]] = {
    "grove-pod-gangs-migrated": _has_gang_at_zero,
    "failover-reworked-for-snapshots": _fails_over_within_a_pod,
    "origin-pinned-in-components": _overrides_origin,
    "ssh-secret-per-graph": _launches_over_ssh,
    "lws-detected-without-volcano": _lacks_an_orchestrator,
    "env-ordered-by-reference": _orders_references,
}
