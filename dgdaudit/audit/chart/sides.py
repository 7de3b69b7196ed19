"""One side of a chart audit, and the small helpers that its checks share."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from dgdaudit.model import words
from dgdaudit.model.objects import Json, annotations_of, dig, key_of

NAMES_SHOWN = 6
WORKLOADS = ("Deployment", "StatefulSet", "DaemonSet")

Identity = tuple[str, str, str, str]


@dataclass(frozen=True, slots=True)
class Subchart:
    version: str
    enabled: bool
    condition: str | None = None
    objects: Sequence[Json] = ()
    unrendered: Json | None = None
    """The values that it would get, where it is enabled but its templates were not at hand."""


@dataclass(frozen=True, slots=True)
class ChartSide:
    version: str
    app_version: str
    release: str
    namespace: str
    values: Json = field(default_factory=dict)
    """The user's."""
    objects: Sequence[Json] = ()
    """All that is rendered: the subcharts' objects and the hooks too."""
    subcharts: Mapping[str, Subchart] = field(default_factory=dict)
    config: Json | None = None
    deployment: Json | None = None
    """The operator's."""
    manager: Json | None = None
    refused: str | None = None
    """Helm's message, where it would not render the chart with these values."""
    crds: Sequence[Json] = ()
    crds_missing: str | None = None
    """Why the operator's CRDs were not found."""
    reads: Callable[[Json], bool] = lambda values: True
    """Whether rendering with these values in place of the user's gives anything else."""

    def installed(self) -> dict[Identity, Json]:
        """What Helm keeps in the cluster and patches at an upgrade."""
        return {self.identity(obj): obj for obj in self.objects if not hook_events(obj)}

    def identity(self, obj: Json) -> Identity:
        group = obj.get("apiVersion", "").rpartition("/")[0]
        return group, obj["kind"], self.namespace_of(obj), obj["metadata"].get("name", "")

    def namespace_of(self, obj: Json) -> str:
        clusterwide = obj["kind"].startswith("Cluster") or obj["kind"].endswith("WebhookConfiguration")
        return "" if clusterwide else obj["metadata"].get("namespace") or self.namespace

    def of_kind(self, *kinds: str) -> list[Json]:
        return [obj for obj in self.objects if obj["kind"] in kinds and not hook_events(obj)]


@dataclass(frozen=True, slots=True)
class Dgds:
    """The given DGDs, in every API version that they could be converted to."""

    written: Sequence[Json] = ()
    converted: Sequence[Json] = ()

    def where(self, test: Callable[[Json], bool], api_version: str | None = None) -> tuple[str, ...]:
        views = [view for view in (*self.written, *self.converted) if api_version in (None, view["apiVersion"])]
        return tuple(dict.fromkeys(key_of(view) for view in views if test(view)))

    def written_in(self, api_version: str) -> tuple[str, ...]:
        return Dgds(self.written).where(lambda dgd: True, api_version)

    def mentioning(self, test: Callable[[str], bool]) -> tuple[str, ...]:
        return self.where(lambda dgd: any(map(test, _texts(dgd.get("spec")))))

    @property
    def everyone(self) -> tuple[str, ...]:
        return self.where(lambda dgd: True)


def hook_events(obj: Json) -> list[str]:
    return str(annotations_of(obj).get("helm.sh/hook", "")).replace(",", " ").split()


def pod_spec(workload: Json | None) -> Json:
    return dig(workload, "spec", "template", "spec") or {}


def leaves(value: Any, keys: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    if isinstance(value, dict):
        for key, child in value.items():
            yield from leaves(child, (*keys, key))
    elif keys:
        yield keys, value


def some(names: Iterable[str], limit: int = NAMES_SHOWN) -> str:
    return words.some(list(dict.fromkeys(names)), limit)


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for child in value.values() if isinstance(value, dict) else value:
            yield from _texts(child)
