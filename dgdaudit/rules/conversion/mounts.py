"""v1alpha1 lists claims to mount on the service; v1beta1 has container mounts and a single compilation cache."""

from collections.abc import Iterable, Sequence

from dgdaudit.model.objects import Json

CACHE_FLAG = "useAsCompilationCache"

Place = tuple[str, str]
"""A volume's name and where it is mounted."""


def place_of(mount: Json) -> Place:
    return mount.get("name", ""), mount.get("mountPath") or mount.get("mountPoint", "")


def places(mounts: Iterable[Json]) -> list[Place]:
    return [place_of(mount) for mount in mounts]


def cache_place(component: Json) -> Place | None:
    cache = component.get("compilationCache")
    return None if cache is None else (cache.get("pvcName", ""), cache.get("mountPath", ""))


def caches_among(mounts: Iterable[Json]) -> list[Json]:
    return [mount for mount in mounts if CACHE_FLAG in mount]


def container_mount(mount: Json) -> Json:
    name, path = place_of(mount)
    return {"name": name, "mountPath": path}


def service_mount(place: Place) -> Json:
    return {key: value for key, value in zip(("name", "mountPoint"), place, strict=True) if value}


def distinct(mounts: Iterable[Json]) -> list[Json]:
    first: dict[Place, Json] = {}
    for mount in mounts:
        first.setdefault(place_of(mount), mount)
    return list(first.values())


def counterpart(mount: Json, among: Sequence[Json]) -> Json | None:
    """The mount at the same place, or else the only one of the same volume."""
    namesakes = [other for other in among if other["name"] == mount["name"]]
    exact = next((other for other in namesakes if other["mountPath"] == mount["mountPath"]), None)
    return exact or (namesakes[0] if len(namesakes) == 1 else None)
