"""What the user gave: manifests, and facts about the installation that they run in."""

from dataclasses import dataclass, field
from enum import StrEnum

from dgdaudit.model.names import HELM_NAMESPACE, HELM_RELEASE
from dgdaudit.model.objects import Json, key_of
from dgdaudit.model.words import located


class Provider(StrEnum):
    GROVE = "grove"
    LWS = "lws"
    DEPLOYMENT = "deployment"


@dataclass(frozen=True, slots=True)
class Manifest:
    body: Json
    """Always has metadata.name and metadata.namespace."""
    file: str
    line: int | None = None
    namespace_assumed: bool = False
    hints: tuple[str, ...] = ()
    owned: tuple[Json, ...] | None = None
    """The objects that it really owns, when it was read from a cluster."""
    doubts: tuple[str, ...] = ()
    """Facts about it that could not be read from the cluster. Each makes it `unknown`."""
    rolling: bool = False
    """One of its workloads was in the middle of a rollout."""
    provider: Provider | None = None
    """Where it differs from its cluster's."""

    @property
    def key(self) -> str:
        return key_of(self.body)

    @property
    def place(self) -> str:
        return located(self.file, self.line)


@dataclass(frozen=True, slots=True)
class Skipped:
    """Something given that could not be audited. It counts as `unknown`."""

    what: str
    why: str
    file: str | None = None
    line: int | None = None


@dataclass(frozen=True, slots=True)
class PullSecret:
    name: str
    registries: tuple[str, ...]
    """The keys of the Docker config's `auths`, as written."""
    namespace: str | None = None
    """None: it exists in every namespace."""


@dataclass(frozen=True, slots=True)
class Installation:
    provider: Provider
    values: Json = field(default_factory=dict)
    """The user's values for the dynamo-platform chart."""
    pull_secrets: tuple[PullSecret, ...] = ()
    config: Json | None = None
    """An OperatorConfiguration read from a cluster. It replaces what the chart would make of `values`."""
    helm_release: str = HELM_RELEASE
    helm_namespace: str = HELM_NAMESPACE


@dataclass(frozen=True, slots=True)
class Installed:
    """The operator that runs in a cluster."""

    version: str | None
    installation: Installation
    """Its `values` hold only what no OperatorConfiguration can."""
    unread_secrets: str | None = None
    """Why pull secrets could not be listed."""
    assumptions: tuple[str, ...] = ()
