"""Worker generations: which hash names the workers, and what the DGD's annotations say once a rollout has ended."""

from collections.abc import Callable
from typing import NamedTuple

from dgdaudit.model.objects import ALPHA, Json, is_rolling
from dgdaudit.model.release import Release
from dgdaudit.rules.hashing import stored_hashes, worker_hash
from dgdaudit.rules.reuse import reused
from dgdaudit.rules.storage import without_bookkeeping

# Stands in for the hash of workers that are older than hashing.
_LEGACY = "legacy"

_worker_hash = reused(worker_hash)


class Generation(NamedTuple):
    hashes: dict[str, str]
    """What the annotations come to hold, by algorithm."""
    suffix: str
    """The hash in the names and labels of the workers' component deployments."""
    replaces: bool
    """Whether it takes the place of the generation that the annotations named."""


def next_generation(dgd: Json, release: Release, *, managed: bool) -> Generation:
    """`managed`: the operator rolls the workers itself, as it does for single-node graphs without Grove."""
    current = stored_hashes(dgd)
    hashes: dict[str, str] = {}

    def computed(algorithm: str) -> str:
        if algorithm not in hashes:
            hashes[algorithm] = _worker_hash(without_bookkeeping(dgd), algorithm, release).value
        return hashes[algorithm]

    if dgd["apiVersion"] == ALPHA or not release.has("worker-hash-v2"):
        v1 = computed("v1")
        return Generation({**current, "v1": v1} if managed else current, v1, current.get("v1", v1) != v1)

    v2 = computed("v2")
    if "v1" in current:
        if _v1_stands(current, computed, dgd, release):
            if current.get("v2", v2) == v2:
                return Generation({"v1": current["v1"], "v2": v2}, current["v1"], replaces=False)
        elif not release.has("v2-hash-decides"):
            return Generation({"v1": computed("v1"), "v2": v2}, computed("v1"), replaces=True)
        return Generation({"v2": v2}, v2, replaces=True)
    if current or release.has("v2-hash-decides"):
        return Generation({"v2": v2}, v2, current.get("v2", v2) != v2)
    return Generation({"v1": computed("v1"), "v2": v2}, computed("v1"), replaces=False)


def _v1_stands(current: dict[str, str], computed: Callable[[str], str], dgd: Json, release: Release) -> bool:
    """Whether the release accepts that the v1 annotation names the workers that the DGD asks for."""
    if "v2" in current:
        return release.has("v2-hash-decides") or current["v1"] == computed("v1")
    if release.has("v1-hash-taken-on-trust"):
        return current["v1"] != _LEGACY and not is_rolling(dgd)
    return current["v1"] == computed("v1")
