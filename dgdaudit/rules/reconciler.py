"""One operator working on one stored DGD until nothing changes any more."""

from collections.abc import Iterable, Mapping

from dgdaudit.model.objects import (
    ALPHA,
    DCD_KIND,
    HASH_ANNOTATIONS,
    PROVIDER_ANNOTATION,
    Json,
    annotations_of,
    reference_to,
)
from dgdaudit.rules import workloads
from dgdaudit.rules.admission import admit_update
from dgdaudit.rules.component_deployments import components_of, is_worker
from dgdaudit.rules.component_path import Deployments, predates_hashing, superseded
from dgdaudit.rules.hashing import stored_hashes
from dgdaudit.rules.operator import Operator
from dgdaudit.rules.outcomes import ReconcileFailed, Refused, Unsupported
from dgdaudit.rules.pathways import GROVE, check_provider, check_requirements, has_multinode, pathway_of
from dgdaudit.rules.restarts import ended_restart, restart_stamp
from dgdaudit.rules.rollout import Generation, is_rolling, next_generation
from dgdaudit.rules.storage import Record, opened, saved, type_name
from dgdaudit.rules.wire import written

FINALIZER = "nvidia.com/finalizer"
_RENDERED_KINDS = frozenset({"PodCliqueSet", "LeaderWorkerSet", "Deployment", "Service", "InferencePool", DCD_KIND})
_MOST_REWRITES = 6


class Reconciler:
    """Holds the cluster's state as it changes, so that a failure leaves behind what the operator had done by then."""

    def __init__(
        self,
        graph: Record,
        deployments: Mapping[str, Record],
        existing: Mapping[str, Json],
        operator: Operator,
        *,
        admitted: bool,
    ) -> None:
        """`admitted`: this operator's webhooks have seen the spec already, and need not judge it again."""
        self.graph, self.operator, self.release, self.admitted = graph, operator, operator.release, admitted
        self.deployments = dict(deployments)
        self.existing = {**existing, **{reference: record.view for reference, record in deployments.items()}}
        self.rendered: dict[str, Json] = {}
        self.deleted: set[str] = set()
        self.ready: set[str] = set()
        self.replaced_workers = False
        self.unsuffixed = False
        """Set where a PodCliqueSet is known to exist without the worker hash, but is not at hand."""

    def run(self) -> None:
        """Raises ReconcileFailed or Unsupported."""
        pathway = self._choose_pathway()
        if FINALIZER not in (finalizers := self.graph.view["metadata"].get("finalizers") or ()):
            self._write(self.graph.with_metadata(finalizers=[*finalizers, FINALIZER]))
        check_provider(pathway, self.operator)
        managed = pathway != GROVE and not has_multinode(self.graph.view)
        unfinished = is_rolling(self.graph.view)
        generation, serving = self._settle_hashes(managed=managed)
        rolls = managed and (self.replaced_workers or unfinished or predates_hashing(self.deployments))
        try:
            check_requirements(self.graph.view, pathway, self.operator)
            self._render(pathway, generation, self._restart(rolling=rolls))
        except ReconcileFailed:
            if rolls and self._workers_failed():
                self.graph = _with_hashes(self.graph, serving).with_status(rollingUpdate={"phase": "InProgress"})
                rolls = False
            elif pathway == GROVE and self.replaced_workers and self.release.has("grove-worker-hash-suffix"):
                self.graph = _with_hashes(self.graph, serving)
            raise
        finally:
            if rolls:
                self.deleted = superseded(self.deployments, generation.suffix)
                self.graph = self.graph.with_status(rollingUpdate={"phase": "Completed"})

    def leftovers(self) -> Iterable[Json]:
        """What existed before, and was neither rendered again nor deleted with a superseded DCD."""
        for reference, obj in self.existing.items():
            if reference not in self.rendered and not (self.deleted and {reference, _owner(obj)} & self.deleted):
                yield obj

    def sorted_out(self) -> tuple[list[Json], list[Json]]:
        """After a run that succeeded: the objects that the operator maintains, and the orphans."""
        objects, orphans = list(self.rendered.values()), []
        for obj in self.leftovers():
            owner = _owner(obj)
            abandoned = obj["kind"] == DCD_KIND or (owner in self.deployments and owner not in self.rendered)
            if obj["kind"] not in _RENDERED_KINDS:
                objects.append(obj)
            elif abandoned or workloads.left_behind(obj, self.operator):
                orphans.append(obj)
        return objects, orphans

    def _choose_pathway(self) -> str:
        pathway = pathway_of(self.graph.view, self.existing.values(), self.operator)
        if PROVIDER_ANNOTATION not in annotations_of(self.graph.view) and self.release.has(
            "workload-provider-recorded"
        ):
            self._write(self.graph.with_annotations({PROVIDER_ANNOTATION: pathway}))
        return pathway

    def _write(self, changed: Record) -> None:
        """The operator updates the DGD's metadata. The spec goes along, through admission and conversion."""
        if self.admitted:
            self.graph = saved(changed.view, self.release, changed)
            return
        sent = written(self.release, type_name(changed.view), changed.view)
        old = {**sent, "metadata": self.graph.view["metadata"]}
        try:
            stored = admit_update(old, sent, self.operator, by_operator=True)
        except Refused as refusal:
            raise ReconcileFailed(f"the operator's own write to the DGD is refused: {refusal}") from refusal
        self.graph, self.admitted = opened(stored, self.release), True

    def _settle_hashes(self, *, managed: bool) -> tuple[Generation, dict[str, str]]:
        """Also returns the hashes of the workers that serve until a rollout ends."""
        serving = stored_hashes(self.graph.view)
        for _ in range(_MOST_REWRITES):
            before = self.graph
            generation = next_generation(before.view, self.release, managed=managed)
            self.replaced_workers |= generation.replaces
            serving = serving if self.replaced_workers else generation.hashes
            expected = _with_hashes(before, generation.hashes)
            if expected is before:
                self.graph = saved(before.view, self.release, before)  # as every write of the status does
            else:
                self._write(expected)
            if _same_content(self.graph.view, expected.view):
                return generation, serving
        raise Unsupported(
            "every write of the operator converts this DGD differently; run `dgdaudit handoff` to see how"
        )

    def _restart(self, *, rolling: bool) -> str | None:
        status = ended_restart(self.graph.view, rolling=rolling)
        if status is not None:
            self.graph = self.graph.with_status(restart=status)
        return restart_stamp(self.graph.view, status)

    def _render(self, pathway: str, generation: Generation, restart_at: str | None) -> None:
        dgd = self.graph.view
        self._keep(workloads.graph_objects(dgd, self.operator, self.existing))
        if pathway != GROVE:
            self._render_components(Deployments(dgd, generation.suffix, self.deployments, self.release), restart_at)
            return
        self._keep(
            workloads.grove_objects(
                dgd,
                self.operator,
                self.existing,
                alpha=self.graph.stored if self.graph.stored["apiVersion"] == ALPHA else None,
                worker_hash=generation.hashes.get("v2") if self._suffixes_grove_workers() else None,
                restart_at=dict.fromkeys(components_of(dgd), restart_at) if restart_at else {},
            )
        )

    def _suffixes_grove_workers(self) -> bool:
        dgd = self.graph.view
        if dgd["apiVersion"] == ALPHA or self.unsuffixed or not any(map(is_worker, components_of(dgd).values())):
            return False
        due = self.replaced_workers or workloads.grove_is_suffixed(dgd, self.operator, self.existing)
        return due and self.release.has("grove-worker-hash-suffix")

    def _render_components(self, deployments: Deployments, restart_at: str | None) -> None:
        """One component's failure does not hold up the others."""
        failures = []
        for name in deployments.generator.components:
            try:
                record = deployments.synced(name, restart_at)
                self.deployments[reference_to(record.view)] = record
                self._keep([record.view])
                alpha = record.stored if record.stored["apiVersion"] == ALPHA else None
                self._keep(workloads.component_objects(record.view, self.operator, self.existing, alpha=alpha))
                self.ready.add(name)
            except ReconcileFailed as failure:
                failures.append(failure)
        if failures:
            raise failures[0]

    def _workers_failed(self) -> bool:
        return any(is_worker(part) and name not in self.ready for name, part in components_of(self.graph.view).items())

    def _keep(self, objects: Iterable[Json]) -> None:
        for obj in objects:
            self.rendered.setdefault(reference_to(obj), obj)


def _owner(obj: Json) -> str | None:
    owners = obj["metadata"].get("ownerReferences") or ()
    return next((f"{owner['kind']}/{owner['name']}" for owner in owners if owner.get("controller")), None)


def _with_hashes(graph: Record, hashes: dict[str, str]) -> Record:
    if stored_hashes(graph.view) == hashes:
        return graph
    return graph.with_annotations({key: hashes.get(algorithm) for algorithm, key in HASH_ANNOTATIONS.items()})


def _same_content(first: Json, second: Json) -> bool:
    return first is second or (first["spec"] == second["spec"] and annotations_of(first) == annotations_of(second))
