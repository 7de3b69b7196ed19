"""Claims, the compilation cache and shared memory: their mounts, their volumes, and the order of both."""

from collections.abc import Sequence

from dgdaudit.model.names import VLLM_CACHE
from dgdaudit.model.objects import Json
from dgdaudit.rules.outcomes import ReconcileFailed
from dgdaudit.rules.pods.component import named
from dgdaudit.rules.pods.draft import Draft, choose, extend, put

_SHARED_MEMORY = "shared-memory"
_SHARED_MEMORY_MOUNT = {"name": _SHARED_MEMORY, "mountPath": "/dev/shm"}


def mount_claims(draft: Draft) -> None:
    """Mounts the claims that the component names outside its containers."""
    component = draft.component
    for wanted in component.service.get("volumeMounts", ()):
        path = wanted.get("mountPoint") or (_default_cache(draft) if wanted.get("useAsCompilationCache") else "")
        if not (wanted.get("name") and path):
            raise ReconcileFailed("each of volumeMounts needs a name and a mountPoint")
        extend(draft.main, "volumeMounts", {"name": wanted["name"], "mountPath": path})
    if (cache := component.spec.get("compilationCache")) is not None:
        _mount_cache(draft, cache)
    if not component.service:
        for mount in draft.main.get("volumeMounts", ()):
            if not (mount.get("name") and mount.get("mountPath")):
                raise ReconcileFailed(f'the volume mount "{mount.get("name", "")}" needs a name and a mountPath')


def cache_directory(draft: Draft) -> str | None:
    """Where the engine is told that its compilation cache lies."""
    component = draft.component
    if (cache := component.spec.get("compilationCache")) is not None:
        path = cache.get("mountPath")
    elif cache := next((m for m in component.service.get("volumeMounts", ()) if m.get("useAsCompilationCache")), None):
        path = cache.get("mountPoint")
    else:
        return None
    return path or (VLLM_CACHE if draft.release.has("vllm-cache-root-for-default-path") else None)


def add_claim_volumes(draft: Draft) -> None:
    component = draft.component
    extend(draft.spec, "volumes", *(_claim(mount["name"]) for mount in component.service.get("volumeMounts", ())))
    if (cache := component.spec.get("compilationCache")) is None:
        return
    claim = cache["pvcName"]
    sources = [v.get("persistentVolumeClaim") for v in draft.spec.get("volumes", ()) if v.get("name") == claim]
    if not sources:
        extend(draft.spec, "volumes", _claim(claim))
    elif sources != [{"claimName": claim}] and draft.release.has("compilation-cache-checked"):
        raise ReconcileFailed(f'the volume "{claim}" must be the writable compilation cache claim of that name')


def add_shared_memory(draft: Draft, own_mounts: Sequence[Json]) -> None:
    """`own_mounts` are the main container's mounts from before the backend added any."""
    size = draft.component.shared_memory or "8Gi"
    if size == "0":
        return
    volume = {"name": _SHARED_MEMORY, "emptyDir": {"medium": "Memory", "sizeLimit": size}}
    mounts, volumes = draft.main.get("volumeMounts", ()), draft.spec.get("volumes", ())
    other_mounts = [m for m in mounts if m.get("name") != _SHARED_MEMORY and m.get("mountPath") != "/dev/shm"]
    other_volumes = [v for v in volumes if v.get("name") != _SHARED_MEMORY]
    draft.main["volumeMounts"], draft.spec["volumes"] = choose(
        draft.release,
        "shared-memory-mounted-last",
        before=([*own_mounts, _SHARED_MEMORY_MOUNT, *mounts[len(own_mounts) :]], [*volumes, volume]),
        after=([*other_mounts, _SHARED_MEMORY_MOUNT], [*other_volumes, volume]),
    )


def arrange_volumes(draft: Draft) -> None:
    """A v1beta1 mount without a volume stands for the claim of that name."""
    if draft.component.service:
        return
    volumes = draft.spec.get("volumes", [])
    by_name = {volume.get("name"): volume for volume in volumes}
    mounted = [mount["name"] for mount in draft.main.get("volumeMounts", ())]
    distinct = list(dict.fromkeys(mounted))
    mounted = choose(draft.release, "one-volume-for-repeated-mounts", before=mounted, after=distinct)
    in_mount_order = [by_name.get(name) or _claim(name) for name in mounted]
    in_mount_order += [volume for volume in volumes if volume.get("name") not in distinct]

    implied = [_claim(name) for name in mounted if name not in by_name]
    authored = volumes.index(memory) if (memory := named(volumes, _SHARED_MEMORY)) else len(volumes)
    as_written = [*volumes[:authored], *implied, *volumes[authored:]]
    put(draft.spec, "volumes", choose(draft.release, "volumes-in-mount-order", before=as_written, after=in_mount_order))


def _claim(name: str) -> Json:
    return {"name": name, "persistentVolumeClaim": {"claimName": name}}


def _default_cache(draft: Draft) -> str:
    if draft.place.backend != "vllm":
        raise ReconcileFailed(f"a compilation cache needs a mount path with the backend {draft.place.backend}")
    return VLLM_CACHE


def _mount_cache(draft: Draft, cache: Json) -> None:
    if not (claim := cache.get("pvcName")):
        raise ReconcileFailed("compilationCache needs a pvcName")
    path = cache.get("mountPath") or _default_cache(draft)
    mounts = draft.main.get("volumeMounts", [])
    completed = [{**m, "mountPath": path} if m.get("name") == claim and not m.get("mountPath") else m for m in mounts]
    at_path = [index for index, mount in enumerate(completed) if mount.get("mountPath") == path]
    if any(completed[index].get("name") != claim or completed[index].get("readOnly") for index in at_path):
        if draft.release.has("compilation-cache-checked"):
            raise ReconcileFailed(f'"{path}" must be a writable mount of the compilation cache "{claim}" alone')
    elif at_path and draft.release.has("compilation-cache-mounted-once"):
        draft.main["volumeMounts"] = [mount for index, mount in enumerate(completed) if index not in at_path[1:]]
        return
    extend(draft.main, "volumeMounts", {"name": claim, "mountPath": path})
