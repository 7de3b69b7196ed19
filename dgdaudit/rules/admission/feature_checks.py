"""The validating webhook's rules about the GPU memory service, failover, checkpoints and power limits."""

import re

from dgdaudit.model.names import MAIN_CONTAINER, WORKER_TYPES
from dgdaudit.model.objects import dig
from dgdaudit.rules.admission.request import (
    NEEDS_GROVE,
    POWER_LIMIT_ANNOTATION,
    Check,
    Group,
    Part,
    Span,
    is_inter_pod,
)
from dgdaudit.rules.outcomes import ReconcileFailed
from dgdaudit.rules.pods import gpu_count

_POSITIVE = re.compile(r"\+?0*[1-9][0-9]{0,17}")
_PYTHON_MODULE = re.compile(r"(?:[^\0]*/)?python(?:3|3\.[^\0/]*)?(?:\0-(?:bb?|OO?|vv?|[BdEiIPqsSux]))*\0-m\0[^-\0]")


def _lacks_gpu(part: Part) -> bool:
    if part.spec is part.service:
        resources = part.service.get("resources")
        return not _POSITIVE.fullmatch(dig(resources, "limits", "gpu") or dig(resources, "requests", "gpu") or "")
    try:
        return gpu_count(part.main.get("resources") or {}) < 1
    except ReconcileFailed:
        return True


def _stray_clients(part: Part) -> str:
    names = [] if is_inter_pod(part.gms) else dig(part.gms, "extraClientContainers") or []
    return ", ".join(name for name in names if name not in part.containers or names.count(name) > 1)


def _restore_launch(part: Part) -> str | None:
    """The command line that a checkpoint is restored into, joined by NULs."""
    if not part.checkpoint.get("enabled") or part.type not in WORKER_TYPES or part.failover is not None:
        return None
    target = part.containers.get(part.checkpoint.get("targetContainerName") or MAIN_CONTAINER, {})
    return "\0".join([*(target.get("command") or ["/bin/sh"]), *target.get("args", ())])


def _claims_devices(part: Part) -> bool:
    containers = [*part.containers.values(), *part.pod.get("initContainers", ())]
    return part.gms is not None or any(dig(container, "resources", "claims") for container in containers)


_GMS = (
    Check(lambda part: part.type not in WORKER_TYPES, "gpuMemoryService is for worker, prefill and decode only"),
    Check(_lacks_gpu, "gpuMemoryService needs a limit of at least one whole GPU"),
    Check(
        lambda part: is_inter_pod(part.gms),
        "inter-pod gpuMemoryService needs a later operator",
        Span(until="inter-pod-gms-admitted"),
    ),
    Check(lambda part: is_inter_pod(part.gms) and not part.request.on_grove, f"inter-pod GMS {NEEDS_GROVE}"),
    Check(
        lambda part: is_inter_pod(part.gms) and part.request.spec.get("backendFramework") != "vllm",
        "inter-pod gpuMemoryService needs spec.backendFramework: vllm",
    ),
    Check(
        _stray_clients,
        "extraClientContainers must name containers of the pod, each once: {}",
        Span("gms-clients-must-exist"),
    ),
)
_FAILOVER = (
    Check(
        lambda part: part.gms is None or is_inter_pod(part.gms) != is_inter_pod(part.failover),
        "failover needs gpuMemoryService in the same mode",
    ),
    Check(
        lambda part: not is_inter_pod(part.failover) and dig(part.failover, "numShadows") not in (None, 1),
        "intra-pod failover has exactly one shadow; numShadows needs the inter-pod mode",
    ),
)
_CHECKPOINT = (
    Check(
        lambda part: part.checkpoint.get("enabled") and not part.request.operator.settings.get("checkpoint.enabled"),
        "checkpoint needs an operator installed with dynamo-operator.checkpoint.enabled=true",
        Span("checkpoint-needs-operator-setting"),
    ),
    Check(
        lambda part: (
            part.checkpoint.get("enabled")
            and part.gms is not None
            and not (
                part.request.operator.settings.get("featureGates.gmsSnapshot") and part.release.has("gms-snapshot-gate")
            )
        ),
        "checkpoint cannot be combined with gpuMemoryService under this operator",
        Span(until="checkpoint-allowed-with-intra-pod-gms"),
    ),
    Check(
        lambda part: part.checkpoint.get("enabled") and is_inter_pod(part.gms),
        "checkpoint cannot be combined with inter-pod gpuMemoryService",
        Span("checkpoint-allowed-with-intra-pod-gms"),
    ),
    Check(
        lambda part: part.checkpoint.get("enabled") and part.failover is not None,
        "checkpoint cannot be combined with failover",
        Span("checkpoint-allowed-with-intra-pod-gms", "checkpoint-allowed-with-failover"),
    ),
    Check(
        lambda part: (
            dig(part.checkpoint, "job", "gmsClientContainers") and (part.gms is None or is_inter_pod(part.gms))
        ),
        "checkpoint.job.gmsClientContainers needs intra-pod gpuMemoryService",
    ),
    Check(
        lambda part: (launch := _restore_launch(part)) and not _PYTHON_MODULE.match(launch),
        "checkpoint needs a target container whose command runs `python -m MODULE` directly, with no shell",
        Span("checkpoint-needs-python-command"),
        _restore_launch,
    ),
)
_POWER = (
    Check(
        lambda part: not _POSITIVE.fullmatch(part.power_limit),
        f"the annotation {POWER_LIMIT_ANNOTATION} must be a whole number of watts above zero",
        Span("power-limit-checked"),
    ),
    Check(
        _claims_devices,
        f"the annotation {POWER_LIMIT_ANNOTATION} cannot be combined with gpuMemoryService or resource claims",
        Span("power-limit-checked"),
    ),
)
FEATURE_GROUPS: tuple[Group, ...] = (
    (lambda part: part.gms is not None, _GMS),
    (lambda part: part.failover is not None, _FAILOVER),
    (lambda part: part.checkpoint, _CHECKPOINT),
    (lambda part: part.power_limit is not None, _POWER),
)
