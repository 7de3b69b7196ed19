"""Creates the resources under the first operator, each with what it needs around it."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from dgdaudit.live.kube import ApiError, tolerating
from dgdaudit.live.subject import CannotTell, Cluster, Operator, Subject
from dgdaudit.model.objects import Json, annotations_of, is_exported, key_of, reference_to, without
from dgdaudit.model.snapshot import Snapshot

# An owner that exists only in the user's own cluster would have the garbage collector delete the resource.
_BINDING = ("ownerReferences", "finalizers", "deletionTimestamp", "deletionGracePeriodSeconds")


def as_manifest(resource: Json) -> Json:
    """Without what belongs to the cluster that it came from."""
    dropped = ("uid", "resourceVersion", "creationTimestamp", "generation", "managedFields", "selfLink", *_BINDING)
    metadata = without(resource["metadata"], *dropped)
    return {**without(resource, "status"), "metadata": metadata}


def surroundings_of(subject: Subject[Any], resources: Sequence[Json]) -> list[Json]:
    names = dict.fromkeys(resource["metadata"]["namespace"] for resource in resources)
    stand_ins = {
        (obj["metadata"].get("namespace"), reference_to(obj)): obj
        for needed in (subject.shared_surroundings(resources), *map(subject.surroundings, resources))
        for obj in needed
    }
    return [
        *({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}} for name in names),
        *stand_ins.values(),
    ]


def provide_all(cluster: Cluster, objects: Sequence[Json]) -> list[Json]:
    """Returns those whose kind is not served."""
    served = {(resource.api_version, resource.kind) for resource in cluster.kube.resources()}
    for obj in objects:
        if (obj["apiVersion"], obj["kind"]) in served:
            # A name that cannot exist here cannot exist in the user's cluster, and what follows from that is a result.
            with tolerating(404, 422):
                cluster.provide(obj)
    return [obj for obj in objects if (obj["apiVersion"], obj["kind"]) not in served]


def submit_all(
    operator: Operator[Any],
    cluster: Cluster,
    resources: Sequence[Json],
    owned: Mapping[str, Sequence[Json]],
    progress: Callable[[int], None],
) -> dict[str, Snapshot]:
    """Returns what became of those that could not be stored as they were given."""

    def submit(resource: Json) -> Snapshot | None:
        exported = is_exported(resource) or key_of(resource) in owned
        try:
            created = operator.submit(cluster, as_manifest(resource), exported, owned.get(key_of(resource), ()))
        except CannotTell as reason:
            return Snapshot(operator.name, unsupported=str(reason))
        except ApiError as error:
            if error.is_refusal or error.status == 404:
                return Snapshot(operator.name, refused=str(error))
            return Snapshot(operator.name, unsupported=f"it could not be created: {error}")
        cluster.made.append(created)
        if exported and not cluster.private and (altered := _altered_annotations(resource, created)):
            why = f"admission changed {', '.join(altered)} of this exported object; the embedded control plane keeps it"
            return Snapshot(operator.name, unsupported=why)
        return None

    rejected = {}
    with ThreadPoolExecutor(4) as pool:
        for done, (resource, outcome) in enumerate(zip(resources, pool.map(submit, resources), strict=True), 1):
            if outcome:
                rejected[key_of(resource)] = outcome
            progress(done)
    return rejected


def _altered_annotations(given: Json, created: Json) -> list[str]:
    return sorted({name for name, _ in annotations_of(given).items() ^ annotations_of(created).items()})
