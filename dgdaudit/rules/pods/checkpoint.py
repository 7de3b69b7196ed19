"""Checkpoints. Whether one is ready is the cluster's state, so only pods that hardly depend on it are rendered."""

from dgdaudit.model.objects import Json
from dgdaudit.rules.outcomes import ReconcileFailed, Unsupported
from dgdaudit.rules.pods.draft import Draft


def check_checkpoint(draft: Draft, checkpoint: Json) -> None:
    release = draft.release
    if not draft.operator.settings.get("checkpoint.enabled"):
        if not release.has("checkpoint-storage-only-when-ready"):
            raise ReconcileFailed("the component asks for a checkpoint, but the operator has no checkpoint storage")
        return
    # These releases restore by editing each pod as it is admitted, and treat a ready checkpoint's template alike.
    immediate = checkpoint.get("startupPolicy", "Immediate") == "Immediate"
    if not (immediate and release.has("checkpoint-restored-at-pod-admission") and not release.has("snapshot-restore")):
        raise Unsupported(
            f"under operator {release.name} the pods of {draft.place.name} depend on whether its checkpoint is ready, "
            "which a manifest cannot tell. Try the upgrade on a cluster that holds the checkpoint"
        )
