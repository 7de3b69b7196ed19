"""Differences that come of the real operator's timing, so that either result agrees with the rules."""

from collections.abc import Sequence

from dgdaudit.audit.results import ABSENT, Difference
from dgdaudit.model.objects import DCD_KIND, reference_to
from dgdaudit.model.release import Release
from dgdaudit.model.snapshot import Snapshot
from dgdaudit.selftest.conditions import Case


def is_race(difference: Difference, case: Case, releases: Sequence[Release], real: Sequence[Snapshot]) -> bool:
    """`releases` and `real` end with the step at which the difference shows."""
    if _comes_of_a_cold_start(difference, case, releases):
        return True
    return len(real) > 1 and (_went_with_its_owner(difference, *real[-2:]) or _awaits_grove(difference, *real[-2:]))


def _comes_of_a_cold_start(difference: Difference, case: Case, releases: Sequence[Release]) -> bool:
    cold = [not release.has("pull-secrets-indexed-at-start") for release in releases]
    if difference.reordered:
        # A change of order alone is never written. But it goes along with the write that drops or restores a secret.
        return len(releases) > 1 and bool(case.pull_secrets) and any(cold)
    discoverable = tuple(f".imagePullSecrets[{secret.name}]" for secret in case.pull_secrets)
    return difference.new is ABSENT and difference.path.endswith(discoverable) and cold[-1]


def _went_with_its_owner(difference: Difference, before: Snapshot, after: Snapshot) -> bool:
    """A model's Service goes with the workers that first made it, and is back after the new ones' next reconcile."""
    remaining = set(map(reference_to, after.objects))
    gone = (obj for obj in before.objects if obj["kind"] == DCD_KIND and reference_to(obj) not in remaining)
    is_missing = difference.new is ABSENT and difference.path.startswith("objects[Service/dynamo-model-")
    return is_missing and difference.path.endswith("]") and any("modelRef" in dcd["spec"] for dcd in gone)


def _awaits_grove(difference: Difference, before: Snapshot, after: Snapshot) -> bool:
    """A write can reorder a DGD's mounts. After a first PodCliqueSet, only Grove would prompt another reconcile."""
    had_set, has_set = (any(obj["kind"] == "PodCliqueSet" for obj in side.objects) for side in (before, after))
    mounts_moved = difference.reordered and difference.path.endswith((".volumeMounts", ".volumes"))
    return (mounts_moved or difference.path.startswith("hash.")) and has_set and not had_set
