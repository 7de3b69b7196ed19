"""Finds the installed operators: their release and their configuration."""

from collections.abc import Iterator
from dataclasses import dataclass

from dgdaudit.live.survey.access import Forbidden, Reader
from dgdaudit.manifests.documents import parse
from dgdaudit.model.inputs import Installation, Provider
from dgdaudit.model.names import HELM_NAMESPACE, SUBCHART
from dgdaudit.model.objects import Json, annotations_of, dig, labels_of
from dgdaudit.rules.versions import image_tag

_MANAGERS = "app.kubernetes.io/part-of=dynamo-operator,control-plane=controller-manager"
_GROVE = "app.kubernetes.io/name=grove-operator"
_VERSION_FLAG = "--operator-version="
_GMS_SNAPSHOT_VARIABLE = "DYN_OPERATOR_ALLOW_GMS_SNAPSHOT"


@dataclass(frozen=True, slots=True)
class Manager:
    version: str | None
    installation: Installation
    doubt: str | None = None

    @property
    def restricted_to(self) -> str | None:
        namespace: str | None = dig(self.installation.config, "namespace", "restricted")
        return namespace


def managers(reader: Reader, namespace: str | None) -> list[Manager]:
    """Raises Forbidden where there may be one that cannot be seen."""
    try:
        deployments = reader.items("apps", "Deployment", None, labelSelector=_MANAGERS)
    except Forbidden:
        deployments = list(_nearby(reader, namespace))
        if not deployments:
            raise
    return [_manager(reader, deployment) for deployment in deployments]


def provider_of(reader: Reader, config: Json | None, *, grove: bool = True) -> Provider:
    """As the operator detects it. `grove` is off for a DGD that does not use Grove."""

    def usable(orchestrator: str, group: str, kind: str) -> bool:
        return bool(reader.versions(group, kind)) and dig(config, "orchestrators", orchestrator, "enabled") is not False

    if grove and usable("grove", "grove.io", "PodCliqueSet"):
        return Provider.GROVE
    return Provider.LWS if usable("lws", "leaderworkerset.x-k8s.io", "LeaderWorkerSet") else Provider.DEPLOYMENT


def _nearby(reader: Reader, namespace: str | None) -> Iterator[Json]:
    for candidate in dict.fromkeys(filter(None, (namespace, HELM_NAMESPACE))):
        try:
            yield from reader.items("apps", "Deployment", candidate, labelSelector=_MANAGERS)
        except Forbidden:
            continue


def _manager(reader: Reader, deployment: Json) -> Manager:
    pod, namespace = deployment["spec"]["template"]["spec"], deployment["metadata"]["namespace"]
    container = next((it for it in pod["containers"] if it["name"] == "manager"), pod["containers"][0])
    flags = [it.removeprefix(_VERSION_FLAG) for it in container.get("args") or () if it.startswith(_VERSION_FLAG)]
    version = flags[-1] if flags else image_tag(container.get("image", ""))
    try:
        config = _config(reader, namespace, pod)
        doubt = None if config is not None else "The operator's Deployment mounts no configuration that can be read."
    except Forbidden as forbidden:
        config, doubt = None, f"The operator's configuration could not be read. {forbidden}"
    gate = any(it["name"] == _GMS_SNAPSHOT_VARIABLE and it.get("value") == "1" for it in container.get("env") or ())
    release = annotations_of(deployment).get("meta.helm.sh/release-name")
    release = release or labels_of(deployment).get("app.kubernetes.io/instance", "")
    values: Json = {SUBCHART: {"featureGates": {"gmsSnapshot": True}}} if gate else {}
    groves = reader.items("apps", "Deployment", namespace, labelSelector=_GROVE)
    if any(labels_of(grove).get("release") == release for grove in groves):
        values["global"] = {"grove": {"install": True}}
    installation = Installation(
        provider_of(reader, config),
        values,
        config=config,
        helm_release=release,
        helm_namespace=namespace,
    )
    return Manager(version or None, installation, doubt)


def _config(reader: Reader, namespace: str, pod: Json) -> Json | None:
    for name in filter(None, (dig(volume, "configMap", "name") for volume in pod.get("volumes") or ())):
        text = dig(reader.find("ConfigMap", namespace, name), "data", "config.yaml")
        for config in parse(text or "", f"ConfigMap {namespace}/{name}").values:
            if dig(config, "kind") == "OperatorConfiguration":
                return dict(config)
    return None
