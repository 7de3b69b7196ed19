"""Ingresses make no pods and are not rendered. But one that the API server refuses fails the reconcile."""

from dgdaudit.model.objects import Json, dig
from dgdaudit.model.release import Release
from dgdaudit.rules.outcomes import ReconcileFailed
from dgdaudit.rules.schema.names import is_dns1035_label, is_dns_subdomain
from dgdaudit.rules.workloads.naming import resource_name


def check_ingress(name: str, service: Json, release: Release) -> None:
    """`name` is the component's, with its DGD's in front, and `service` its v1alpha1 form."""
    ingress = service.get("ingress") or {}
    if not ingress.get("enabled") or "ingressControllerClassName" not in ingress:
        return
    if name != resource_name(name) and release.has("ingress-names-without-dots"):
        name = resource_name(name)
    host = f"{ingress.get('hostPrefix', '')}{ingress.get('host', '')}.{ingress.get('hostSuffix', 'local')}"
    secret = dig(ingress, "tls", "secretName")
    valid = {
        "the name of its Service": is_dns1035_label(name),
        "its host": is_dns_subdomain(host.removeprefix("*.")),
        "its class": is_dns_subdomain(ingress["ingressControllerClassName"]),
        "its TLS secret": not secret or is_dns_subdomain(secret),
    }
    if faults := [what for what, holds in valid.items() if not holds]:
        raise ReconcileFailed(f'Ingress "{name}" is invalid: {" and ".join(faults)} must be a DNS name')
