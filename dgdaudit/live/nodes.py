"""No kubelet runs on the embedded control plane, so workloads are declared ready, for a rollout to finish."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from dgdaudit.live.kube import ApiError, Kube
from dgdaudit.model.objects import Json, dig

# Long ago, so that no minReadySeconds is waited for.
_SINCE = {"status": "True", "reason": "StandIn", "message": "", "lastTransitionTime": "2020-01-01T00:00:00Z"}
MARKED_KINDS = {("apps", "Deployment"), ("apps", "StatefulSet"), ("leaderworkerset.x-k8s.io", "LeaderWorkerSet")}


def is_available(workload: Json) -> bool:
    status, wanted = workload.get("status", {}), workload["spec"].get("replicas", 1)
    counts = {status.get(count, 0) for count in ("replicas", "updatedReplicas", "readyReplicas")}
    return status.get("observedGeneration") == workload["metadata"]["generation"] and counts == {wanted}


def _ready_status(obj: Json) -> Json | None:
    """The status that is still to be written, if any."""
    if obj["kind"] == "Pod":
        gates = [gate["conditionType"] for gate in obj["spec"].get("readinessGates", [])]
        ready = {"phase": "Running", "conditions": [{"type": kind, **_SINCE} for kind in ("Ready", *gates)]}
        return None if dig(obj, "status", "phase") == "Running" else ready
    if is_available(obj):
        return None
    counts = ["replicas", "updatedReplicas", "readyReplicas"]
    counts += ["availableReplicas"] if obj["apiVersion"] == "apps/v1" else []
    return {
        "observedGeneration": obj["metadata"]["generation"],
        "conditions": [{"type": "Available", **_SINCE}],
        **dict.fromkeys(counts, obj["spec"].get("replicas", 1)),
    }


@contextmanager
def standing_in_for_nodes(kube: Kube, deployment_controller_runs: Callable[[], bool]) -> Iterator[None]:
    """Where the Deployment controller runs it owns their status, and only their Pods are marked."""
    done = threading.Event()

    def mark(path: str) -> None:
        while not done.is_set():
            with suppress(ApiError):
                for change, obj in kube.watch(path, done):
                    if change == "DELETED" or (obj["kind"] == "Deployment" and deployment_controller_runs()):
                        continue
                    if status := _ready_status(obj):
                        with suppress(ApiError):  # The driver reports a workload that never became available.
                            kube.patch(f"{kube.path(obj)}/status", {"status": status})
            done.wait(0.2)

    for resource in kube.resources():
        if (resource.group, resource.kind) in {("", "Pod"), *MARKED_KINDS}:
            threading.Thread(target=mark, args=[resource.path()], daemon=True).start()
    try:
        yield
    finally:
        done.set()
