"""Keeps DGDs' pods from ever being created in a real cluster, with a quota of none: nothing hashed is touched."""

import time
from collections.abc import Callable, Iterator

from dgdaudit.live.kube import ApiError, Kube, tolerating
from dgdaudit.model.errors import UserError
from dgdaudit.model.objects import Json

QUOTA = "dgdaudit-no-pods"
ENFORCED_SECONDS = 60.0
POD_MAKERS = (
    *("Pod", "Deployment", "ReplicaSet", "StatefulSet", "DaemonSet", "Job", "CronJob", "ReplicationController"),
    *("LeaderWorkerSet", "PodCliqueSet", "PodCliqueScalingGroup", "PodClique"),
)
# It meets the restricted Pod Security Standard, since the quota is the last to be asked.
_PROBE = {
    "name": "probe",
    "image": "dgdaudit.invalid/never-pulled",
    "securityContext": {
        "allowPrivilegeEscalation": False,
        "runAsNonRoot": True,
        "capabilities": {"drop": ["ALL"]},
        "seccompProfile": {"type": "RuntimeDefault"},
    },
}


def forbid_pods(kube: Kube, namespace: str, record: Callable[[Json], None]) -> None:
    """Returns only once the server has refused a dry-run pod because of the quota."""
    metadata, none = {"name": QUOTA, "namespace": namespace}, {"pods": "0"}
    answer = "the pod was admitted"
    try:
        with tolerating(409):
            quota = kube.create(
                {"apiVersion": "v1", "kind": "ResourceQuota", "metadata": metadata, "spec": {"hard": none}}
            )
            record(quota)
            # Admission reads the status, which the quota controller would fill in only later.
            kube.patch(f"{kube.path(quota)}/status", {"status": {"hard": none, "used": none}})
    except ApiError as error:
        raise UserError(f"cannot keep pods from starting in the namespace {namespace}: {error}") from None
    deadline = time.monotonic() + ENFORCED_SECONDS
    while time.monotonic() < deadline:
        try:
            kube.create(
                {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": {"containers": [_PROBE]}},
                dryRun="All",
            )
        except ApiError as error:
            answer = str(error)
            if f"exceeded quota: {QUOTA}" in answer:
                return
        time.sleep(0.1)
    raise UserError(f"the quota that keeps pods from starting in {namespace} was not seen to hold ({answer})")


def workloads_in(kube: Kube, namespace: str) -> Iterator[Json]:
    """Pods, and all that would make some."""
    served = {(each.group, each.kind): each for each in reversed(kube.resources()) if each.kind in POD_MAKERS}
    for resource in served.values():
        with tolerating(404):
            yield from ({**obj, "kind": resource.kind} for obj in kube.metadata(resource.path(namespace)))
