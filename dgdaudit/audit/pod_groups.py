"""The pods behind each kind of workload: which templates make them, and how many."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from dgdaudit.audit.results import Cost, Restart
from dgdaudit.model.objects import Json, dig, labels_of

COMPONENT_LABEL = "nvidia.com/dynamo-component"
_TYPE_LABEL = "nvidia.com/dynamo-component-type"
_WORKER_TYPES = ("worker", "prefill", "decode")


@dataclass(frozen=True, slots=True)
class PodGroup:
    """Identical pods of one workload."""

    path: str
    """Where their template is in the workload."""
    template: Json
    """All that replaces them when it changes."""
    labels: dict[str, str]
    spec: Json
    count: int
    component: str

    @property
    def is_worker(self) -> bool:
        return self.labels.get(_TYPE_LABEL) in _WORKER_TYPES

    @property
    def gpus(self) -> int:
        sidecars = [c for c in self.spec.get("initContainers") or () if c.get("restartPolicy") == "Always"]
        return self.count * sum(map(_gpus_of, [*(self.spec.get("containers") or ()), *sidecars]))


@dataclass(frozen=True, slots=True)
class Anatomy:
    groups: dict[str, PodGroup]
    """By path."""
    rest: Json
    """The workload's spec without the templates and the counts."""


def anatomy_of(obj: Json) -> Anatomy | None:
    """None for an object that makes no pods."""
    dissect = _KINDS.get(obj["kind"])
    if not dissect:
        return None
    groups, rest = dissect(obj, obj["spec"])
    return Anatomy({group.path: group for group in groups}, rest)


def pod_groups(objects: Iterable[Json]) -> list[PodGroup]:
    return [group for obj in objects if (anatomy := anatomy_of(obj)) for group in anatomy.groups.values()]


def cost_of(groups: Iterable[PodGroup]) -> Cost:
    totals: dict[str, tuple[int, int]] = {}
    for group in groups:
        pods, gpus = totals.get(group.component, (0, 0))
        totals[group.component] = (pods + group.count, gpus + group.gpus)
    return Cost(tuple(Restart(component, *total) for component, total in totals.items()))


def _gpus_of(container: Json) -> int:
    amounts = {**(dig(container, "resources", "requests") or {}), **(dig(container, "resources", "limits") or {})}
    return sum(int(amount) for name, amount in amounts.items() if _is_gpu(name) and str(amount).isdigit())


def _is_gpu(resource: str) -> bool:
    return resource.endswith("/gpu") or resource.startswith(("nvidia.com/mig-", "nvidia.com/gpu.", "gpu.intel.com/"))


def _without(mapping: Json, *keys: str) -> Json:
    return {key: value for key, value in mapping.items() if key not in keys}


def _count(spec: Json, key: str = "replicas") -> int:
    count: Any = spec.get(key)
    return count if isinstance(count, int) else 1


def _templated(obj: Json, path: str, template: Json, count: int) -> PodGroup:
    labels = dig(template, "metadata", "labels") or {}
    component = labels.get(COMPONENT_LABEL) or labels_of(obj).get(COMPONENT_LABEL) or obj["metadata"]["name"]
    return PodGroup(path, template, labels, template.get("spec") or {}, count, component)


def _replicated(obj: Json, spec: Json) -> tuple[list[PodGroup], Json]:
    return [_templated(obj, "spec.template", spec["template"], _count(spec))], _without(spec, "template", "replicas")


def _pod(obj: Json, spec: Json) -> tuple[list[PodGroup], Json]:
    return [PodGroup("spec", spec, labels_of(obj), spec, 1, obj["metadata"]["name"])], {}


def _leader_worker_set(obj: Json, spec: Json) -> tuple[list[PodGroup], Json]:
    group = spec["leaderWorkerTemplate"]
    replicas, size = _count(spec), _count(group, "size")
    counts = (
        {"leaderTemplate": 1, "workerTemplate": size - 1} if "leaderTemplate" in group else {"workerTemplate": size}
    )
    groups = [
        _templated(obj, f"spec.leaderWorkerTemplate.{key}", group[key], replicas * each) for key, each in counts.items()
    ]
    return groups, {**_without(spec, "replicas"), "leaderWorkerTemplate": _without(group, *counts)}


def _pod_clique_set(obj: Json, spec: Json) -> tuple[list[PodGroup], Json]:
    """Cliques and scaling groups are sorted, since some releases list them in a random order."""
    template = spec["template"]
    scaling_groups = template.get("podCliqueScalingGroups") or []
    copies = {name: _count(group) for group in scaling_groups for name in group.get("cliqueNames") or ()}
    groups, cliques = [], []
    for clique in template.get("cliques") or ():
        labels, pod = clique.get("labels") or {}, clique["spec"].get("podSpec") or {}
        groups.append(
            PodGroup(
                f"spec.template.cliques[{clique['name']}]",
                {"labels": labels, "annotations": clique.get("annotations") or {}, "spec": {"podSpec": pod}},
                labels,
                pod,
                _count(spec) * copies.get(clique["name"], 1) * _count(clique["spec"]),
                labels.get(COMPONENT_LABEL, clique["name"]),
            )
        )
        cliques.append(
            _without(clique, "labels", "annotations") | {"spec": _without(clique["spec"], "podSpec", "replicas")}
        )
    lists = {
        "cliques": cliques,
        "podCliqueScalingGroups": [_without(group, "replicas") for group in scaling_groups],
        "resourceClaimTemplates": template.get("resourceClaimTemplates") or [],
    }
    rest = template | {key: sorted(items, key=lambda item: item["name"]) for key, items in lists.items()}
    return groups, {**_without(spec, "replicas"), "template": rest}


_KINDS: dict[str, Callable[[Json, Json], tuple[list[PodGroup], Json]]] = {
    "PodCliqueSet": _pod_clique_set,
    "LeaderWorkerSet": _leader_worker_set,
    "Pod": _pod,
    **dict.fromkeys(("Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "Job"), _replicated),
}
