"""What is stored before the first hop."""

from functools import cache
from typing import NamedTuple

from dgdaudit.audit.results import Finding
from dgdaudit.catalog.releases import catalog
from dgdaudit.forecast.reproduction import reproduced
from dgdaudit.forecast.scenario import Route, stops
from dgdaudit.model.inputs import Manifest
from dgdaudit.model.objects import Json, is_exported
from dgdaudit.model.release import Release
from dgdaudit.model.snapshot import Snapshot
from dgdaudit.rules.engine import adopt, create, take_over


class Start(NamedTuple):
    snapshot: Snapshot
    notes: tuple[str, ...] = ()
    findings: tuple[Finding, ...] = ()


def start_of(manifest: Manifest, route: Route) -> Start:
    first = route.operators[0]
    if manifest.owned is not None:
        snapshot, findings = reproduced(manifest.body, manifest.owned, first)
        return Start(snapshot, findings=findings)
    if is_exported(manifest.body):
        return Start(adopt(manifest.body, first))
    notes: tuple[str, ...] = ()
    if route.origin:
        carried = _carried(manifest.body, route.origin, route)
        if not carried.refused:
            return Start(carried)
        notes = (f"{route.origin.name} refuses it, so --origin is not applied to it.",)
    snapshot = create(manifest.body, first)
    if snapshot.refused:
        for earlier in _predecessors(first.release.name):
            carried = _carried(manifest.body, earlier, route)
            if carried.dgd:
                note = f"{first.release.name} refuses to create it, so it is taken to date from {earlier.name}."
                return Start(carried, (*notes, note))
    return Start(snapshot, notes)


def _carried(dgd: Json, origin: Release, route: Route) -> Snapshot:
    """Created under `origin`, and handed on until the route's first operator has it."""
    first = route.operators[0]
    snapshot = create(dgd, route.earlier(origin))
    for release in stops(origin, first.release)[1:-1]:
        snapshot = take_over(snapshot, route.earlier(release))
    return take_over(snapshot, first)


@cache
def _predecessors(name: str) -> list[Release]:
    """Newest first: the last release of each earlier minor, and this minor's earlier ones."""
    release = catalog().release(name)
    earlier = list(catalog().releases.values())[: catalog().position(release)]
    recorded = [it for it in earlier if it.evidence == "exact"]
    candidates = recorded if release.reference else [it for it in earlier if not it.reference]
    return list({it.minor: it for it in candidates}.values())[::-1]
