"""The objects of one DGD: what is in the cluster, and which of it the operator has just rendered."""

from collections.abc import Iterable, Mapping

from dgdaudit.model.names import RENDERED_KINDS, WORKER_HASH_LABEL
from dgdaudit.model.objects import DCD_KIND, Json, labels_of, reference_to
from dgdaudit.rules.components import is_worker
from dgdaudit.rules.operator import Operator
from dgdaudit.rules.outcomes import ReconcileFailed
from dgdaudit.rules.storage import Record
from dgdaudit.rules.workloads import component_objects, left_behind


class Inventory:
    """Everything is keyed by `Kind/name`."""

    def __init__(self, objects: Mapping[str, Json], deployments: Mapping[str, Record]) -> None:
        self.deployments = dict(deployments)
        self.existing = {**objects, **{key: record.view for key, record in deployments.items()}}
        self.rendered: dict[str, Json] = {}

    def holds(self, kind: str) -> bool:
        return any(obj["kind"] == kind for obj in self.existing.values())

    def keep(self, objects: Iterable[Json]) -> None:
        for obj in objects:
            self.rendered.setdefault(reference_to(obj), obj)

    def keep_deployment(self, record: Record) -> None:
        self.deployments[reference_to(record.view)] = record
        self.keep([record.view])

    def begin_again(self) -> None:
        self.existing, self.rendered = self.existing | self.rendered, {}

    def predates_hashing(self) -> bool:
        return any(not worker_hash for worker_hash in self._generations().values())

    def delete_workers_but(self, suffix: str) -> None:
        """Deletes the workers' DCDs of other generations, and what they own."""
        old = {key for key, worker_hash in self._generations().items() if worker_hash != suffix}
        self.existing = {key: obj for key, obj in self.existing.items() if old.isdisjoint((key, owner_of(obj)))}
        self.deployments = {key: record for key, record in self.deployments.items() if key not in old}

    def _generations(self) -> dict[str, str | None]:
        dcds = {key: record.view for key, record in self.deployments.items()}
        return {key: labels_of(dcd).get(WORKER_HASH_LABEL) for key, dcd in dcds.items() if is_worker(dcd["spec"])}

    def follow_unused(self, operator: Operator) -> None:
        """The DCD controller goes on rendering the DCDs that the DGD has abandoned, or has failed to reach."""
        for key in sorted(self.deployments.keys() - self.rendered.keys()):
            try:
                current = {
                    reference_to(obj): obj for obj in component_objects(self.existing[key], operator, self.existing)
                }
            except ReconcileFailed:
                continue
            self.existing = current | {
                name: obj
                for name, obj in self.existing.items()
                if name not in current and (owner_of(obj) != key or left_behind(obj, operator))
            }

    def after_success(self, operator: Operator) -> tuple[list[Json], list[Json]]:
        """The objects that the operator maintains, and the orphans. What is in neither, it deletes."""
        objects, orphans = list(self.rendered.values()), []
        unused = self.deployments.keys() - self.rendered.keys()
        for key, obj in self.existing.items():
            if key in self.rendered:
                continue
            if not unused.isdisjoint((key, owner_of(obj))):
                orphans.append(obj)
            elif obj["kind"] not in RENDERED_KINDS:
                objects.append(obj)
            elif left_behind(obj, operator):
                orphans.append(obj)
        return objects, orphans

    def after_failure(self, known_orphans: Iterable[Json]) -> tuple[list[Json], list[Json]]:
        """Nothing is cleaned up, and nothing more is given up."""
        abandoned = set(map(reference_to, known_orphans)) - self.rendered.keys()
        left = (self.existing | self.rendered).items()
        return [obj for key, obj in left if key not in abandoned], [obj for key, obj in left if key in abandoned]


def owner_of(obj: Json) -> str | None:
    owners = obj["metadata"].get("ownerReferences") or ()
    return next((f"{owner['kind']}/{owner['name']}" for owner in owners if owner.get("controller")), None)


def owned_by(owner: Json, obj: Json) -> Json:
    reference = {"apiVersion": owner["apiVersion"], "kind": owner["kind"], "name": owner["metadata"]["name"]}
    owners = [{**reference, "controller": True, "blockOwnerDeletion": True}]
    return {**obj, "metadata": {**obj["metadata"], "ownerReferences": owners}}


def is_old_generation(orphan: Json) -> bool:
    """Whether an orphan is an abandoned component deployment, or belongs to one."""
    return orphan["kind"] == DCD_KIND or (owner_of(orphan) or "").startswith(DCD_KIND)
