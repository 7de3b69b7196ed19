"""The handoff: one operator after another on the same API server, with a snapshot of each resource after each."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Generic, TypeVar

from dgdaudit.live.capture import read_all, served
from dgdaudit.live.kube import ApiError
from dgdaudit.live.logs import tail
from dgdaudit.live.probes import Refusals, denials, measuring_outage
from dgdaudit.live.settling import Settling
from dgdaudit.live.subject import Cluster, Operator, OperatorFault, Subject
from dgdaudit.live.submitting import as_manifest, provide_all, submit_all, surroundings_of
from dgdaudit.model.objects import Json, key_of
from dgdaudit.model.snapshot import Snapshot

C = TypeVar("C", bound=Cluster)
Progress = Callable[[str, int, int], None]
"""Told of the stage, and of how many resources of how many are through it."""


@dataclass(frozen=True, slots=True)
class Hop:
    """The state under one operator. Every mapping is by `namespace/name`."""

    release: str
    snapshots: Mapping[str, Snapshot]
    """One for every resource given."""
    replica_sets: Mapping[str, Mapping[str, frozenset[str]]] = field(default_factory=dict)
    specs: Mapping[str, Json] = field(default_factory=dict)
    """Read in the API version of the hop before, so that the two can be compared."""
    denied: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    outage: Refusals | None = None
    notes: tuple[str, ...] = ()
    log: str = ""


def hand_over(
    subject: Subject[C],
    opening: AbstractContextManager[C],
    resources: Sequence[Json],
    *,
    owned: Mapping[str, Sequence[Json]] | None = None,
    timeout: float | None = None,
    probes: bool = True,
    progress: Progress = lambda stage, done, total: None,
) -> list[Hop]:
    """One hop for each operator. A resource that is refused, fails or is never reconciled is a result, not an error.

    `owned` is what exported resources owned where they came from. `timeout` is for each operator. Without `probes`
    no dry-run write is sent, so there are no denials and no outage.
    """
    progress("Preparing the cluster", 0, 0)
    with ThreadPoolExecutor() as pool:
        preparing = [pool.submit(operator.prepare) for operator in subject.operators]
        with opening as cluster:
            for prepared in preparing:
                prepared.result()
            seconds = timeout or 120 + 2 * len(resources)
            return _Handoff(subject, cluster, resources, owned or {}, seconds, probes, progress).run()


@dataclass
class _Handoff(Generic[C]):
    subject: Subject[C]
    cluster: C
    resources: Sequence[Json]
    owned: Mapping[str, Sequence[Json]]
    timeout: float
    probes: bool
    progress: Progress
    hops: list[Hop] = field(default_factory=list)
    rejected: dict[str, Snapshot] = field(default_factory=dict)
    unserved: list[Json] = field(default_factory=list)
    """Stand-ins whose kind no operator so far has brought."""

    def run(self) -> list[Hop]:
        previous, fault = None, None
        for operator in self.subject.operators:
            if not fault:
                try:
                    self.hops.append(self._hop(previous, operator))
                except (OperatorFault, ApiError) as error:
                    log = tail(operator.log())
                    fault = f"operator {operator.name} failed: {error}" + f"\nIts log ends:\n{log}" * bool(log)
                    operator.stop()
            if fault:
                unknown = {key_of(each): Snapshot(operator.name, unsupported=fault) for each in self.resources}
                self.hops.append(Hop(operator.name, unknown | self._rejected_under(operator), log=operator.log()))
            previous = operator
        return self.hops

    def _hop(self, previous: Operator[C] | None, operator: Operator[C]) -> Hop:
        name, subject = operator.name, self.subject
        self.progress(f"Starting {name}", 0, 0)
        outage = self._replace(previous, operator)
        self.unserved = provide_all(self.cluster, self.unserved)
        if previous is None:
            creating = partial(self._count, "Creating")
            self.rejected = submit_all(operator, self.cluster, self.resources, self.owned, creating)
        keys = {key_of(resource) for resource in self.resources} - self.rejected.keys()
        restored = () if previous or operator.simulated else {key for key, objects in self.owned.items() if objects}
        with self.cluster.attended():
            settled = Settling(subject, operator, self.cluster, keys, restored).run(
                self.timeout, lambda done: self._count(f"Reconciling under {name}", done + len(self.rejected))
            )
        stored = {key: snapshot.dgd for key, snapshot in settled.snapshots.items() if snapshot.dgd}
        hop = Hop(
            release=name,
            snapshots=settled.snapshots | self._rejected_under(operator),
            replica_sets={key: each.replica_sets for key, each in settled.stored.items()},
            specs={} if operator.simulated else self._specs(stored),
            denied=self._denials(stored) if self.probes and not operator.simulated else {},
            outage=outage,
            notes=(*settled.notes, self.cluster.rollouts),
            log=operator.log(),
        )
        operator.reconciles()  # Had it stopped meanwhile, the dry runs would have been refused for that reason.
        return hop

    def _replace(self, previous: Operator[C] | None, operator: Operator[C]) -> Refusals | None:
        if previous is None:
            # An operator may index what it finds only once, so stand-ins come first, but for those that need its CRDs.
            self.unserved = provide_all(self.cluster, surroundings_of(self.subject, self.resources))
            operator.start(self.cluster, {})
            return None
        left = {key: snapshot for key, snapshot in self.hops[-1].snapshots.items() if key not in self.rejected}
        target = next((left[key].dgd for key in sorted(left) if left[key].dgd), None)
        measured = self.probes and not previous.simulated and not operator.simulated
        with measuring_outage(self.cluster.kube, target) if target and measured else nullcontext() as refusals:
            previous.stop()
            operator.start(self.cluster, left)
        return refusals

    def _specs(self, stored: Mapping[str, Json]) -> dict[str, Json]:
        earlier = [snapshot.dgd for snapshot in self.hops[-1].snapshots.values() if snapshot.dgd] if self.hops else []
        if not earlier:
            return {}
        newest = served(self.cluster, self.subject.group, self.subject.kind)
        found = list(stored.values())
        if newest.api_version != earlier[0]["apiVersion"]:
            found = read_all(self.cluster, replace(newest, api_version=earlier[0]["apiVersion"]), stored)
        return {key_of(resource): resource.get("spec", {}) for resource in found if key_of(resource) in stored}

    def _denials(self, stored: Mapping[str, Json]) -> dict[str, dict[str, str]]:
        def attempt(resource: Json) -> dict[str, str]:
            return denials(self.cluster.kube, as_manifest(resource), stored[key_of(resource)], self.subject.scaled)

        tried = [resource for resource in self.resources if key_of(resource) in stored]
        found = {}
        with ThreadPoolExecutor(4) as pool:
            for resource, denied in zip(tried, pool.map(attempt, tried), strict=True):
                found[key_of(resource)] = denied
                self.progress("Trying updates as dry runs", len(found), len(tried))
        return found

    def _rejected_under(self, operator: Operator[C]) -> dict[str, Snapshot]:
        return {key: replace(snapshot, release=operator.name) for key, snapshot in self.rejected.items()}

    def _count(self, stage: str, done: int) -> None:
        self.progress(stage, done, len(self.resources))
