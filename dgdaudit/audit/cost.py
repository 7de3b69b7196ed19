"""How many pods and GPUs restart."""

from collections.abc import Iterable, Mapping

from dgdaudit.audit.pod_groups import PodGroup
from dgdaudit.audit.results import Cost, Restart
from dgdaudit.model.names import GPU_CLAIM, MAIN_CONTAINER
from dgdaudit.model.objects import Json, dig


def cost_of(groups: Iterable[PodGroup], dgd: Json) -> Cost:
    spec = dgd.get("spec") or {}
    components = spec.get("services") or {it.get("name"): it for it in spec.get("components") or ()}
    totals: dict[str, tuple[int, int]] = {}
    for group in groups:
        component = dig(components, group.component) or {}
        replicas = group.replicas
        # The operator scales Grove's own objects, so the count in a PodCliqueSet may be the one it was created with.
        if group.is_clique and isinstance(component.get("replicas"), int):
            replicas = component["replicas"]
        each = group.size * _gpus_of_pod(group.spec, component) + group.shared_gpus
        pods, gpus = totals.get(group.component, (0, 0))
        totals[group.component] = (pods + replicas * group.size, gpus + replicas * each)
    return Cost(tuple(Restart(component, *total) for component, total in totals.items()))


def _gpus_of_pod(pod: Json, component: Json) -> int:
    sidecars = [it for it in pod.get("initContainers") or () if it.get("restartPolicy") == "Always"]
    containers = [*(pod.get("containers") or ()), *sidecars]
    # The GPU memory service takes the GPUs off the main container, and claims as many from a template of its own.
    if any(claim.get("name") == GPU_CLAIM for claim in pod.get("resourceClaims") or ()):
        authored = dig(component, "podTemplate", "spec", "containers") or ()
        containers.append(next((it for it in authored if it.get("name") == MAIN_CONTAINER), component))
    return sum(_gpus_in(container.get("resources") or {}) for container in containers)


def _gpus_in(resources: Mapping[str, Json]) -> int:
    amounts = {**(resources.get("requests") or {}), **(resources.get("limits") or {})}
    return sum(int(amount) for name, amount in amounts.items() if _is_gpu(name) and str(amount).isdecimal())


def _is_gpu(resource: str) -> bool:
    return resource.rpartition("/")[2] == "gpu" or resource.startswith(
        ("nvidia.com/mig-", "nvidia.com/gpu.", "gpu.intel.com/")
    )
