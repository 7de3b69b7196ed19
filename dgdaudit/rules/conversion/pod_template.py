"""Folds the many pod-shaping fields of a v1alpha1 service into one pod template, and takes it apart again."""

from collections.abc import Iterable, Sequence
from typing import Any

from dgdaudit.model.names import FRONTEND_SIDECAR_CONTAINER, MAIN_CONTAINER
from dgdaudit.model.objects import Json
from dgdaudit.model.release import Release
from dgdaudit.rules.conversion import mounts
from dgdaudit.rules.conversion.resources import alpha_resources, native_resources
from dgdaudit.rules.pods.component import named
from dgdaudit.rules.pods.overlay import overlay

PROBES = ("livenessProbe", "readinessProbe")
_POD_FIELDS = frozenset({"resources", "envs", "envFromSecret", *PROBES, "extraPodMetadata", "frontendSidecar"})


def bare_container(name: str = "") -> Json:
    return {"name": name, "resources": {}}


def is_bare(container: Json | None) -> bool:
    return container is None or (len(container) == 2 and not container["resources"])


def is_set(container: Json, field: str) -> bool:
    return bool(container["resources"]) if field == "resources" else field in container


def assign(fields: Json, key: str, value: Any) -> None:
    """Sets a field, or omits it as Go omits a nil pointer or an empty list."""
    if value is None or value == []:
        fields.pop(key, None)
    else:
        fields[key] = value


def containers_of(template: Json | None) -> Sequence[Json]:
    return (template and template["spec"]["containers"]) or ()


def is_empty_template(template: Json) -> bool:
    return not template["metadata"] and len(template["spec"]) == 1 and not containers_of(template)


def is_empty_extra(extra: Json) -> bool:
    return extra.keys() <= {"mainContainer"} and is_bare(extra.get("mainContainer"))


def shapes_pod(service: Json) -> bool:
    return (
        not _POD_FIELDS.isdisjoint(service)
        or not is_empty_extra(service.get("extraPodSpec", {}))
        or any(mounts.CACHE_FLAG not in mount for mount in service.get("volumeMounts", ()))
    )


def from_secret(name: str) -> list[Json]:
    return [{"secretRef": {"name": name}}]


def pod_template_of(service: Json, release: Release) -> Json:
    pod = dict(service.get("extraPodSpec", ()))
    pod.pop("mainContainer", None)
    others = [container for container in pod.get("containers", ()) if container["name"] != MAIN_CONTAINER]
    if "frontendSidecar" in service and not named(others, FRONTEND_SIDECAR_CONTAINER):
        others.append(_sidecar_container(service["frontendSidecar"]))
    pod["containers"] = [main_container_of(service, release), *others]
    return {"metadata": service.get("extraPodMetadata", {}), "spec": pod}


def main_container_of(service: Json, release: Release) -> Json:
    """The service's own fields, overridden by `extraPodSpec.mainContainer`."""
    own: Json = {"resources": native_resources(service["resources"]) if "resources" in service else {}}
    if "envs" in service:
        own["env"] = service["envs"]
    if service.get("envFromSecret"):
        own["envFrom"] = from_secret(service["envFromSecret"])
    if "volumeMounts" in service:
        own["volumeMounts"] = [mounts.container_mount(mount) for mount in service["volumeMounts"]]
    for probe in PROBES:
        if probe in service:
            own[probe] = service[probe]
    extra = service["extraPodSpec"].get("mainContainer") if "extraPodSpec" in service else None
    main = own if extra is None else _overridden(own, extra, release)
    main["name"] = MAIN_CONTAINER
    return main


def _overridden(own: Json, extra: Json, release: Release) -> Json:
    main = overlay(own, extra)
    if "env" in extra:
        main["env"] = _replacing_by_name(own.get("env", ()), extra["env"])
    if "volumeMounts" in own and "volumeMounts" in extra and _keeps_both_mounts(release):
        main["volumeMounts"] = [*extra["volumeMounts"], *own["volumeMounts"]]
    return main


def _keeps_both_mounts(release: Release) -> bool:
    return release.has("both-volume-mounts-converted") or not release.has("service-mounts-lost-in-conversion")


def _replacing_by_name(variables: Iterable[Json], overrides: Iterable[Json]) -> list[Json]:
    """Unlike rendering, conversion keeps the order, and any repeats among `variables`."""
    merged = list(variables)
    position = {variable["name"]: index for index, variable in enumerate(merged)}
    for variable in overrides:
        index = position.setdefault(variable["name"], len(merged))
        merged[index : index + 1] = [variable]
    return merged


def _sidecar_container(sidecar: Json) -> Json:
    container = bare_container(FRONTEND_SIDECAR_CONTAINER)
    assign(container, "image", sidecar.get("image") or None)
    assign(container, "args", sidecar.get("args"))
    assign(container, "env", sidecar.get("envs"))
    if sidecar.get("envFromSecret"):
        container["envFrom"] = from_secret(sidecar["envFromSecret"])
    return container


def spread_template(template: Json, service: Json, sidecar: Json | None) -> None:
    """Fills in `service`. `sidecar` is the v1alpha1 frontend sidecar that the template was made with, if any."""
    if metadata := {key: value for key, value in template["metadata"].items() if key in ("annotations", "labels")}:
        service["extraPodMetadata"] = metadata
    main = named(containers_of(template), MAIN_CONTAINER)
    others = list(containers_of(template))
    if main is not None:
        others.remove(main)
    if sidecar is not None and (container := named(others, FRONTEND_SIDECAR_CONTAINER)):
        service["frontendSidecar"] = _sidecar_spec(container, sidecar)
        others = [other for other in others if other["name"] != FRONTEND_SIDECAR_CONTAINER]
    extra = dict(template["spec"])
    assign(extra, "containers", others)
    if main is not None and not is_bare(rest := _spread_main(main, service)):
        extra["mainContainer"] = rest
    if extra:
        service["extraPodSpec"] = extra


def _spread_main(main: Json, service: Json) -> Json:
    rest = {**main, "name": "", "resources": {}}
    if main["resources"]:
        service["resources"] = alpha_resources(main["resources"])
    if mounted := rest.pop("volumeMounts", None):
        flat = map(mounts.service_mount, mounts.places(mounted))
        service["volumeMounts"] = mounts.distinct([*service.get("volumeMounts", ()), *flat])
    if "env" in rest:
        service["envs"] = rest.pop("env")
    for probe in PROBES:
        if probe in rest:
            service[probe] = rest.pop(probe)
    return rest


def _sidecar_spec(container: Json, original: Json) -> Json:
    sidecar = {"image": container.get("image", "")}
    assign(sidecar, "args", container.get("args"))
    assign(sidecar, "envs", container.get("env"))
    sources = container.get("envFrom", ())
    if len(sources) == 1 and sources[0].keys() == {"secretRef"}:
        sidecar["envFromSecret"] = sources[0]["secretRef"].get("name", "")
    elif original.get("envFromSecret") == "":
        sidecar["envFromSecret"] = ""
    return sidecar
