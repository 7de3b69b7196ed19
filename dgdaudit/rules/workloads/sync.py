"""How the operator writes an object: it creates it, leaves it alone, or replaces its spec and nothing else."""

from collections.abc import Mapping

from dgdaudit.model.objects import Json, annotations_of, reference_to
from dgdaudit.model.release import Release
from dgdaudit.rules.workloads.server.kinds import check, stored_spec
from dgdaudit.rules.workloads.spec_hash import same_but_for_order, spec_hash

Existing = Mapping[str, Json]
"""What is stored now, by `Kind/name`."""

APPLIED_HASH = "nvidia.com/last-applied-hash"
APPLIED_GENERATION = "nvidia.com/last-applied-generation"

_ALLOCATED = ("clusterIP", "clusterIPs", "ipFamilies", "ipFamilyPolicy")
_GROVE_DEFAULT_STRATEGY = {"type": "RollingRecreate"}


def whole(api_version: str, kind: str, name: str, owner: Json, spec: Json, **metadata: dict[str, str] | None) -> Json:
    controller = {"apiVersion": owner["apiVersion"], "kind": owner["kind"], "controller": True}
    controller |= {key: owner["metadata"][key] for key in ("name", "uid") if key in owner["metadata"]}
    controller["blockOwnerDeletion"] = True
    identity = {"name": name, "namespace": owner["metadata"]["namespace"], "ownerReferences": [controller]}
    identity.update((key, value) for key, value in metadata.items() if value)
    return {"apiVersion": api_version, "kind": kind, "metadata": identity, "spec": spec}


def synced(desired: Json, existing: Existing, release: Release) -> Json:
    """What is stored afterwards: the very same object where the operator writes nothing."""
    current = existing.get(reference_to(desired))
    if current is None:
        spec, fits_schema = stored_spec(desired, release)
        created = {**desired, "spec": spec}
        check(created, None, release, fits_schema=fits_schema)
        return created
    if current["spec"] == desired["spec"]:
        return current
    metadata, annotations = current["metadata"], annotations_of(current)
    applied = spec_hash(desired["spec"]) if APPLIED_HASH in annotations else None
    if applied and applied == annotations[APPLIED_HASH] and not _edited_by_hand(current):
        return current
    spec, fits_schema = stored_spec(desired, release)
    spec = _with_what_the_cluster_adds(spec, current)
    # What the rules stored bears no hash. Comparing the specs gives the same answer, at a fraction of the cost.
    if spec == current["spec"] or (not applied and same_but_for_order(current["spec"], spec)):
        return current
    if applied:
        generation = metadata.get("generation", 0) + 1
        annotations = {**annotations, APPLIED_HASH: applied, APPLIED_GENERATION: str(generation)}
        metadata = {**metadata, "annotations": annotations, **({"generation": generation} if generation > 1 else {})}
    updated = {**current, "apiVersion": desired["apiVersion"], "metadata": metadata, "spec": spec}
    check(updated, current, release, fits_schema=fits_schema)
    return updated


def _edited_by_hand(obj: Json) -> bool:
    applied = annotations_of(obj).get(APPLIED_GENERATION, "")
    return not applied.isdecimal() or obj["metadata"].get("generation", 0) > int(applied)


def _with_what_the_cluster_adds(spec: Json, current: Json) -> Json:
    """What the API server allocated, and what a webhook or CRD that the rules do not run will default once more."""
    old = current["spec"]
    match current["kind"]:
        case "Service":
            return _keeping(spec, old, *_ALLOCATED)
        case "LeaderWorkerSet":
            return _keeping(spec, old, "rolloutStrategy", "networkConfig")
        case "InferencePool":
            picker = _keeping(spec["endpointPickerRef"], old["endpointPickerRef"], "group", "failureMode")
            return {**spec, "endpointPickerRef": picker}
        case "Deployment":  # API servers before 1.34 print a null timestamp here
            metadata = _keeping(spec["template"]["metadata"], old["template"]["metadata"], "creationTimestamp")
            return {**spec, "template": {**spec["template"], "metadata": metadata}}
    if "uid" in current["metadata"] and old.get("updateStrategy") == _GROVE_DEFAULT_STRATEGY:
        return _keeping(spec, old, "updateStrategy")
    return spec


def _keeping(new: Json, old: Json, *keys: str) -> Json:
    return {**{key: old[key] for key in keys if key in old}, **new}
