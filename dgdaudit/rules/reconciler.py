"""One operator working on one stored DGD until nothing changes any more."""

from dgdaudit.model.objects import ALPHA, HASH_ANNOTATIONS, PROVIDER_ANNOTATION, Json, annotations_of, dig, is_rolling
from dgdaudit.rules import workloads
from dgdaudit.rules.admission import admit_update
from dgdaudit.rules.component_path import Deployments
from dgdaudit.rules.components import components_of, is_worker
from dgdaudit.rules.conversion import service_outlines
from dgdaudit.rules.hashing import stored_hashes
from dgdaudit.rules.inventory import Inventory
from dgdaudit.rules.operator import Operator
from dgdaudit.rules.outcomes import ReconcileFailed, Refused, Unsupported
from dgdaudit.rules.pathways import GROVE, check_provider, check_requirements, has_multinode, pathway_of
from dgdaudit.rules.restarts import ended_restart, restart_stamp
from dgdaudit.rules.rollout import Generation, next_generation
from dgdaudit.rules.storage import Record, as_sent, opened, saved

FINALIZER = "nvidia.com/finalizer"
_MOST_ROUNDS = 6
_RESTART_RACES = (
    "an unfinished restart meets a rollout that the operator's own write starts, and which pods it reaches depends on "
    "timing. Let the restart finish, or remove spec.restart"
)
_RESTART_STALLS = (
    "without Grove, this release never gets a multinode DGD's restart in sequence past its first worker, and a later "
    "release may resume it. Remove spec.restart, or make it Parallel"
)
_NEVER_SETTLES = "every write of the operator converts this DGD differently; run `dgdaudit handoff` to see how"


class Reconciler:
    """Holds the cluster's state as it changes, so that a failure leaves behind what the operator had done by then."""

    def __init__(self, graph: Record, inventory: Inventory, operator: Operator, *, admitted: bool) -> None:
        """`admitted`: this operator's webhooks have seen the spec already, and need not judge it again."""
        self.graph, self.inventory, self.operator, self.release = graph, inventory, operator, operator.release
        self.admitted = admitted
        self.replaced_workers = False
        # For a PodCliqueSet that is known to exist without the worker hash, but is not at hand.
        self.unsuffixed = False
        # The spec that admission let through as it was, with a write of the operator's own.
        self.accepted: Json | None = None
        self._stable: Json | None = None
        self._restarting = False

    def run(self) -> None:
        """Raises ReconcileFailed or Unsupported."""
        pathway = pathway_of(self.graph.view, self.inventory.existing.values(), self.operator)
        recorded = PROVIDER_ANNOTATION in annotations_of(self.graph.view)
        if not recorded and self.release.has("workload-provider-recorded"):
            self._write(self.graph.with_annotations({PROVIDER_ANNOTATION: pathway}))
        if FINALIZER not in (finalizers := self.graph.view["metadata"].get("finalizers") or ()):
            self._write(self.graph.with_metadata(finalizers=[*finalizers, FINALIZER]))
        check_provider(pathway, self.operator)
        for _ in range(_MOST_ROUNDS):
            # The operator does not watch for the creation of a PodCliqueSet, so that alone starts no further round.
            last = pathway == GROVE and not self.inventory.holds("PodCliqueSet")
            try:
                self._reconcile(pathway)
            except ReconcileFailed:
                if not self._drifts():
                    raise
            else:
                if not self._drifts() or last:
                    # Only now: until the DGD has settled its restart is open, and a rollout supersedes it.
                    self._end_restart(rolling=False)
                    return
            self.inventory.begin_again()
        raise Unsupported(_NEVER_SETTLES)

    def _drifts(self) -> bool:
        """Writing the status stores the spec anew as well, and conversion may hand back another one."""
        before = self.graph.view
        self._store(self.graph)
        return not _same_content(before, self.graph.view)

    def _store(self, graph: Record) -> None:
        self.graph = graph if graph.view["spec"] is self._stable else saved(graph.view, self.release, graph)
        if self.graph is graph:
            self._stable = graph.view["spec"]

    def _write(self, changed: Record) -> None:
        """The operator updates the DGD's metadata. The spec goes along, through admission and conversion."""
        if self.admitted:
            self._store(changed)
            return
        sent = as_sent(changed.view, self.release)
        old = {**sent, "metadata": self.graph.view["metadata"]}
        try:
            stored = admit_update(old, sent, self.operator, by_operator=True)
        except Refused as refusal:
            raise ReconcileFailed(f"the operator's own write to the DGD is refused: {refusal}") from refusal
        self.admitted = True
        if stored["apiVersion"] == sent["apiVersion"] and stored["spec"] == sent["spec"]:
            self.graph = Record(changed.view, changed.view)
            self.accepted = changed.view["spec"]
        else:
            self.graph = opened(stored, self.release)

    def _reconcile(self, pathway: str) -> None:
        managed = pathway != GROVE and not has_multinode(self.graph.view)
        unfinished = is_rolling(self.graph.view) or self.inventory.predates_hashing()
        generation, serving = self._record_hashes(managed=managed)
        rolls = managed and (generation.replaces or unfinished)
        ready: set[str] = set()
        try:
            check_requirements(self.graph.view, pathway, self.operator)
            restart_at = self._restart(rolling=rolls)
            self.inventory.keep(workloads.graph_objects(self.graph.view, self.operator, self.inventory.existing))
            if pathway == GROVE:
                self._render_grove(generation, serving, restart_at)
            elif self._restarting and _stalls(self.graph.view):
                raise Unsupported(_RESTART_STALLS)
            else:
                Deployments(self.graph.view, generation.suffix, self.inventory, self.operator).sync(restart_at, ready)
        finally:
            if rolls:
                self._end_rollout(generation, serving, ready)

    def _record_hashes(self, *, managed: bool) -> tuple[Generation, dict[str, str]]:
        """Also returns the hashes of the workers that serve until a rollout ends."""
        serving, replaces = stored_hashes(self.graph.view), False
        for _ in range(_MOST_ROUNDS):
            generation = next_generation(self.graph.view, self.release, managed=managed)
            replaces |= generation.replaces
            serving = serving if replaces else generation.hashes
            expected = _with_hashes(self.graph, generation.hashes)
            if expected is not self.graph:
                self._write(expected)
            if _same_content(self.graph.view, expected.view):
                self.replaced_workers |= replaces
                return generation._replace(replaces=replaces), serving
        raise Unsupported(_NEVER_SETTLES)

    def _end_rollout(self, generation: Generation, serving: dict[str, str], ready: set[str]) -> None:
        workers = {name for name, component in components_of(self.graph.view).items() if is_worker(component)}
        if workers <= ready:
            self.inventory.delete_workers_but(generation.suffix)
            self.graph = self.graph.with_status(rollingUpdate={"phase": "Completed"})
        else:
            self.graph = _with_hashes(self.graph, serving).with_status(rollingUpdate={"phase": "InProgress"})

    def _restart(self, *, rolling: bool) -> str | None:
        if not rolling:
            status = ended_restart(self.graph.view, rolling=False)
            self._restarting = status not in (None, dig(self.graph.view, "status", "restart"))
        elif self._restarting:
            raise Unsupported(_RESTART_RACES)
        else:
            status = self._end_restart(rolling=True)
        return restart_stamp(self.graph.view, status)

    def _end_restart(self, *, rolling: bool) -> Json | None:
        status = ended_restart(self.graph.view, rolling=rolling)
        if status is not None:
            self.graph = self.graph.with_status(restart=status)
        return status

    def _render_grove(self, generation: Generation, serving: dict[str, str], restart_at: str | None) -> None:
        dgd = self.graph.view
        alpha = dgd if dgd["apiVersion"] == ALPHA else {"spec": {"services": service_outlines(dgd, self.release)}}
        suffixed = self._suffixes_workers(generation)
        try:
            objects = workloads.grove_objects(
                dgd,
                self.operator,
                self.inventory.existing,
                alpha=alpha,
                worker_hash=generation.hashes.get("v2") if suffixed else None,
                restart_at=dict.fromkeys(components_of(dgd), restart_at) if restart_at else {},
            )
        except ReconcileFailed as failure:
            self.inventory.keep(failure.written)
            if suffixed and not failure.written:  # such a release records a new hash only once the PodCliqueSet has it
                self.graph = _with_hashes(self.graph, serving)
            raise
        self.inventory.keep(objects)

    def _suffixes_workers(self, generation: Generation) -> bool:
        dgd = self.graph.view
        if dgd["apiVersion"] == ALPHA or self.unsuffixed or not any(map(is_worker, components_of(dgd).values())):
            return False
        due = generation.replaces or workloads.grove_is_suffixed(dgd, self.operator, self.inventory.existing)
        return due and self.release.has("grove-worker-hash-suffix")


def _stalls(dgd: Json) -> bool:
    """The operator looks for a restarted worker under the stored hash, and some releases store none."""
    in_sequence = dig(dgd, "spec", "restart", "strategy", "type") != "Parallel"
    return in_sequence and not stored_hashes(dgd) and any(map(is_worker, components_of(dgd).values()))


def _with_hashes(graph: Record, hashes: dict[str, str]) -> Record:
    if stored_hashes(graph.view) == hashes:
        return graph
    return graph.with_annotations({key: hashes.get(algorithm) for algorithm, key in HASH_ANNOTATIONS.items()})


def _same_content(first: Json, second: Json) -> bool:
    return first is second or (first["spec"] == second["spec"] and annotations_of(first) == annotations_of(second))
