"""Admission, tried three ways: an update that changes nothing, a scale, and creating the manifest afresh."""

from collections.abc import Callable, Iterable

from dgdaudit.model.objects import ALPHA, OPERATORS_NOTES, Json, annotations_of, is_exported, without
from dgdaudit.model.snapshot import Snapshot
from dgdaudit.rules.admission import check_create, check_update
from dgdaudit.rules.components import components_of, is_worker
from dgdaudit.rules.engine import Settled
from dgdaudit.rules.operator import Operator
from dgdaudit.rules.outcomes import Refused

ATTEMPTS = ("update", "scale", "recreate")


def untried(after: Snapshot) -> tuple[str, ...]:
    """The operator's own write during a takeover is itself an update that leaves the spec alone."""
    accepted = isinstance(after, Settled) and after.accepted and not after.failed
    return tuple(attempt for attempt in ATTEMPTS if not (accepted and attempt == "update"))


def denied(manifest: Json, stored: Json, operator: Operator, attempts: Iterable[str] = ATTEMPTS) -> dict[str, str]:
    """Admission's message for each attempt that it refuses. Raises Unsupported."""
    writes: dict[str, Callable[[], None]] = {
        "update": lambda: check_update(stored, stored, operator),
        # As the operator, since a component with a scaling adapter refuses everyone else under every release.
        "scale": lambda: check_update(stored, _scaled(stored), operator, by_operator=True),
        "recreate": lambda: check_create(as_authored(manifest), operator),
    }
    refusals = {}
    for attempt in attempts:
        try:
            writes[attempt]()
        except Refused as refusal:
            refusals[attempt] = str(refusal)
    return refusals


def _scaled(dgd: Json) -> Json:
    components = {
        name: {**component, "replicas": component.get("replicas", 1) + 1} if is_worker(component) else component
        for name, component in components_of(dgd).items()
    }
    scaled = {"services": components} if dgd["apiVersion"] == ALPHA else {"components": list(components.values())}
    return {**dgd, "spec": {**dgd["spec"], **scaled}} if components else dgd


def as_authored(dgd: Json) -> Json:
    if not is_exported(dgd):
        return dgd
    metadata = {key: dgd["metadata"][key] for key in ("name", "namespace", "labels") if key in dgd["metadata"]}
    annotations = without(annotations_of(dgd), *OPERATORS_NOTES)
    spec = without(dgd.get("spec") or {}, "restart")
    return {**dgd, "metadata": {**metadata, "annotations": annotations}, "spec": spec}
