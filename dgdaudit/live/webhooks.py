"""Points an operator's admission and conversion webhooks at a port on this machine."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from dgdaudit.live.control_plane import ControlPlane
from dgdaudit.live.kube import Kube
from dgdaudit.model.names import WEBHOOK_KINDS
from dgdaudit.model.objects import Json, dig, without

RESTORER = "dgdaudit-restorer"
"""The user whose writes pass every admission webhook by, so that an exported object is stored as it was."""


@dataclass(frozen=True, slots=True)
class WebhookServer:
    """Addressed by Service, since some operators exit on finding a URL."""

    plane: ControlPlane
    service: str
    namespace: str
    port: int

    def publish(self, certificates: Path) -> None:
        self.plane.authority.issue(certificates, f"{self.service}.{self.namespace}.svc")
        self.plane.provide({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": self.namespace}})
        metadata = {"name": self.service, "namespace": self.namespace}
        spec = {"type": "ExternalName", "externalName": "127.0.0.1"}
        self.plane.provide({"apiVersion": "v1", "kind": "Service", "metadata": metadata, "spec": spec})

    def converting(self, crd: Json) -> Json:
        given = dig(crd, "spec", "conversion", "webhook") or {}
        webhook = {
            "conversionReviewVersions": given.get("conversionReviewVersions", ["v1"]),
            "clientConfig": self._client_config(dig(given, "clientConfig", "service", "path") or "/convert"),
        }
        return {**crd, "spec": {**crd["spec"], "conversion": {"strategy": "Webhook", "webhook": webhook}}}

    def admitting(self, configuration: Json) -> Json:
        exception = {"name": "dgdaudit-restorer", "expression": f"request.userInfo.username != '{RESTORER}'"}
        webhooks = [
            {
                **webhook,
                "clientConfig": self._client_config(_path_of(webhook.get("clientConfig") or {})),
                "matchConditions": [*(webhook.get("matchConditions") or []), exception],
            }
            for webhook in configuration.get("webhooks") or []
        ]
        metadata = without(configuration["metadata"], "namespace")
        return {**configuration, "metadata": metadata, "webhooks": webhooks}

    def _client_config(self, path: str | None) -> Json:
        service = {"name": self.service, "namespace": self.namespace, "port": self.port, "path": path or "/"}
        return {"service": service, "caBundle": self.plane.authority.bundle}


def _path_of(client_config: Json) -> str | None:
    return dig(client_config, "service", "path") or urlsplit(client_config.get("url", "")).path


def register_webhooks(kube: Kube, configurations: Iterable[Json]) -> None:
    """Leaves these and no others, as a Helm upgrade does."""
    wanted = {kube.path(kube.apply(configuration)) for configuration in configurations}
    for kind in WEBHOOK_KINDS:
        for registered in kube.items(kube.resource("admissionregistration.k8s.io/v1", kind).path()):
            if kube.path(registered) not in wanted:
                kube.delete(kube.path(registered))
