"""The defaults that the API server gives the pod template of a built-in workload. Custom resources get none of them."""

import math
import re
from collections.abc import Callable
from functools import lru_cache

from dgdaudit.model.names import PROBES
from dgdaudit.model.objects import Json
from dgdaudit.rules.wire import canonical_quantity, quantity_value

_POD = {
    "restartPolicy": "Always",
    "terminationGracePeriodSeconds": 30,
    "dnsPolicy": "ClusterFirst",
    "securityContext": {},
    "schedulerName": "default-scheduler",
}
_CONTAINER = {"terminationMessagePath": "/dev/termination-log", "terminationMessagePolicy": "File"}
_PROBE = {"timeoutSeconds": 1, "periodSeconds": 10, "successThreshold": 1, "failureThreshold": 3}
_FILES = {"defaultMode": 0o644}
_VOLUME_SOURCES: dict[str, Json] = {
    "hostPath": {"type": ""},
    "secret": _FILES,
    "configMap": _FILES,
    "downwardAPI": _FILES,
    "projected": _FILES,
    "iscsi": {"iscsiInterface": "default"},
    "rbd": {"pool": "rbd", "user": "admin", "keyring": "/etc/ceph/keyring"},
    "azureDisk": {"cachingMode": "ReadWrite", "kind": "Shared", "fsType": "ext4", "readOnly": False},
    "scaleIO": {"storageMode": "ThinProvisioned", "fsType": "xfs"},
}

_HOST = r"[a-zA-Z0-9](?:[a-zA-Z0-9-]*[a-zA-Z0-9])?"
_PATH = r"[a-z0-9]+(?:(?:[._]|__|-+)[a-z0-9]+)*"
_REFERENCE = re.compile(
    rf"(?:(?:{_HOST}(?:\.{_HOST})*|\[[a-fA-F0-9:]+\])(?::[0-9]+)?/)?{_PATH}(?:/{_PATH})*"
    r"(?::(?P<tag>\w[\w.-]{0,127}))?(?P<digest>@sha(?:256:[0-9a-f]{64}|384:[0-9a-f]{96}|512:[0-9a-f]{128}))?",
    re.ASCII,
)


def with_pod_defaults(pod: Json) -> Json:
    pod = {**_POD, **pod}
    if account := pod.get("serviceAccountName") or pod.get("serviceAccount"):
        pod["serviceAccountName"] = pod["serviceAccount"] = account
    for key in ("containers", "initContainers"):
        if containers := pod.get(key):
            pod[key] = [_container(container) for container in containers]
    if volumes := pod.get("volumes"):
        pod["volumes"] = [_volume(volume) for volume in volumes]
    if "resources" in pod:
        pod["resources"] = _resources(pod["resources"])
    if "overhead" in pod:
        pod["overhead"] = _in_thousandths(pod["overhead"])
    return pod


@lru_cache(maxsize=1024)
def pull_policy(image: str) -> str:
    """An image that does not parse has no tag, and so is not `latest`."""
    parts = _REFERENCE.fullmatch(image)
    floating = parts and (parts["tag"] == "latest" or not (parts["tag"] or parts["digest"]))
    return "Always" if floating else "IfNotPresent"


def _container(container: Json) -> Json:
    container = {**_CONTAINER, **container}
    if "imagePullPolicy" not in container:
        container["imagePullPolicy"] = pull_policy(container.get("image", ""))
    if env := container.get("env"):
        container["env"] = [
            {**variable, "valueFrom": _reference(variable["valueFrom"])} if "valueFrom" in variable else variable
            for variable in env
        ]
    if ports := container.get("ports"):
        container["ports"] = [port if "protocol" in port else {**port, "protocol": "TCP"} for port in ports]
    for key in PROBES:
        if key in container:
            container[key] = _handler({**_PROBE, **container[key]})
    if lifecycle := container.get("lifecycle"):
        hooks = {key: _handler(lifecycle[key]) for key in ("postStart", "preStop") if key in lifecycle}
        container["lifecycle"] = {**lifecycle, **hooks}
    container["resources"] = _resources(container.get("resources", {}))
    return container


def _handler(handler: Json) -> Json:
    if "httpGet" in handler:
        handler = {**handler, "httpGet": {"path": "/", "scheme": "HTTP", **handler["httpGet"]}}
    if "grpc" in handler and handler["grpc"].get("service") is None:
        handler = {**handler, "grpc": {**handler["grpc"], "service": ""}}
    return handler


def _reference(source: Json) -> Json:
    if "fieldRef" in source:
        source = {**source, "fieldRef": {"apiVersion": "v1", **source["fieldRef"]}}
    if "fileKeyRef" in source:
        source = {**source, "fileKeyRef": {"optional": False, **source["fileKeyRef"]}}
    return source


def _resources(resources: Json) -> Json:
    for key in ("limits", "requests"):
        if key in resources and (rounded := _in_thousandths(resources[key])) is not resources[key]:
            resources = {**resources, key: rounded}
    return resources


def _in_thousandths(amounts: dict[str, str]) -> dict[str, str]:
    for name, amount in amounts.items():
        # In canonical form only these suffixes can be finer than a thousandth.
        if amount[-1] in "un" or "e-" in amount:
            thousandths = math.ceil(quantity_value(amount) * 1000)
            amounts = {**amounts, name: canonical_quantity(f"{thousandths}{'e-3' if 'e-' in amount else 'm'}")}
    return amounts


def _volume(volume: Json) -> Json:
    if len(volume) == 1:
        return {**volume, "emptyDir": {}}
    for kind, source in volume.items():
        if kind in _VOLUME_SOURCES:
            source = {**_VOLUME_SOURCES[kind], **source}
        if kind in _NESTED:
            source = _NESTED[kind](source)
        if source is not volume[kind]:
            volume = {**volume, kind: source}
    return volume


def _downward_api(source: Json) -> Json:
    return {**source, "items": [_reference(item) for item in source["items"]]} if source.get("items") else source


def _projection(projection: Json) -> Json:
    if "downwardAPI" in projection:
        projection = {**projection, "downwardAPI": _downward_api(projection["downwardAPI"])}
    if token := projection.get("serviceAccountToken"):
        projection = {**projection, "serviceAccountToken": {"expirationSeconds": 3600, **token}}
    return projection


def _projected(source: Json) -> Json:
    return {**source, "sources": [_projection(each) for each in source["sources"]]} if source.get("sources") else source


def _ephemeral(source: Json) -> Json:
    if not (claim := source.get("volumeClaimTemplate")):
        return source
    spec = {"volumeMode": "Filesystem", **claim["spec"], "resources": _resources(claim["spec"].get("resources", {}))}
    return {**source, "volumeClaimTemplate": {**claim, "spec": spec}}


_NESTED: dict[str, Callable[[Json], Json]] = {
    "downwardAPI": _downward_api,
    "projected": _projected,
    "ephemeral": _ephemeral,
    "image": lambda source: {"pullPolicy": pull_policy(source.get("reference", "")), **source},
}
