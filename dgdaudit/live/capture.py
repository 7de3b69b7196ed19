"""Reads resources and, by owner reference, all that they own."""

import hmac
import secrets
from collections import defaultdict
from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from dgdaudit.live.kube import ApiError, Resource, tolerating
from dgdaudit.live.nodes import MARKED_KINDS, is_available
from dgdaudit.live.subject import Cluster
from dgdaudit.model.objects import Json, key_of, reference_to, without

# What these own is the work of their own controllers, not of the operator.
WORKLOAD_KINDS = frozenset(
    {"Deployment", "StatefulSet", "DaemonSet", "Job", "CronJob", "LeaderWorkerSet", "PodCliqueSet"}
)
_NEVER_OWNED = frozenset({"Event", "Endpoints", "EndpointSlice", "Lease", "ControllerRevision", "PodMetrics"})
_SALT = secrets.token_bytes()


@dataclass(frozen=True, slots=True)
class Stored:
    resource: Json
    objects: tuple[Json, ...]
    replica_sets: dict[str, frozenset[str]]
    """Their names, by `Deployment/name`."""
    unavailable: tuple[str, ...]

    def looks_like(self, other: "Stored") -> bool:
        """Statuses hold timestamps, which may move for ever."""
        same_resource = {**self.resource, "status": None} == {**other.resource, "status": None}
        return same_resource and (self.objects, self.replica_sets) == (other.objects, other.replica_sets)


def served(cluster: Cluster, group: str, kind: str) -> Resource:
    """In its newest version."""
    for resource in cluster.kube.resources():
        if (resource.group, resource.kind) == (group, kind):
            return resource
    raise ApiError(404, "NotFound", f"the operator's CRDs do not define {kind}.{group}")


def read_all(cluster: Cluster, resource: Resource, keys: Collection[str]) -> list[Json]:
    namespaces = [None] if cluster.private else sorted({key.partition("/")[0] for key in keys})
    with tolerating(404, 405):
        return [obj for namespace in namespaces for obj in cluster.kube.items(resource.path(namespace))]
    return []


def capture(cluster: Cluster, group: str, kind: str, keys: Collection[str]) -> dict[str, Stored]:
    newest: dict[tuple[str, str], Resource] = {}
    for resource in cluster.kube.resources():
        if resource.namespaced and "list" in resource.verbs and resource.kind not in _NEVER_OWNED:
            newest.setdefault((resource.group, resource.kind), resource)
    with ThreadPoolExecutor(4) as pool:
        found = dict(zip(newest, pool.map(lambda each: read_all(cluster, each, keys), newest.values()), strict=True))
    children: dict[str, list[Json]] = defaultdict(list)
    for obj in (obj for objects in found.values() for obj in objects):
        for owner in obj["metadata"].get("ownerReferences", []):
            children[owner["uid"]].append(obj)
    return {key_of(obj): _stored(obj, children) for obj in found.get((group, kind), []) if key_of(obj) in keys}


def _stored(resource: Json, children: dict[str, list[Json]]) -> Stored:
    owned = sorted(_descendants(resource, children, set()), key=reference_to)
    return Stored(
        resource=_scrubbed(resource),
        objects=tuple(_scrubbed(without(obj, "status")) for obj in owned),
        replica_sets={
            reference_to(obj): frozenset(child["metadata"]["name"] for child in children[obj["metadata"]["uid"]])
            for obj in owned
            if obj["kind"] == "Deployment"
        },
        unavailable=tuple(
            reference_to(obj)
            for obj in owned
            if (obj["apiVersion"].rpartition("/")[0], obj["kind"]) in MARKED_KINDS and not is_available(obj)
        ),
    )


def _descendants(owner: Json, children: dict[str, list[Json]], seen: set[str]) -> Iterator[Json]:
    for child in children[owner["metadata"]["uid"]]:
        if child["metadata"]["uid"] not in seen and not child["metadata"].get("deletionTimestamp"):
            seen.add(child["metadata"]["uid"])
            yield child
            if child["kind"] not in WORKLOAD_KINDS:
                yield from _descendants(child, children, seen)


def _scrubbed(obj: Json) -> Json:
    metadata = without(obj["metadata"], "managedFields", "resourceVersion")
    if obj["kind"] == "Secret":  # A change still shows, and the contents cannot be guessed.
        data = {
            name: hmac.digest(_SALT, value.encode(), "sha256").hex()[:16] for name, value in obj.get("data", {}).items()
        }
        return {**obj, "metadata": metadata, "data": data}
    return {**obj, "metadata": metadata}
