"""A pod being rendered.

`main` and `spec` are the draft's own dicts, so their keys may be set. Whatever they hold may be shared with the
input or with other pods, and is replaced instead of changed.
"""

from collections.abc import Sequence
from typing import TypeVar

from dgdaudit.model.names import DISCOVERY_BACKEND_ANNOTATION, PROBES
from dgdaudit.model.objects import Json
from dgdaudit.model.release import Release
from dgdaudit.rules.operator import Operator
from dgdaudit.rules.pods.component import Component, dynamo_namespace
from dgdaudit.rules.pods.placement import Placement
from dgdaudit.rules.versions import origin_at_least

T = TypeVar("T")


class Draft:
    __slots__ = ("component", "discovery", "dynamo_namespace", "main", "operator", "place", "release", "spec")

    main: Json
    spec: Json

    def __init__(self, component: Component, place: Placement, operator: Operator) -> None:
        self.component, self.place, self.operator, self.release = component, place, operator, operator.release
        self.dynamo_namespace = dynamo_namespace(component.spec, place.namespace, place.graph, self.release)
        chosen = component.annotations.get(DISCOVERY_BACKEND_ANNOTATION)
        self.discovery: str = operator.settings.get("discovery.backend", "kubernetes") if chosen is None else chosen

    def created_with(self, change: str, origin: str) -> bool:
        """For changes that the operator applies only to DGDs first admitted by `origin` or later."""
        return origin_at_least(self.component.annotations, origin) and self.release.has(change)


def choose(release: Release, change: str, *, before: T, after: T) -> T:
    """Consults the change only where it makes a difference."""
    return after if before != after and release.has(change) else before


def extend(owner: Json, key: str, *items: object) -> None:
    if items:
        owner[key] = [*owner.get(key, ()), *items]


def put(owner: Json, key: str, items: Sequence[object] | Json) -> None:
    """Sets a list or map, which Go leaves out when empty."""
    if items:
        owner[key] = items
    else:
        owner.pop(key, None)


def drop_probes(container: Json) -> None:
    for probe in PROBES:
        container.pop(probe, None)
