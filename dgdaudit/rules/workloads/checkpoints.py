"""Checkpoints, as far as they can be told without the state of the checkpoint itself."""

import hashlib

from dgdaudit.catalog.layouts import layout_of
from dgdaudit.model.objects import Json, dig
from dgdaudit.model.release import Release
from dgdaudit.rules.operator import Operator
from dgdaudit.rules.outcomes import ReconcileFailed, Unsupported
from dgdaudit.rules.pods.backends import NO_ENGINE, backend_of
from dgdaudit.rules.wire import encode
from dgdaudit.rules.workloads.metadata import Strings

_SNAPSHOT = "nvidia.com/snapshot-"
_CANDIDATE = "nvidia.com/dynamo-checkpoint-"
# The change from which each key is the operator's own, so that it removes a user's.
_RESERVED = {
    f"{prefix}{key}": change
    for change, prefix, keys in (
        ("snapshot-metadata-reserved", _SNAPSHOT, "is-checkpoint-source is-restore-target checkpoint-id"),
        ("snapshot-metadata-reserved", _SNAPSHOT, "artifact-version checkpoint-status"),
        ("snapshot-metadata-reserved", _SNAPSHOT, "restore-status restore-container-id"),
        ("snapshot-storage-annotations-reserved", _SNAPSHOT, "target-containers storage-type storage-base-path"),
        ("restore-candidate-annotations-reserved", _CANDIDATE, "restore-candidate name startup-policy"),
    )
    for key in keys.split()
}
_PER_CONTAINER = (f"{_SNAPSHOT}restore-status.", f"{_SNAPSHOT}restore-container-id.")


def check_checkpoint(name: str, component: Json, declared_backend: str, operator: Operator) -> None:
    release = operator.release
    checkpoint = _checkpoint_of(component, release)
    if checkpoint is None:
        return
    enabled = operator.settings.get("checkpoint.enabled")
    if not enabled and release.has("checkpoint-needs-operator-setting"):
        raise ReconcileFailed(f"component {name}: checkpoint functionality is disabled in the operator configuration")
    if enabled or checkpoint.get("checkpointRef"):
        raise Unsupported(
            f"the pods of {name} depend on whether its checkpoint is ready, which the rules cannot see. "
            "Run `dgdaudit handoff` with the real operator"
        )
    if "identity" not in checkpoint and not release.has("checkpoint-identity-optional"):
        raise ReconcileFailed(f"component {name}: checkpoint enabled but no checkpointRef or identity provided")
    if "identity" not in checkpoint and backend_of(component, declared_backend) == NO_ENGINE:
        raise ReconcileFailed(f"component {name}: its checkpoint needs a backend, and it runs no known engine")


def awaits_checkpoint(component: Json) -> bool:
    """Such a component has no pods until its checkpoint is ready, and with the feature off none ever is."""
    checkpoint = dig(component, "experimental", "checkpoint") or {}
    return bool(checkpoint.get("enabled")) and checkpoint.get("startupPolicy") == "WaitForCheckpoint"


def replicas_of(component: Json) -> Json:
    """The `replicas` field of its Deployment, LeaderWorkerSet or scaling group, if that has one."""
    if awaits_checkpoint(component):
        return {"replicas": 0}
    return {"replicas": component["replicas"]} if "replicas" in component else {}


def identity_labels(component: Json, release: Release) -> Strings:
    """Operator 1.0 labels a clique with the identity of its checkpoint, ready or not."""
    identity = dig(_checkpoint_of(component, release), "identity")
    if identity is None or release.has("checkpoint-hash-label-dropped"):
        return {}
    fields = {
        "dynamoVersion": identity.get("dynamoVersion"),
        "tensorParallelSize": identity.get("tensorParallelSize", 1),
        "pipelineParallelSize": identity.get("pipelineParallelSize", 1),
        **{key: identity.get(key) for key in ("dtype", "maxModelLen", "extraParameters")},
    }
    hashed = {"model": identity["model"], "backendFramework": identity["backendFramework"]}
    hashed |= {key: value for key, value in fields.items() if value}
    return {f"{_SNAPSHOT}checkpoint-hash": hashlib.sha256(encode(hashed)).hexdigest()[:16]}


def without_reserved(metadata: Strings, release: Release) -> Strings:
    keys = "".join(metadata)
    if _SNAPSHOT not in keys and _CANDIDATE not in keys:
        return metadata
    return {key: value for key, value in metadata.items() if not _is_reserved(key, release)}


def _is_reserved(key: str, release: Release) -> bool:
    change = "snapshot-storage-annotations-reserved" if key.startswith(_PER_CONTAINER) else _RESERVED.get(key)
    return change is not None and release.has(change)


def _checkpoint_of(component: Json, release: Release) -> Json | None:
    """Where the API has no `enabled` field, the block's presence is the switch."""
    checkpoint: Json | None = dig(component, "experimental", "checkpoint")
    if checkpoint is not None and not layout_of(release).has_field("v1beta1.ComponentCheckpointConfig", "enabled"):
        return checkpoint
    checkpoint = checkpoint or component.get("checkpoint")
    return checkpoint if checkpoint and checkpoint.get("enabled") else None
