"""Puts an exported resource back with the objects that it owned, since an operator renders by what it finds."""

from collections.abc import Sequence

from dgdaudit.live.kube import Kube, tolerating
from dgdaudit.live.submitting import as_manifest
from dgdaudit.model.objects import Json, dig, reference_to, without


def restore(kube: Kube, resource: Json, owned: Sequence[Json]) -> Json:
    """What is owned goes in before its owner, which must find it there. No garbage collector may be running."""
    owners = {f"{owner['kind']}/{owner['name']}" for obj in owned for owner in _owners(obj)}
    created = []
    for obj in sorted(owned, key=lambda obj: reference_to(obj) in owners):
        manifest = without_addresses(as_manifest(obj))
        with tolerating(409):  # Two resources can share an object.
            created.append(
                kube.create({**manifest, "metadata": {**manifest["metadata"], "ownerReferences": _owners(obj)}})
            )
    stored = kube.create(resource)
    uids = {reference_to(obj): obj["metadata"]["uid"] for obj in (stored, *created)}
    for obj in created:
        kube.patch(kube.path(obj), {"metadata": {"ownerReferences": owner_references(obj, stored, uids)}})
    return stored


def owner_references(obj: Json, resource: Json, uids: dict[str, str]) -> list[Json]:
    """The object's owners as they are known on this server. One with none that is known belongs to the resource."""
    named = ((owner, uids.get(f"{owner['kind']}/{owner['name']}")) for owner in _owners(obj))
    identity = {"apiVersion": resource["apiVersion"], "kind": resource["kind"], "name": resource["metadata"]["name"]}
    fallback = {**identity, "uid": resource["metadata"]["uid"], "controller": True}
    return [{**owner, "uid": uid} for owner, uid in named if uid] or [fallback]


def without_addresses(obj: Json) -> Json:
    """A Service's addresses belong to the cluster that gave them out."""
    if obj["kind"] != "Service" or dig(obj, "spec", "clusterIP") == "None":
        return obj
    dropped = ("clusterIP", "clusterIPs", "ipFamilies", "ipFamilyPolicy")
    return {**obj, "spec": without(obj["spec"], *dropped)}


def _owners(obj: Json) -> list[Json]:
    return [{"uid": "unknown", **owner} for owner in obj["metadata"].get("ownerReferences") or []]
