"""What a v1alpha1 service cannot say of a v1beta1 component. It rides in an annotation, and is put back on return."""

from collections.abc import Sequence

from dgdaudit.model.names import FRONTEND_SIDECAR_CONTAINER, MAIN_CONTAINER
from dgdaudit.model.objects import Json, without
from dgdaudit.model.release import Release
from dgdaudit.rules.conversion import mounts
from dgdaudit.rules.conversion.pod_template import (
    assign,
    bare_container,
    containers_of,
    is_bare,
    is_empty_template,
    pod_template_of,
    shapes_pod,
)
from dgdaudit.rules.conversion.resources import is_lossy
from dgdaudit.rules.pods.component import named
from dgdaudit.rules.pods.overlay import overlay

SHARED_FEATURES = ("gpuMemoryService", "failover", "checkpoint")
_SHARED_METADATA = ("labels", "annotations")
_SHARED_SIDECAR_FIELDS = ("image", "args", "env")


def beta_only(component: Json, service: Json, release: Release) -> Json:
    kept: Json = {}
    if "frontendSidecar" in component and "frontendSidecar" not in service:
        kept["frontendSidecar"] = component["frontendSidecar"]
    if "podTemplate" in component:
        returning = pod_template_of(service, release) if shapes_pod(service) else None
        template = _template_remainder(component["podTemplate"], returning, kept.get("frontendSidecar", ""))
        assign(kept, "podTemplate", template)
    if "experimental" in component:
        own = without(component["experimental"], *SHARED_FEATURES)
        if own or not component["experimental"]:
            kept["experimental"] = own
    return kept


def _template_remainder(template: Json, returning: Json | None, sidecar: str) -> Json | None:
    """`returning` is what the service alone would convert back to."""
    metadata = without(template["metadata"], *_SHARED_METADATA)
    written, returned = containers_of(template), containers_of(returning)
    names = [container["name"] for container in written]
    gains_main = returning is not None and MAIN_CONTAINER not in names
    reordered = returning is not None and names != [c["name"] for c in returned[1 if gains_main else 0 :]]
    must_mark = bool(metadata) or gains_main or (returning is None and is_empty_template(template))
    if not (must_mark or (sidecar and sidecar in names) or written != returned):
        return None
    containers = []
    for container in written:
        twin = named(returned, container["name"])
        remainder = _container_remainder(container, twin)
        if reordered or container["name"] == sidecar or not is_bare(remainder) or _is_telling_main(container, twin):
            containers.append(remainder)
    return {"metadata": metadata, "spec": {"containers": containers or None}} if containers or must_mark else None


def _container_remainder(container: Json, twin: Json | None) -> Json:
    if twin is None:
        return container
    if container["name"] == MAIN_CONTAINER:
        remainder = bare_container(MAIN_CONTAINER)
        assign(remainder, "volumeMounts", container.get("volumeMounts"))
        return remainder
    if container == twin:
        return bare_container(container["name"])
    shared = (*_SHARED_SIDECAR_FIELDS, *(["envFrom"] if container.get("envFrom") == twin.get("envFrom") else []))
    return without(container, *shared)


def _is_telling_main(container: Json, twin: Json | None) -> bool:
    """Whether the mere mention of `main` is needed: it is bare, or would come back with a mount that it lacks."""
    if container["name"] != MAIN_CONTAINER:
        return False
    own, returned = container.get("volumeMounts", ()), (twin or {}).get("volumeMounts", ())
    return is_bare(container) or any(mounts.counterpart(mount, own) is None for mount in returned)


def restore_beta_only(component: Json, kept: Json, service: Json) -> None:
    """Changes `component`, which was just made from `service`. What was edited since stays as edited."""
    if "podTemplate" in kept:
        template = _restored_template(component, kept["podTemplate"], service)
        worth_keeping = not is_empty_template(template) or is_empty_template(kept["podTemplate"])
        assign(component, "podTemplate", template if worth_keeping else None)
    if "frontendSidecar" in kept:
        sidecar = kept["frontendSidecar"]
        was_there = named(containers_of(kept.get("podTemplate")), sidecar)
        if not was_there or named(containers_of(component.get("podTemplate")), sidecar):
            component.setdefault("frontendSidecar", sidecar)
    if "experimental" in kept:
        own = without(kept["experimental"], *SHARED_FEATURES)
        if "experimental" in component or own == kept["experimental"]:
            component["experimental"] = own | component.get("experimental", {})


def _restored_template(component: Json, kept: Json, service: Json) -> Json:
    template, saved = component["podTemplate"], containers_of(kept)
    main, *others = containers_of(template)
    containers = [*_restored_main(main, named(saved, MAIN_CONTAINER), component, service), *others]
    for container in saved:
        removed = container["name"] == FRONTEND_SIDECAR_CONTAINER and "frontendSidecar" not in service
        if not (is_bare(container) or removed or named(containers, container["name"])):
            containers.append(container)
    remainder = named(saved, FRONTEND_SIDECAR_CONTAINER)
    if remainder and "frontendSidecar" in service and (sidecar := named(containers, FRONTEND_SIDECAR_CONTAINER)):
        containers[containers.index(sidecar)] = _restored_sidecar(sidecar, remainder, service["frontendSidecar"])
    metadata = without(kept["metadata"], *_SHARED_METADATA)
    return {
        "metadata": metadata | template["metadata"],
        "spec": {**template["spec"], "containers": _in_order_of(saved, containers) or None},
    }


def _restored_main(main: Json, saved: Json | None, component: Json, service: Json) -> list[Json]:
    """The main container, or nothing where conversion alone had called it into being."""
    saved_mounts = (saved or {}).get("volumeMounts", ())
    explicit = mounts.places(service.get("extraPodSpec", {}).get("mainContainer", {}).get("volumeMounts", ()))
    flat, cache = mounts.places(service.get("volumeMounts", ())), mounts.cache_place(component)
    restored = []
    for mount in main.get("volumeMounts", ()):
        place = mounts.place_of(mount)
        if place in explicit or place not in flat:
            restored.append(mount)
        elif place != cache or place in mounts.places(saved_mounts):
            restored.append((mounts.counterpart(mount, saved_mounts) or {}) | mount)
    main = dict(main)
    assign(main, "volumeMounts", restored)
    if saved is not None or ("resources" in service and is_lossy(service["resources"])):
        return [main]
    only_cache = all(place == cache for place in mounts.places(restored))
    return [] if only_cache and is_bare(without(main, "volumeMounts")) else [main]


def _restored_sidecar(sidecar: Json, remainder: Json, spec: Json) -> Json:
    fields = without(remainder, *_SHARED_SIDECAR_FIELDS)
    secret = spec.get("envFromSecret")
    if secret and not _secret_names(sidecar) == _secret_names(fields) == [secret]:
        fields.pop("envFrom", None)
    return overlay(sidecar, fields)


def _secret_names(container: Json) -> list[str | None]:
    return [source.get("secretRef", {}).get("name") for source in container.get("envFrom", ())]


def _in_order_of(saved: Sequence[Json], containers: list[Json]) -> list[Json]:
    order = [container["name"] for container in saved]
    if len(order) != len(containers) or any(container["name"] not in order for container in containers):
        return containers
    return sorted(containers, key=lambda container: order.index(container["name"]))
