"""The file that `dgdaudit export` writes: all that an audit needs of a cluster, and no Secret's contents."""

from dataclasses import dataclass
from typing import Any, TypeVar

from dgdaudit.model.inputs import Installation, Installed, Provider, PullSecret, Skipped
from dgdaudit.model.objects import Json

EXPORT_KIND = "DgdauditExport"
FORMAT_VERSION = 1

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Graph:
    dgd: Json
    owned: tuple[Json, ...] | None
    """None where some could not be listed."""
    doubts: tuple[str, ...] = ()
    rolling: bool = False
    provider: Provider | None = None


@dataclass(frozen=True, slots=True)
class Export:
    installed: Installed
    graphs: tuple[Graph, ...]
    pull_secrets: tuple[PullSecret, ...] = ()
    others: tuple[Json, ...] = ()
    """Requests that have no DGD in the cluster yet, and component deployments that no DGD owns."""
    skipped: tuple[Skipped, ...] = ()


def saved(export: Export) -> Json:
    installed, installation = export.installed, export.installed.installation
    return {
        "kind": EXPORT_KIND,
        "formatVersion": FORMAT_VERSION,
        "operator": {
            "version": installed.version,
            "provider": installation.provider.value,
            "helmRelease": installation.helm_release,
            "helmNamespace": installation.helm_namespace,
            "config": installation.config,
            "values": installation.values,
        },
        "assumptions": list(installed.assumptions),
        "unreadSecrets": installed.unread_secrets,
        "pullSecrets": [
            {"namespace": it.namespace, "name": it.name, "registries": list(it.registries)}
            for it in export.pull_secrets
        ],
        "graphs": [
            {
                "dgd": it.dgd,
                "owned": None if it.owned is None else list(it.owned),
                "doubts": list(it.doubts),
                "rolling": it.rolling,
                "provider": it.provider and it.provider.value,
            }
            for it in export.graphs
        ],
        "others": list(export.others),
        "skipped": [{"what": it.what, "why": it.why} for it in export.skipped],
    }


def opened(document: Json) -> Export:
    """Raises ValueError."""
    if document.get("formatVersion") != FORMAT_VERSION:
        raise ValueError(f"this dgdaudit reads exports of format version {FORMAT_VERSION}; upgrade it")
    try:
        operator = document["operator"]
        installation = Installation(
            Provider(operator["provider"]),
            _a(dict, operator["values"]),
            config=operator["config"] and _a(dict, operator["config"]),
            helm_release=_a(str, operator["helmRelease"]),
            helm_namespace=_a(str, operator["helmNamespace"]),
        )
        version, unread = (text and _a(str, text) for text in (operator["version"], document["unreadSecrets"]))
        return Export(
            Installed(version, installation, unread, _texts(document["assumptions"])),
            tuple(map(_graph, document["graphs"])),
            tuple(PullSecret(it["name"], _texts(it["registries"]), it["namespace"]) for it in document["pullSecrets"]),
            tuple(document["others"]),
            tuple(Skipped(_a(str, it["what"]), _a(str, it["why"])) for it in document["skipped"]),
        )
    except (KeyError, TypeError):
        raise ValueError("this export is not as `dgdaudit export` wrote it; export again") from None


def _graph(graph: Json) -> Graph:
    for obj in (graph["dgd"], *(graph["owned"] or ())):
        _a(str, obj["apiVersion"]), _a(str, obj["kind"]), _a(str, obj["metadata"]["name"]), _a(dict, obj["spec"])
    owned = None if graph["owned"] is None else tuple(graph["owned"])
    provider = Provider(graph["provider"]) if graph["provider"] else None
    return Graph(graph["dgd"], owned, _texts(graph["doubts"]), bool(graph["rolling"]), provider)


def _a(kind: type[T], value: Any) -> T:
    if not isinstance(value, kind):
        raise TypeError
    return value


def _texts(values: Any) -> tuple[str, ...]:
    return tuple(_a(str, value) for value in _a(list, values))
