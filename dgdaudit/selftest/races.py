"""Differences that come of a race within the real operator, so that either result agrees with the rules."""

from collections.abc import Sequence

from dgdaudit.audit.results import ABSENT, Difference
from dgdaudit.model.objects import DCD_KIND, reference_to
from dgdaudit.model.release import Release
from dgdaudit.model.snapshot import Snapshot
from dgdaudit.rules.inventory import owner_of
from dgdaudit.selftest.conditions import Case


def is_race(difference: Difference, case: Case, releases: Sequence[Release], real: Sequence[Snapshot]) -> bool:
    """`releases` and `real` end with the step at which the difference shows."""
    taken_over = len(real) > 1
    if difference.reordered:
        # A change of order alone is never written. But it goes along with the write that drops or restores a secret.
        return taken_over and bool(case.pull_secrets) and any(map(_may_start_cold, releases))
    if difference.new is not ABSENT:
        return False
    if difference.path.endswith(tuple(f".imagePullSecrets[{secret.name}]" for secret in case.pull_secrets)):
        return _may_start_cold(releases[-1])
    return taken_over and _went_with_its_owner(difference.path, *real[-2:])


def _may_start_cold(release: Release) -> bool:
    return not release.has("pull-secrets-indexed-at-start")


def _went_with_its_owner(path: str, before: Snapshot, real: Snapshot) -> bool:
    """A model's Service goes with the workers that first made it, and is back after the new ones' next reconcile."""
    remaining = set(map(reference_to, real.objects))
    return path.startswith("objects[Service/dynamo-model-") and any(
        path == f"objects[{reference_to(obj)}]" and owner.startswith(DCD_KIND) and owner not in remaining
        for obj in before.objects
        if (owner := owner_of(obj))
    )
