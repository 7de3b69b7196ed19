"""Differences that come of a race within the real operator, so that either result agrees with the rules."""

from dgdaudit.audit.results import ABSENT, Difference
from dgdaudit.model.objects import DCD_KIND, reference_to
from dgdaudit.model.release import Release
from dgdaudit.model.snapshot import Snapshot
from dgdaudit.rules.inventory import owner_of
from dgdaudit.selftest.conditions import Case


def is_race(difference: Difference, case: Case, release: Release, before: Snapshot | None, real: Snapshot) -> bool:
    """`before` is what the real predecessor left."""
    return difference.new is ABSENT and (
        _is_unindexed_secret(difference.path, case, release)
        or (before is not None and _went_with_its_owner(difference.path, before, real))
    )


def _is_unindexed_secret(path: str, case: Case, release: Release) -> bool:
    discoverable = tuple(f".imagePullSecrets[{secret.name}]" for secret in case.pull_secrets)
    return path.endswith(discoverable) and not release.has("pull-secrets-indexed-at-start")


def _went_with_its_owner(path: str, before: Snapshot, real: Snapshot) -> bool:
    """A model's Service goes with the workers that first made it, and is back after the new ones' next reconcile."""
    remaining = set(map(reference_to, real.objects))
    return path.startswith("objects[Service/dynamo-model-") and any(
        path == f"objects[{reference_to(obj)}]" and owner.startswith(DCD_KIND) and owner not in remaining
        for obj in before.objects
        if (owner := owner_of(obj))
    )
