"""All that the handoff driver knows of an operator and of the cluster that it runs in."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Generic, TypeVar

from dgdaudit.live.kube import Kube, tolerating
from dgdaudit.live.reconciles import Reconcile
from dgdaudit.model.objects import Json
from dgdaudit.model.snapshot import Snapshot


class OperatorFault(Exception):
    """An operator could not be installed or started, or has stopped. Nothing is known of what it would have done."""


class CannotTell(Exception):
    """A simulated operator does not know what the real one would make of a resource."""


@dataclass
class Cluster:
    kube: Kube
    kubeconfig: Path
    made: list[Json] = field(default_factory=list)
    """What the handoff created, oldest first, as the server returned it."""

    follows_rollouts = False
    """Whether workloads become available here, so that a rolling update can run to its end."""
    private = False
    """Whether all that is in it is ours. Elsewhere, only the resources' own namespaces are read."""

    @property
    def rollouts(self) -> str:
        """How far rollouts were followed, as a sentence for the report."""
        return "No pod was started, so rollouts were followed only as far as their first step."

    def provide(self, obj: Json) -> None:
        """Creates a namespace or other stand-in, unless one of that name exists."""
        with tolerating(409):
            self.made.append(self.kube.create(obj))

    @contextmanager
    def attended(self) -> Iterator[None]:
        """Open for as long as an operator is settling."""
        yield


C = TypeVar("C", bound=Cluster, contravariant=True)


class Operator(ABC, Generic[C]):
    """One version of a subject."""

    name: str
    """The release, as reports name it."""
    description: str
    """What runs, with its digest or checksum and no local path. Read only after `prepare`."""
    simulated = False
    restart = "the embedded restart"
    """How it takes its predecessor's place, for the outage's report."""

    def prepare(self) -> None:
        """Work that needs no cluster. It runs beside the cluster's start, and may raise UserError."""

    @abstractmethod
    def start(self, cluster: C, stored: Mapping[str, Snapshot]) -> None:
        """Installs CRDs and webhooks, and returns once writes are served. `stored` is what its predecessor left."""

    @abstractmethod
    def stop(self) -> None:
        """Makes way for the next one. Also called when `start` failed."""

    def submit(self, cluster: C, resource: Json, exported: bool, owned: Sequence[Json] = ()) -> Json:
        """Creates a resource, or raises ApiError. An exported one should be stored as it is, with what it `owned`."""
        return cluster.kube.create(resource)

    @abstractmethod
    def reconciles(self) -> Iterable[Reconcile]:
        """What it has begun and finished since the last call. Raises OperatorFault once it has stopped running."""

    @abstractmethod
    def log(self) -> str:
        """All that it has logged."""


@dataclass(frozen=True)
class Subject(Generic[C]):
    group: str
    kind: str
    operators: Sequence[Operator[C]]
    surroundings: Callable[[Json], Iterable[Json]] = lambda resource: ()
    """What must exist before a resource can be reconciled, apart from its namespace."""
    shared_surroundings: Callable[[Sequence[Json]], Iterable[Json]] = lambda resources: ()
    """The same, where one object must suit all the resources."""
    failure: Callable[[Json], str | None] = lambda resource: None
    """The failure that a stored resource's status reports."""
    rolling: Callable[[Json], bool] = lambda resource: False
    """Whether its status says that the operator is in the middle of a rollout."""
    passed_over: Mapping[str, str] = field(default_factory=dict)
    """Patterns of reconcile errors that come only from this setting, each with the sentence that says so."""
    remarks: Callable[[Json], Iterable[str]] = lambda resource: ()
    """Sentences for the report that a stored resource calls for."""
    inconclusive: Sequence[str] = ()
    """Patterns of reconcile errors that show a fault in how the operator was run, and say nothing of the upgrade."""
    reconciled_kinds: frozenset[str] = frozenset()
    """Owned kinds that the operator reconciles in their turn, so that each needs proof too."""
    scaled: Callable[[Json], Json] | None = None
    """A stored resource with one more replica."""
    quiet: float = 0.25
    """The seconds of silence after which an operator is taken to have nothing queued."""
