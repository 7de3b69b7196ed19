"""What a graph hands down to each of its components: env, metadata and the KV transfer policy."""

from collections.abc import Sequence
from decimal import Decimal

from dgdaudit.model.names import (
    DISCOVERY_BACKEND_ANNOTATION,
    DISCOVERY_MODE_ANNOTATION,
    EXECUTOR_ANNOTATION,
    MAIN_CONTAINER,
    METRICS_ANNOTATION,
    WORKER_TYPES,
)
from dgdaudit.model.objects import ORIGIN_ANNOTATION, Json, annotations_of, dig
from dgdaudit.model.release import Release
from dgdaudit.rules.pods.component import NOTHING, is_beta, named
from dgdaudit.rules.pods.defaults import BARE_CONTAINER
from dgdaudit.rules.pods.draft import choose
from dgdaudit.rules.pods.env import merge_env, stack_env, variables
from dgdaudit.rules.versions import RUNTIME_SIDECAR, origin_at_least
from dgdaudit.rules.wire.scalars import float32

_HANDED_DOWN = (
    METRICS_ANNOTATION,
    DISCOVERY_BACKEND_ANNOTATION,
    DISCOVERY_MODE_ANNOTATION,
    ORIGIN_ANNOTATION,
    EXECUTOR_ANNOTATION,
)
_TOPOLOGY_VOLUME = "topology-labels"
_TOPOLOGY_PATH = "/etc/dynamo/topology"
_WEIGHT = "DYN_KV_TRANSFER_PREFERRED_WEIGHT"


def with_graph_defaults(
    component: Json, dgd: Json, release: Release, topology_domains: Sequence[str] = (), service: Json | None = None
) -> Json:
    """`topology_domains` are the levels of the cluster topology that the KV transfer policy names, if it names one.

    `service` is the v1alpha1 view of a v1beta1 component, which alone has labels and annotations of its own.
    """
    graph = dgd.get("spec") or NOTHING
    if not is_beta(component):
        merged = _with_metadata(component, NOTHING, dgd, release)
        if graph.get("envs"):
            merged["envs"] = merge_env(graph["envs"], component.get("envs"))
        return merged

    template = component.get("podTemplate") or NOTHING
    pod = template.get("spec") or NOTHING
    if graph.get("env"):
        pod = _with_graph_env(pod, dgd, release)
    policy = dig(graph, "experimental", "kvTransferPolicy")
    placed = policy and (policy.get("labelKey") or policy.get("clusterTopologyName"))
    if placed and component.get("type") in WORKER_TYPES and release.has("kv-transfer-topology-in-workers"):
        pod = _with_transfer_policy(pod, policy, topology_domains, release)
    metadata = _with_metadata(template.get("metadata") or NOTHING, service or NOTHING, dgd, release)
    return {**component, "podTemplate": {"metadata": metadata, "spec": pod}}


def handed_down_annotations(dgd: Json, release: Release) -> dict[str, str]:
    """Those of the DGD's own annotations that its components inherit."""
    written = annotations_of(dgd)
    handed = {key: written[key] for key in _HANDED_DOWN if key in written}
    if DISCOVERY_MODE_ANNOTATION in handed and not release.has("container-discovery-mode"):
        del handed[DISCOVERY_MODE_ANNOTATION]
    return handed


def _with_metadata(owner: Json, service: Json, dgd: Json, release: Release) -> Json:
    graph, merged = dgd.get("spec") or NOTHING, dict(owner)
    for key, handed in (("annotations", handed_down_annotations(dgd, release)), ("labels", NOTHING)):
        shared, own = graph.get(key, NOTHING), owner.get(key) or NOTHING
        values = {**shared, **handed, **own}
        if shared:
            values = choose(
                release, "spec-annotations-override-metadata", before=values, after={**handed, **shared, **own}
            )
        if service.get(key):
            joined = {**values, **service[key], **own}
            values = choose(release, "service-metadata-in-pod-template", before=values, after=joined)
        if values:
            merged[key] = values
    return merged


def _with_graph_env(pod: Json, dgd: Json, release: Release) -> Json:
    shared = dgd["spec"]["env"]
    ordered = origin_at_least(annotations_of(dgd), "1.8.0") and release.has("env-in-authored-order")
    for key, container in (("containers", _main(pod)), ("initContainers", _runtime_sidecar(pod, release))):
        if container is not None:
            own = container.get("env")
            if ordered:
                env = stack_env(shared, own)
            else:
                before, after = merge_env(own, shared), merge_env(shared, own)
                env = choose(release, "container-env-overrides-graph-env", before=before, after=after)
            pod = _replacing(pod, key, container, {**container, "env": env})
    return pod


def _with_transfer_policy(pod: Json, policy: Json, domains: Sequence[str], release: Release) -> Json:
    settings = {
        "DYN_KV_TRANSFER_DOMAIN": policy.get("domain", ""),
        "DYN_KV_TRANSFER_ENFORCEMENT": policy.get("enforcement") or "required",
        "DYN_TOPOLOGY_ENABLED": "true",
        "DYN_TOPOLOGY_MOUNT_PATH": _TOPOLOGY_PATH,
    }
    if "preferredWeight" in policy:
        settings[_WEIGHT] = format(Decimal(str(float32(policy["preferredWeight"]))), "f")
    labels = {domain: f"nvidia.com/dynamo-topology.{domain}" for domain in domains}
    if policy.get("labelKey"):
        labels = {policy.get("domain", ""): policy["labelKey"]}
    files = [{"path": path, "fieldRef": {"fieldPath": f"metadata.labels['{key}']"}} for path, key in labels.items()]

    sidecar = _runtime_sidecar(pod, release)
    runtime = sidecar or _main(pod)
    env = merge_env((entry for entry in runtime.get("env", ()) if entry["name"] != _WEIGHT), variables(**settings))
    mounts = [
        mount
        for mount in runtime.get("volumeMounts", ())
        if mount.get("name") != _TOPOLOGY_VOLUME and mount.get("mountPath") != _TOPOLOGY_PATH
    ]
    mounts.append({"name": _TOPOLOGY_VOLUME, "readOnly": True, "mountPath": _TOPOLOGY_PATH})
    volumes = [volume for volume in pod.get("volumes", ()) if volume.get("name") != _TOPOLOGY_VOLUME]
    volumes.append({"name": _TOPOLOGY_VOLUME, "downwardAPI": {"items": files} if files else {}})
    key = "initContainers" if sidecar else "containers"
    return {**_replacing(pod, key, runtime, {**runtime, "env": env, "volumeMounts": mounts}), "volumes": volumes}


def _main(pod: Json) -> Json:
    return named(pod.get("containers"), MAIN_CONTAINER) or BARE_CONTAINER


def _runtime_sidecar(pod: Json, release: Release) -> Json | None:
    sidecar = named(pod.get("initContainers"), RUNTIME_SIDECAR)
    return sidecar if sidecar and release.has("runtime-sidecar-mode") else None


def _replacing(pod: Json, key: str, old: Json, new: Json) -> Json:
    """A container that the pod does not have yet goes first."""
    containers = pod.get(key) or []
    if any(container is old for container in containers):
        return {**pod, key: [new if container is old else container for container in containers]}
    return {**pod, key: [new, *containers]}
