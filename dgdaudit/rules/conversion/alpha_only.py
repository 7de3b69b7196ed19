"""What a v1beta1 component cannot say of a v1alpha1 service. It rides in an annotation, and is put back on return."""

from dgdaudit.model.names import FRONTEND_SIDECAR_CONTAINER, MAIN_CONTAINER
from dgdaudit.model.objects import Json, dig, without
from dgdaudit.model.release import Release
from dgdaudit.rules.conversion import mounts
from dgdaudit.rules.conversion.pod_template import (
    PROBES,
    assign,
    bare_container,
    containers_of,
    from_secret,
    is_bare,
    is_empty_extra,
    is_set,
    main_container_of,
    shapes_pod,
)
from dgdaudit.rules.conversion.resources import is_lossy, native_resources
from dgdaudit.rules.pods.component import named
from dgdaudit.rules.wire import quantity_value

_VERBATIM = ("dynamoNamespace", "autoscaling", "ingress", "annotations", "labels")
_FEATURES = ("scalingAdapter", "gpuMemoryService", "failover", "checkpoint")
# A service's field, and the field of extraPodSpec.mainContainer that says the same.
_SIMPLE_TWINS = {"envs": "env", "resources": "resources", **{probe: probe for probe in PROBES}}
_TWINS = {**_SIMPLE_TWINS, "envFromSecret": "envFrom", "volumeMounts": "volumeMounts"}


def subtype_becomes_type(service: Json) -> bool:
    return service.get("componentType") == "worker" and service.get("subComponentType") in ("prefill", "decode")


def alpha_only(service: Json, release: Release, *, written_as_alpha: bool) -> Json:
    kept = {key: service[key] for key in (*_VERBATIM, "envFromSecret", "frontendSidecar") if key in service}
    if "subComponentType" in service and not subtype_becomes_type(service):
        kept["subComponentType"] = service["subComponentType"]
    if "resources" in service and is_lossy(service["resources"]):
        kept["resources"] = service["resources"]
    if "volumeMounts" in service and len(mounts.caches_among(service["volumeMounts"])) > 1:
        kept["volumeMounts"] = service["volumeMounts"]
    if "sharedMemory" in service and _is_contradictory(service["sharedMemory"]):
        kept["sharedMemory"] = service["sharedMemory"]
    if service.get("extraPodMetadata") == {}:
        kept["extraPodMetadata"] = {}
    if _extra_is_lost(service, release):
        kept["extraPodSpec"] = service["extraPodSpec"]
    for feature in _FEATURES:
        switched_off = feature in service and not service[feature].get("enabled")
        if switched_off and not (feature == "checkpoint" and release.has("disabled-checkpoint-converted")):
            kept[feature] = service[feature]
    main = service["extraPodSpec"].get("mainContainer") if "extraPodSpec" in service else None
    if main is not None and (written_as_alpha or kept or _overlaps_service(main)):
        _keep_twins(service, main, kept)
    return kept


def _is_contradictory(shared_memory: Json) -> bool:
    """Disabled yet sized, or enabled without a size."""
    return ("disabled" in shared_memory) == bool(quantity_value(shared_memory["size"]))


def _extra_is_lost(service: Json, release: Release) -> bool:
    if "extraPodSpec" not in service:
        return False
    return is_empty_extra(service["extraPodSpec"]) or (
        "frontendSidecar" in service
        and _own_sidecar(service["extraPodSpec"]) is not None
        and release.has("sidecar-name-clash-preserved")
    )


def _own_sidecar(extra: Json) -> Json | None:
    return named(extra.get("containers", ()), FRONTEND_SIDECAR_CONTAINER)


def _overlaps_service(main: Json) -> bool:
    return bool(main["name"]) or any(is_set(main, twin) for twin in (*_SIMPLE_TWINS.values(), "volumeMounts"))


def _keep_twins(service: Json, main: Json, kept: Json) -> None:
    """Records which of two equivalent places each setting was written in."""
    split = [field for field, twin in _TWINS.items() if field in service or is_set(main, twin)]
    if split or main["name"]:
        kept.update({field: service[field] for field in split if field in service})
        twins = {_TWINS[field]: main[_TWINS[field]] for field in split if _TWINS[field] in main}
        kept["extraPodSpec"] = {**kept.get("extraPodSpec", {}), "mainContainer": bare_container(main["name"]) | twins}


def restore_alpha_only(service: Json, kept: Json, component: Json, release: Release) -> None:
    """Changes `service`, which was just made from `component`. What was edited since stays as edited."""
    main = named(containers_of(component.get("podTemplate")), MAIN_CONTAINER)
    several_caches = len(mounts.caches_among(kept.get("volumeMounts", ()))) > 1
    caches_first = several_caches and release.has("both-volume-mounts-converted")
    if caches_first:
        _restore_caches(service, kept, component, main, only_mounted=True)
    for key in (*_VERBATIM, "subComponentType"):
        if key in kept:
            service.setdefault(key, kept[key])
    for feature in _FEATURES:
        if feature in kept and not kept[feature].get("enabled"):
            service.setdefault(feature, kept[feature])
    _restore_pod_fields(service, kept, release, has_main=main is not None)
    if several_caches and not caches_first:
        _restore_caches(service, kept, component, main, only_mounted=False)
    _drop_empty_extra(service, kept.get("extraPodSpec"))


def _restore_pod_fields(service: Json, kept: Json, release: Release, *, has_main: bool) -> None:
    if "sharedMemory" in kept and _is_contradictory(kept["sharedMemory"]):
        current = service.get("sharedMemory")
        if current is None or ("disabled" in current and "disabled" in kept["sharedMemory"]):
            service["sharedMemory"] = kept["sharedMemory"]
    if has_main and "resources" in kept and _means_the_same(kept["resources"], service.get("resources")):
        service["resources"] = kept["resources"]
    if "envFromSecret" in kept:
        _restore_secret(service, kept["envFromSecret"])
    if kept.get("extraPodMetadata") == {}:
        service.setdefault("extraPodMetadata", {})
    if _extra_is_lost(kept, release):
        _restore_extra(service, kept, release)
    kept_main = kept.get("extraPodSpec", {}).get("mainContainer")
    if kept_main is None:
        return
    if has_main:
        _restore_twins(service, kept, kept_main, release)
    if kept_main["name"] and service.get("extraPodSpec", {}).get("mainContainer", {}).get("name") == "":
        _edit_main(service, "name", kept_main["name"])


def _means_the_same(kept: Json, current: Json | None) -> bool:
    return kept != current and native_resources(kept) == native_resources(current or {}) and is_lossy(kept)


def _edit_main(service: Json, field: str, value: object) -> None:
    extra = service.get("extraPodSpec", {})
    main = dict(extra.get("mainContainer") or bare_container())
    assign(main, field, value)
    service["extraPodSpec"] = {**extra, "mainContainer": main}


def _restore_secret(service: Json, secret: str) -> None:
    if not secret:
        service["envFromSecret"] = ""
    elif service.get("extraPodSpec", {}).get("mainContainer", {}).get("envFrom") == from_secret(secret):
        service["envFromSecret"] = secret
        _edit_main(service, "envFrom", None)


def _restore_extra(service: Json, kept: Json, release: Release) -> None:
    service.setdefault("extraPodSpec", kept["extraPodSpec"])
    extra = service["extraPodSpec"]
    own = _own_sidecar(kept["extraPodSpec"])
    if own and not _own_sidecar(extra) and release.has("sidecar-name-clash-restored"):
        service["extraPodSpec"] = {**extra, "containers": [*extra.get("containers", ()), own]}


def _restore_twins(service: Json, kept: Json, kept_main: Json, release: Release) -> None:
    now, then = main_container_of(service, release), main_container_of(kept, release)
    for field, twin in _SIMPLE_TWINS.items():
        if field in PROBES and _mixes_ports(kept.get(field), kept_main.get(twin)):
            continue
        if (field in kept or is_set(kept_main, twin)) and now.get(twin) == then.get(twin):
            assign(service, field, kept.get(field))
            _edit_main(service, twin, kept_main.get(twin))
    if "envFromSecret" in kept and now.get("envFrom") == then.get("envFrom"):
        service["envFromSecret"] = kept["envFromSecret"]
    if "volumeMounts" in kept or "volumeMounts" in kept_main:
        before = _plain_places(then, kept)
        if before != (every := mounts.places(then["volumeMounts"])) and not release.has("both-volume-mounts-converted"):
            before = every
        if before == _plain_places(now, service):
            assign(service, "volumeMounts", _service_mounts(service, kept, kept_main))
            _edit_main(service, "volumeMounts", kept_main.get("volumeMounts"))


def _mixes_ports(probe: Json | None, override: Json | None) -> bool:
    """Go merges a named and a numbered port into a value that JSON cannot hold, so the probe always looks edited."""
    for handler in ("httpGet", "tcpSocket"):
        ports = dig(probe, handler, "port"), dig(override, handler, "port")
        if all(ports) and isinstance(ports[0], str) != isinstance(ports[1], str):
            return True
    return False


def _plain_places(main: Json, service: Json) -> list[mounts.Place]:
    caches = mounts.places(mounts.caches_among(service.get("volumeMounts", ())))
    return [place for place in mounts.places(main.get("volumeMounts", ())) if place not in caches]


def _service_mounts(service: Json, kept: Json, kept_main: Json) -> list[Json]:
    """Those that were written on the service, and any added since."""
    own = [mount for mount in kept.get("volumeMounts", ()) if mounts.CACHE_FLAG not in mount]
    on_container = mounts.places(kept_main.get("volumeMounts", ()))
    for mount in service.get("volumeMounts", ()):
        place, taken = mounts.place_of(mount), mounts.places(own)
        if mounts.CACHE_FLAG in mount and place in taken:
            own[taken.index(place)] = mount
        elif mounts.CACHE_FLAG in mount or place not in (*taken, *on_container):
            own.append(mount)
    return own


def _restore_caches(service: Json, kept: Json, component: Json, main: Json | None, *, only_mounted: bool) -> None:
    """v1beta1 has room for one compilation cache: the others come back while the first is untouched."""
    first, *others = mounts.caches_among(kept["volumeMounts"])
    mounted = mounts.places(main.get("volumeMounts", ())) if main else []
    current = service.get("volumeMounts", [])
    unedited = mounts.distinct([first, *map(mounts.service_mount, mounted)])
    if mounts.place_of(first) != mounts.cache_place(component) or current != unedited:
        return
    if only_mounted and (main is not None or shapes_pod(kept)):
        others = [mount for mount in others if mounts.place_of(mount) in mounted]
    service["volumeMounts"] = mounts.distinct([first, *others, *current])


def _drop_empty_extra(service: Json, kept_extra: Json | None) -> None:
    extra = service.get("extraPodSpec")
    if extra is None or not is_bare(extra.get("mainContainer")):
        return
    was_empty = kept_extra is not None and is_empty_extra(kept_extra)
    if not (was_empty and kept_extra and kept_extra["mainContainer"]["name"]):
        extra = without(extra, "mainContainer")
    assign(service, "extraPodSpec", extra if was_empty or not is_empty_extra(extra) else None)
