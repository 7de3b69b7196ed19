"""One v1alpha1 service to one v1beta1 component, and back."""

from dgdaudit.catalog.layouts import layout_of
from dgdaudit.model.names import FRONTEND_SIDECAR_CONTAINER
from dgdaudit.model.objects import Json, dig
from dgdaudit.model.release import Release
from dgdaudit.rules.conversion import mounts
from dgdaudit.rules.conversion.alpha_only import restore_alpha_only, subtype_becomes_type
from dgdaudit.rules.conversion.beta_only import SHARED_FEATURES, restore_beta_only
from dgdaudit.rules.conversion.pod_template import pod_template_of, shapes_pod, spread_template
from dgdaudit.rules.outcomes import Unsupported
from dgdaudit.rules.wire import normalize, quantity_value

# Any other field has the same name and shape in both versions.
_ALPHA_FIELDS = frozenset({
    "annotations", "labels", "serviceName", "componentType", "subComponentType", "dynamoNamespace", "resources",
    "autoscaling", "envs", "envFromSecret", "volumeMounts", "ingress", "sharedMemory", "extraPodMetadata",
    "extraPodSpec", "livenessProbe", "readinessProbe", "scalingAdapter", "frontendSidecar", *SHARED_FEATURES,
})  # fmt: skip
_BETA_FIELDS = frozenset({
    "name", "type", "podTemplate", "sharedMemorySize", "scalingAdapter", "frontendSidecar", "compilationCache",
    "experimental",
})  # fmt: skip
_BETA_MODES = {"intraPod": "IntraPod", "interPod": "InterPod"}
_ALPHA_MODES = {beta: alpha for alpha, beta in _BETA_MODES.items()}


def to_component(service: Json, name: str, kept: Json | None, release: Release) -> Json:
    """`kept` is what an earlier conversion the other way set aside."""
    both_sources = service.get("envFromSecret") and dig(service, "extraPodSpec", "mainContainer", "envFrom")
    if both_sources and release.has("both-env-sources-converted"):
        raise Unsupported(
            f"{name} has both envFromSecret and envFrom, and the rules do not know in which order {release.name} "
            "keeps them. Move the secret into envFrom, or run `dgdaudit handoff` with the real operator"
        )
    component = {key: value for key, value in service.items() if key not in _ALPHA_FIELDS}
    component["name"] = name
    if kind := service.get("subComponentType" if subtype_becomes_type(service) else "componentType"):
        component["type"] = kind
    if (memory := service.get("sharedMemory")) and ("disabled" in memory or quantity_value(memory["size"])):
        component["sharedMemorySize"] = "0" if "disabled" in memory else memory["size"]
    if caches := mounts.caches_among(service.get("volumeMounts", ())):
        claim, path = mounts.place_of(caches[0])
        component["compilationCache"] = {"pvcName": claim, "mountPath": path} if path else {"pvcName": claim}
    if service.get("scalingAdapter"):
        component["scalingAdapter"] = {}
    if features := _features(service, release):
        component["experimental"] = normalize(release, "v1beta1.ExperimentalSpec", features)
    if shapes_pod(service) or (kept and "podTemplate" in kept):
        component["podTemplate"] = pod_template_of(service, release)
        if "frontendSidecar" in service:
            component["frontendSidecar"] = FRONTEND_SIDECAR_CONTAINER
    if kept:
        restore_beta_only(component, kept, service)
    return component


def to_service(component: Json, kept: Json | None, release: Release) -> Json:
    service = {key: value for key, value in component.items() if key not in _BETA_FIELDS}
    if component.get("type") in ("prefill", "decode"):
        service |= {"componentType": "worker", "subComponentType": component["type"]}
    elif "type" in component:
        service["componentType"] = component["type"]
    if size := component.get("sharedMemorySize"):
        service["sharedMemory"] = {"size": size} if quantity_value(size) else {"disabled": True, "size": size}
    if cache := mounts.cache_place(component):
        service["volumeMounts"] = [{**mounts.service_mount(cache), mounts.CACHE_FLAG: True}]
    if "scalingAdapter" in component:
        service["scalingAdapter"] = {"enabled": True}
    if "experimental" in component:
        service |= _alpha_features(component["experimental"], release)
    sidecar = None
    if kept and "frontendSidecar" in kept and component.get("frontendSidecar") == FRONTEND_SIDECAR_CONTAINER:
        sidecar = service["frontendSidecar"] = kept["frontendSidecar"]
    if "podTemplate" in component:
        spread_template(component["podTemplate"], service, sidecar)
    if kept:
        restore_alpha_only(service, kept, component, release)
    return service


def _features(service: Json, release: Release) -> Json:
    return {
        name: _with_mode(service[name], _BETA_MODES)
        for name in SHARED_FEATURES
        if name in service
        and (service[name].get("enabled") or (name == "checkpoint" and release.has("disabled-checkpoint-converted")))
    }


def _alpha_features(experimental: Json, release: Release) -> Json:
    features = {
        name: _with_mode(experimental[name], _ALPHA_MODES) | {"enabled": True}
        for name in SHARED_FEATURES
        if name in experimental
    }
    switchable = layout_of(release).has_field("v1beta1.ComponentCheckpointConfig", "enabled")
    if "checkpoint" in features and switchable and not experimental["checkpoint"].get("enabled"):
        del features["checkpoint"]["enabled"]
    return normalize(release, "v1alpha1.DynamoComponentDeploymentSharedSpec", features)


def _with_mode(feature: Json, spelling: dict[str, str]) -> Json:
    return {**feature, "mode": spelling[feature["mode"]]} if feature.get("mode") in spelling else feature
