"""The pods behind each kind of workload: which templates make them, and how many."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from dgdaudit.model.names import COMPONENT_LABEL, TYPE_LABEL, WORKER_TYPES
from dgdaudit.model.objects import Json, dig, labels_of, without


@dataclass(frozen=True, slots=True)
class PodGroup:
    """Identical pods of one workload."""

    path: str
    """Where their template is in the workload."""
    template: Json
    """All that replaces them when it changes."""
    labels: dict[str, str]
    spec: Json
    component: str
    replicas: int = 1
    size: int = 1
    """Pods in each replica."""
    gang: str | None = None
    """Groups of one workload with the same gang are replaced together, whichever of them changes."""
    is_clique: bool = False
    shared_gpus: int = 0
    """What each replica's gang claims, counted on one of the groups that share it."""

    @property
    def count(self) -> int:
        return self.replicas * self.size

    @property
    def is_worker(self) -> bool:
        return self.labels.get(TYPE_LABEL) in WORKER_TYPES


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


def _count(spec: Json, key: str = "replicas") -> int:
    count: Any = spec.get(key)
    return count if isinstance(count, int) else 1


def _templated(obj: Json, path: str, template: Json, size: int = 1, gang: str | None = None) -> PodGroup:
    labels = dig(template, "metadata", "labels") or {}
    component = labels.get(COMPONENT_LABEL) or labels_of(obj).get(COMPONENT_LABEL) or obj["metadata"]["name"]
    return PodGroup(path, template, labels, template.get("spec") or {}, component, _count(obj["spec"]), size, gang)


def _replicated(obj: Json, spec: Json) -> tuple[list[PodGroup], Json]:
    return [_templated(obj, "spec.template", spec["template"])], without(spec, "template", "replicas")


def _pod(obj: Json, spec: Json) -> tuple[list[PodGroup], Json]:
    return [PodGroup("spec", spec, labels_of(obj), spec, obj["metadata"]["name"])], {}


def _leader_worker_set(obj: Json, spec: Json) -> tuple[list[PodGroup], Json]:
    group = spec["leaderWorkerTemplate"]
    size = _count(group, "size")
    counts = (
        {"leaderTemplate": 1, "workerTemplate": size - 1} if "leaderTemplate" in group else {"workerTemplate": size}
    )
    groups = [
        _templated(obj, f"spec.leaderWorkerTemplate.{key}", group[key], each, "group") for key, each in counts.items()
    ]
    return groups, {**without(spec, "replicas"), "leaderWorkerTemplate": without(group, *counts)}


def _pod_clique_set(obj: Json, spec: Json) -> tuple[list[PodGroup], Json]:
    """Cliques and scaling groups are sorted, since some releases list them in a random order."""
    template = spec["template"]
    scaling_groups = template.get("podCliqueScalingGroups") or []
    gangs = {name: group for group in scaling_groups for name in group.get("cliqueNames") or ()}
    shared = _shared_gpus(template)
    groups, cliques = [], []
    for clique in template.get("cliques") or ():
        labels, pod = clique.get("labels") or {}, clique["spec"].get("podSpec") or {}
        gang = gangs.get(clique["name"])
        groups.append(
            PodGroup(
                f"spec.template.cliques[{clique['name']}]",
                {"labels": labels, "annotations": clique.get("annotations") or {}, "spec": {"podSpec": pod}},
                labels,
                pod,
                labels.get(COMPONENT_LABEL, clique["name"]),
                replicas=_count(spec) * _count(gang or clique["spec"]),
                size=_count(clique["spec"]) if gang else 1,
                gang=gang["name"] if gang else None,
                is_clique=True,
                shared_gpus=shared.get(clique["name"], 0),
            )
        )
        cliques.append(
            without(clique, "labels", "annotations") | {"spec": without(clique["spec"], "podSpec", "replicas")}
        )
    lists = {
        "cliques": cliques,
        "podCliqueScalingGroups": [without(group, "replicas") for group in scaling_groups],
        "resourceClaimTemplates": template.get("resourceClaimTemplates") or [],
    }
    rest = template | {key: sorted(items, key=lambda item: item["name"]) for key, items in lists.items()}
    return groups, {**without(spec, "replicas"), "template": rest}


def _shared_gpus(template: Json) -> dict[str, int]:
    """The devices that each replica of a scaling group claims, under the name of its first clique."""
    devices = {
        claim["name"]: sum(
            _count(request.get("exactly") or {}, "count")
            for request in dig(claim, "templateSpec", "spec", "devices", "requests") or ()
        )
        for claim in template.get("resourceClaimTemplates") or ()
    }
    return {
        group["cliqueNames"][0]: sum(devices.get(share["name"], 0) for share in group["resourceSharing"])
        for group in template.get("podCliqueScalingGroups") or ()
        if group.get("resourceSharing")
    }


_KINDS: dict[str, Callable[[Json, Json], tuple[list[PodGroup], Json]]] = {
    "PodCliqueSet": _pod_clique_set,
    "LeaderWorkerSet": _leader_worker_set,
    "Pod": _pod,
    **dict.fromkeys(("Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "Job"), _replicated),
}
