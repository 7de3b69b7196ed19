"""The stored form of a bundle, described in docs/formats.md. Under one version it only ever gains files and fields."""

from collections.abc import Callable
from typing import Final

from dgdaudit.model.objects import Json
from dgdaudit.model.snapshot import Snapshot

FORMAT: Final = "dgdaudit-bundle"
FORMAT_VERSION: Final = 1
INDEX: Final = "bundle.json"
REPORT: Final = "report.json"
INPUTS: Final = "inputs"

_REASONS = ("refused", "failed", "unsupported")


def stored_snapshot(
    snapshot: Snapshot, publish_object: Callable[[Json], Json], publish_text: Callable[[str], str]
) -> Json:
    return {
        "release": snapshot.release,
        "dgd": snapshot.dgd and publish_object(snapshot.dgd),
        "objects": list(map(publish_object, snapshot.objects)),
        "orphans": list(map(publish_object, snapshot.orphans)),
        **{reason: publish_text(why) for reason in _REASONS if (why := getattr(snapshot, reason)) is not None},
    }


def snapshot_from(stored: Json) -> Snapshot:
    reasons = {reason: stored.get(reason) for reason in _REASONS}
    return Snapshot(
        stored["release"], stored["dgd"], tuple(stored["objects"]), orphans=tuple(stored["orphans"]), **reasons
    )
