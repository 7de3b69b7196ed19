"""A multinode component deployment without Grove."""

from dgdaudit.model.names import NVIDIA_GPU, SELECTOR_LABEL, SUBTYPE_LABEL, TYPE_LABEL
from dgdaudit.model.objects import ALPHA, Json, dig, labels_of, without
from dgdaudit.rules.components import node_count
from dgdaudit.rules.operator import Operator
from dgdaudit.rules.outcomes import ReconcileFailed, Unsupported
from dgdaudit.rules.pods import Role
from dgdaudit.rules.pods.component import main_container
from dgdaudit.rules.workloads.checkpoints import replicas_of
from dgdaudit.rules.workloads.component_pods import Component, pod_template
from dgdaudit.rules.workloads.metadata import Strings, present
from dgdaudit.rules.workloads.sync import Existing, synced, whole

INSTANCE_LABEL = "instance-id"

_MOST_INSTANCES = 1024
# LeaderWorkerSet names a StatefulSet "<name>-<index>", whose pods get a label of that name and 11 more characters.
_LONGEST_STATEFUL_SET = 52


def leader_worker_sets(component: Component, operator: Operator, existing: Existing) -> list[Json]:
    release, spec, name = operator.release, component.dcd["spec"], component.dcd["metadata"]["name"]
    replicas = replicas_of(spec).get("replicas", 1)
    if len(f"{name}-0-{replicas}") > _LONGEST_STATEFUL_SET and release.has("long-lws-names-fixed"):
        raise Unsupported(
            f"{release.name} may rename LeaderWorkerSet {name}-0, which is too long, and the rules do not know how. "
            "Run `dgdaudit handoff` with the real operator"
        )
    if release.has("one-lws-per-component"):
        stored = synced(_set(component, operator, f"{name}-0", replicas, {}), existing, release)
        if INSTANCE_LABEL in labels_of(stored):
            labels = without(labels_of(stored), INSTANCE_LABEL)
            stored = {**stored, "metadata": {**stored["metadata"], "labels": labels}}
        return [stored]
    if replicas > _MOST_INSTANCES:
        raise Unsupported(f"{name} would have {replicas} LeaderWorkerSets; the rules stop at {_MOST_INSTANCES}")
    return [
        synced(_set(component, operator, f"{name}-{index}", 1, {INSTANCE_LABEL: str(index)}), existing, release)
        for index in range(replicas)
    ]


def _set(component: Component, operator: Operator, name: str, replicas: int, instance: Strings) -> Json:
    dcd = component.dcd
    if not _has_gpu_limit(dcd) and not operator.release.has("lws-gpu-limit-optional"):
        raise ReconcileFailed(f"{component.name}: GPU limit is not set for LWS worker pod")
    labels = _pod_labels(component, operator) | instance
    group = {
        "leaderTemplate": _template(component, Role.LEADER, labels | {"role": "leader"}, name, operator),
        "workerTemplate": _template(component, Role.WORKER, labels | {"role": "worker"}, name, operator),
        "size": node_count(dcd["spec"]),
    }
    spec = {
        "replicas": replicas,
        "leaderWorkerTemplate": group,
        "rolloutStrategy": {"type": ""},
        "startupPolicy": "LeaderCreated",
    }
    return whole("leaderworkerset.x-k8s.io/v1", "LeaderWorkerSet", name, dcd, spec, labels=component.labels | instance)


def _has_gpu_limit(dcd: Json) -> bool:
    if dcd["apiVersion"] == ALPHA:
        return bool(dig(dcd["spec"], "resources", "limits", "gpu"))
    return dig(main_container(dcd["spec"]), "resources", "limits", NVIDIA_GPU) not in (None, "0")


def _pod_labels(component: Component, operator: Operator) -> Strings:
    """The component's own labels are laid over its pod template once more."""
    labels = component.labels
    if component.dcd["apiVersion"] == ALPHA:
        return labels
    typed = labels | present({TYPE_LABEL: component.type})
    declared = component.dcd["spec"].get("type", "")
    if component.type != declared and not labels.get(SUBTYPE_LABEL):
        typed[SUBTYPE_LABEL] = declared
    differs = component.pod_labels | typed != component.pod_labels | labels
    return typed if differs and operator.release.has("lws-legacy-worker-labels") else labels


def _template(component: Component, role: Role, labels: Strings, group: str, operator: Operator) -> Json:
    template = pod_template(component, role, operator)
    metadata, pod = dict(template["metadata"]), template["spec"]
    metadata["labels"] = without(metadata["labels"] | labels, SELECTOR_LABEL)
    if not operator.release.has("lws-without-volcano-scheduler"):
        metadata["annotations"] = {**metadata.get("annotations", {}), "scheduling.k8s.io/group-name": group}
        pod = {**pod, "schedulerName": "volcano"}
    main = next((container for container in pod["containers"] if container["name"] == "main"), None)
    if main is None:
        raise ReconcileFailed(f"{component.name}: main container not found in pod spec")
    for key in ("command", "args"):
        if not main.get(key):
            raise ReconcileFailed(f"{component.name}: the main container of an LWS pod needs {key}")
    return {"metadata": metadata, "spec": pod}
