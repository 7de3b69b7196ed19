"""How many GPUs a container has. Launch flags are computed from it, and releases count differently."""

from math import ceil

from dgdaudit.model.names import NVIDIA_GPU
from dgdaudit.model.objects import Json, dig
from dgdaudit.rules.outcomes import ReconcileFailed, Unsupported
from dgdaudit.rules.pods.commands import parse_int
from dgdaudit.rules.pods.component import named
from dgdaudit.rules.pods.draft import Draft, choose
from dgdaudit.rules.wire import quantity_value


def is_gpu(resource: str) -> bool:
    name = resource.lower()
    return name == "gpu" or name.endswith("/gpu") or "/mig-" in name or name.startswith("gpu.")


def gpu_count(resources: Json | None) -> int:
    """The first GPU resource by name among the limits, or else among the requests."""
    for side in ("limits", "requests"):
        amounts = dig(resources, side) or {}
        if name := min(filter(is_gpu, amounts), default=None):
            count = quantity_value(amounts[name])
            if count.denominator != 1:
                raise ReconcileFailed(f'{name} must be a whole number, not "{amounts[name]}"')
            return int(count)
    return 0


def engine_gpus(draft: Draft) -> int:
    release, service = draft.release, draft.component.service
    sides = ("limits",) if draft.place.backend == "vllm" else ("requests", "limits")
    if service:
        counts = (parse_int(dig(service, "resources", side, "gpu") or "") for side in sides)
        return next((count for count in counts if count is not None), 0)

    resources = draft.main["resources"]
    try:
        limited: int | None = gpu_count(resources)
    except ReconcileFailed:
        if release.has("gpu-count-limits-first"):
            raise
        limited = None
    if limited == 0 and resources.get("claims") and release.has("gpu-count-from-claims"):
        raise _claims_problem(draft)
    requested = _loose_count(resources, ("requests", "limits"))
    if limited is not None and limited != requested and release.has("gpu-count-limits-first"):
        return limited
    return choose(release, "vllm-gpu-count-requests-first", before=_loose_count(resources, sides), after=requested)


def _loose_count(resources: Json, sides: tuple[str, ...]) -> int:
    for side in sides:
        amounts = resources.get(side) or {}
        names = [NVIDIA_GPU] if NVIDIA_GPU in amounts else filter(_resembles_gpu, amounts)
        counts = {ceil(quantity_value(amounts[name])) for name in names}
        if len(counts) > 1:
            raise Unsupported(f"the {side} name several kinds of GPU, and the operator may count any one. Keep one")
        if counts:
            return counts.pop()
    return 0


def _resembles_gpu(resource: str) -> bool:
    name = resource.lower()
    return name == "gpu" or name.endswith("/gpu") or ".com/gpu" in name or "/mig-" in f"/{name}"


def _claims_problem(draft: Draft) -> Exception:
    for claim in draft.main["resources"]["claims"]:
        if not named(draft.component.pod.get("resourceClaims"), claim.get("name", "")):
            return ReconcileFailed(f'the main container uses the claim "{claim.get("name")}", which the pod lacks')
    return Unsupported(
        "the engine's launch depends on the GPUs of its resource claims, which only the cluster knows. "
        "Run `dgdaudit handoff` to settle it"
    )
