"""What only a handoff can see: the resource's identity, generations, ReplicaSets and stored hashes."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import orjson

from dgdaudit.audit import rules
from dgdaudit.audit.compare import compare
from dgdaudit.audit.diff import differences
from dgdaudit.audit.results import ABSENT, Difference, Finding, HashCell, Verdict, Workload
from dgdaudit.catalog.releases import catalog
from dgdaudit.live.capture import WORKLOAD_KINDS
from dgdaudit.live.driver import Hop
from dgdaudit.model.inputs import Manifest
from dgdaudit.model.objects import Json, is_rolling, reference_to
from dgdaudit.model.snapshot import Snapshot
from dgdaudit.rules.hashing import NoHash, hashes_as_given, stored_hashes


def doubts_about_export(manifest: Manifest, first: Snapshot) -> Iterator[Finding]:
    """Reasons to think that the handoff did not start from what the user's cluster holds."""
    yield from map(rules.NOT_CHECKED.finding, manifest.doubts)
    if manifest.rolling or is_rolling(manifest.body):
        yield rules.MID_ROLLOUT.finding()
        return
    given, stored = stored_hashes(manifest.body), _hashes(first)
    if any(given[algorithm] != stored[algorithm] for algorithm in given.keys() & stored.keys()):
        yield rules.NOT_CHECKED.finding(
            f"The old operator replaces the exported worker hash, so {first.release} is not what its cluster runs, or "
            "it was edited since."
        )
    elif manifest.owned is not None and first.dgd:
        exported = Snapshot(first.release, manifest.body, manifest.owned)
        for finding in compare(exported, first).findings:
            if finding.verdict is Verdict.ROLLS and finding.rule != rules.WORKLOAD_RECREATED.id:
                message = (
                    "Here the old operator already changes the exported objects, so its settings are not the cluster's."
                )
                yield rules.NOT_CHECKED.finding(message, object=finding.object, path=finding.path)
                return


def changes_to_resource(key: str, before: Hop, after: Hop) -> Iterator[Finding]:
    old, new = before.snapshots[key].dgd, after.snapshots[key].dgd
    if not old or not new:
        return
    if old["metadata"]["uid"] != new["metadata"]["uid"]:
        yield rules.SPEC_CHANGED.finding("It was deleted and created again.")
    # With no new generation nothing was written, and a difference is only in how the new release converts it.
    if key not in after.specs or old["metadata"]["generation"] == new["metadata"]["generation"]:
        return
    for difference in differences(old.get("spec", {}), after.specs[key], "spec"):
        if difference.old is ABSENT or (difference.new is ABSENT and difference.old in ({}, [], "", False, None)):
            yield rules.SPEC_CHANGED.finding(
                "The new release adds a field to its spec, or drops an empty one.", difference, verdict=Verdict.SAFE
            )
        else:
            yield rules.SPEC_CHANGED.finding("The new release rewrote its spec.", difference)


def workloads(key: str, before: Hop, after: Hop) -> tuple[Workload, ...]:
    if not before.snapshots[key].dgd or not after.snapshots[key].dgd:
        return ()
    old, new = (_workloads_of(hop.snapshots[key]) for hop in (before, after))

    def seen(reference: str) -> Workload:
        generations = (
            side[reference]["metadata"].get("generation") if reference in side else None for side in (old, new)
        )
        had, has = (hop.replica_sets.get(key, {}).get(reference, frozenset()) for hop in (before, after))
        # A Deployment's first ReplicaSet shows no roll, however late it came.
        added = has - had if had or reference not in old else ()
        return Workload(reference, next(generations), next(generations), tuple(sorted(added)))

    return tuple(map(seen, sorted(old.keys() | new.keys())))


def passing_changes(seen: Sequence[Workload], before: Snapshot, after: Snapshot) -> Iterator[Finding]:
    """A template that is changed and changed back restarts pods, and leaves the two snapshots equal."""
    old, new = _workloads_of(before), _workloads_of(after)
    for workload in seen:
        if not workload.generation_before or not workload.generation_after:
            continue
        # A Deployment's generation also counts its annotations, so only a ReplicaSet shows that it rolled.
        counted = (
            not workload.object.startswith("Deployment/") and workload.generation_after > workload.generation_before + 1
        )
        if (counted or workload.new_replica_sets) and old[workload.object]["spec"] == new[workload.object]["spec"]:
            generations = Difference("metadata.generation", workload.generation_before, workload.generation_after)
            message = "The new operator changed it and then changed it back, so its pods may restart."
            yield rules.NOT_CHECKED.finding(message, generations, object=workload.object)


def stored_hash_row(snapshots: Sequence[Snapshot], with_inputs: bool) -> dict[str, HashCell]:
    cells: dict[str, HashCell] = {}
    for previous, snapshot in zip((None, *snapshots), snapshots, strict=False):
        hashes, earlier = _hashes(snapshot), _hashes(previous)
        if not hashes:
            why = snapshot.refused or snapshot.unsupported or snapshot.failed or "the operator stored none"
            cells[snapshot.release] = HashCell(None, missing=why.partition("\n")[0])
            continue
        shown, common = max(hashes), max(hashes.keys() & earlier.keys(), default=None)
        changed = common is not None and hashes[common] != earlier[common]
        inputs = [_hash_input(side, common) for side in (previous, snapshot) if side and common and changed]
        found = differences(*(orjson.loads(text) for text in inputs if text)) if inputs and all(inputs) else ()
        hashed = _hash_input(snapshot, shown) if with_inputs else None
        cells[snapshot.release] = HashCell(
            hashes[shown], shown, changed=changed, differences=tuple(found), hashed=hashed
        )
    return cells


def _hashes(snapshot: Snapshot | None) -> dict[str, str]:
    return stored_hashes(snapshot.dgd) if snapshot and snapshot.dgd else {}


def _hash_input(snapshot: Snapshot, algorithm: str) -> str | None:
    """An operator does not reveal it, so it is the rules' own, and counts only if it gives the stored hash."""
    if (release := catalog().find(snapshot.release)) and snapshot.dgd:
        with suppress(NoHash):
            computed = hashes_as_given(snapshot.dgd, release, [algorithm]).get(algorithm)
            if computed and computed.value == _hashes(snapshot)[algorithm]:
                return computed.hashed.decode()
    return None


def _workloads_of(snapshot: Snapshot) -> dict[str, Json]:
    return {reference_to(obj): obj for obj in (*snapshot.objects, *snapshot.orphans) if obj["kind"] in WORKLOAD_KINDS}
