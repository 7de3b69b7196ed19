"""Whole DGDs and component deployments, from one API version to the other."""

from itertools import pairwise

from dgdaudit.catalog.layouts import layout_of
from dgdaudit.model.objects import ALPHA, BETA, DCD_KIND, DGD_KIND, Json
from dgdaudit.model.release import Release
from dgdaudit.rules.conversion.alpha_only import alpha_only
from dgdaudit.rules.conversion.annotations import SPEC_ANNOTATIONS, carried_spec, carries_anything, carrying, sealed
from dgdaudit.rules.conversion.beta_only import beta_only
from dgdaudit.rules.conversion.components import to_component, to_service
from dgdaudit.rules.outcomes import Refused, Unsupported
from dgdaudit.rules.reuse import reused

_BETA_NAMES = {
    "envs": "env",
    "topologyProfile": "clusterTopologyName",
    "services": "components",
    "service": "component",
    "updatedServices": "updatedComponents",
}
_OUTLINE = ("labels", "annotations", "subComponentType", "ingress")
_ALPHA_NAMES = {beta: alpha for alpha, beta in _BETA_NAMES.items()}


def in_version(obj: Json, api_version: str, release: Release) -> Json:
    return to_alpha(obj, release) if api_version == ALPHA else to_beta(obj, release)


def to_beta(obj: Json, release: Release) -> Json:
    if obj["apiVersion"] == BETA:
        return obj
    if "v1beta1" not in layout_of(release).served(obj["kind"]):
        raise Unsupported(f"{release.name} has no v1beta1 {obj['kind']} to convert to")
    convert = _graph_to_beta if obj["kind"] == DGD_KIND else _deployment_to_beta
    spec, kept = convert(obj, carried_spec(obj, "v1beta1", release), release)
    converted = {**obj, "apiVersion": BETA, "metadata": carrying(obj, kept, "v1alpha1", release), "spec": spec}
    if obj.get("status"):
        converted["status"] = _status(obj["status"], _BETA_NAMES)
    return converted


def to_alpha(obj: Json, release: Release) -> Json:
    """Raises Refused where two components share a name."""
    if obj["apiVersion"] == ALPHA:
        return obj
    convert = _graph_to_alpha if obj["kind"] == DGD_KIND else _deployment_to_alpha
    spec, kept = convert(obj, carried_spec(obj, "v1alpha1", release) or {}, release)
    converted = {**obj, "apiVersion": ALPHA, "metadata": carrying(obj, kept, "v1beta1", release), "spec": spec}
    if obj.get("status"):
        converted["status"] = _status(obj["status"], _ALPHA_NAMES)
    return converted


def service_outlines(dgd: Json, release: Release) -> dict[str, Json]:
    """By name, the labels, annotations, subtype and ingress that `to_alpha` would give, at far less cost."""
    saved = (carried_spec(dgd, "v1alpha1", release) or {}).get("services") or {}
    outlines = {}
    for component in dgd["spec"].get("components") or ():
        subtype = {"subComponentType": component["type"]} if component.get("type") in ("prefill", "decode") else {}
        service = saved.get(component["name"]) or {}
        outlines[component["name"]] = {key: service[key] for key in _OUTLINE if key in service} | subtype
    return outlines


def handed_down(service: Json, release: Release) -> dict[str, str]:
    """The annotation with which a v1beta1 component deployment inherits the v1alpha1-only parts of its service."""
    unnamed = () if "serviceName" in service else ("serviceName",)
    kept = alpha_only(service, release, written_as_alpha=True)
    return {SPEC_ANNOTATIONS[DCD_KIND]: sealed(kept, f"v1alpha1.{DCD_KIND}Spec", release, unset=unnamed)}


def _graph_to_beta(dgd: Json, carried: Json | None, release: Release) -> tuple[Json, Json | None]:
    spec = _graph_fields(dgd["spec"], _BETA_NAMES)
    services = dgd["spec"].get("services") or {}
    saved = {component["name"]: component for component in (carried or {}).get("components") or ()}
    names = sorted(services)
    if _is_unsorted(list(saved)):
        names = [name for name in saved if name in services] + [name for name in names if name not in saved]
    components = []
    kept_services: Json = {}
    for name in names:
        service = services[name]
        if service is None:
            kept_services[name] = None
            continue
        component, remainder = _service_to_beta(service, name, saved.get(name), carried is None, release)
        components.append(component)
        if remainder:
            kept_services[name] = remainder
    if components:
        spec["components"] = components
    kept = {"pvcs": dgd["spec"].get("pvcs"), "services": kept_services}
    return spec, kept if any(kept.values()) else None


@reused
def _service_to_beta(
    service: Json, name: str, saved: Json | None, written_as_alpha: bool, release: Release
) -> tuple[Json, Json]:
    component = to_component(service, name, saved, release)
    remainder = alpha_only(service, release, written_as_alpha=written_as_alpha)
    if service.get("serviceName", name) != name:
        remainder["serviceName"] = service["serviceName"]
    return component, remainder


def _graph_to_alpha(dgd: Json, carried: Json, release: Release) -> tuple[Json, Json | None]:
    spec = _graph_fields(dgd["spec"], _ALPHA_NAMES)
    components, saved = dgd["spec"].get("components") or (), carried.get("services") or {}
    unsorted = _is_unsorted([component["name"] for component in components])
    written_as_beta = not carries_anything(dgd)
    services: Json = {}
    kept = []
    for component in components:
        name = component["name"]
        if name in services:
            raise Refused(f'duplicate component name "{name}" in spec.components')
        services[name], remainder = _component_to_alpha(component, saved.get(name), release)
        if unsorted or remainder or (written_as_beta and "podTemplate" in component):
            kept.append({"name": name, **remainder})
    if services := {name: None for name, service in saved.items() if service is None} | services:
        spec["services"] = services
    if "pvcs" in carried:
        spec["pvcs"] = carried["pvcs"]
    return spec, {"components": kept} if kept else None


@reused
def _component_to_alpha(component: Json, saved: Json | None, release: Release) -> tuple[Json, Json]:
    service = to_service(component, saved, release)
    if saved and saved.get("serviceName", component["name"]) != component["name"]:
        service["serviceName"] = saved["serviceName"]
    return service, beta_only(component, service, release)


def _is_unsorted(names: list[str]) -> bool:
    return any(first > second for first, second in pairwise(names))


def _graph_fields(spec: Json, names: dict[str, str]) -> Json:
    fields = {
        names.get(key, key): value for key, value in spec.items() if key not in ("services", "components", "pvcs")
    }
    if "topologyConstraint" in fields:
        fields["topologyConstraint"] = _renamed(fields["topologyConstraint"], names)
    return fields


def _deployment_to_beta(dcd: Json, carried: Json | None, release: Release) -> tuple[Json, Json | None]:
    service = dcd["spec"]
    spec = to_component(service, service.get("serviceName") or dcd["metadata"]["name"], carried, release)
    kept = alpha_only(service, release, written_as_alpha=carried is None)
    return spec, kept if kept or (carried is None and "podTemplate" in spec) else None


def _deployment_to_alpha(dcd: Json, carried: Json, release: Release) -> tuple[Json, Json | None]:
    component = dcd["spec"]
    spec = to_service(component, carried, release) | {"serviceName": component["name"]}
    kept = beta_only(component, spec, release)
    worth_saying = kept or (not carries_anything(dcd) and "podTemplate" in component)
    return spec, {"name": component["name"], **kept} if worth_saying else None


def _renamed(fields: Json, names: dict[str, str]) -> Json:
    return {names.get(key, key): value for key, value in fields.items()}


def _status(status: Json, names: dict[str, str]) -> Json:
    """Only renamed: the rules read no more of a status than the progress of restarts and rolling updates."""
    renamed = _renamed(status, names)
    if renamed.get("rollingUpdate"):
        renamed["rollingUpdate"] = _renamed(renamed["rollingUpdate"], names)
    return renamed
