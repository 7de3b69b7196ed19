"""What Kubernetes refuses in the pod template of a Deployment, after defaults.

It is the part of that validation which manifests meet in practice. A template that breaks another rule passes here,
under both releases alike. Fields behind a feature gate are taken to be served by the cluster.
"""

from ipaddress import ip_address

from dgdaudit.model.names import PROBES
from dgdaudit.model.objects import Json, dig
from dgdaudit.rules.schema.names import is_dns_label, is_dns_subdomain, is_qualified_name, metadata_errors
from dgdaudit.rules.workloads.server.checks import (
    Errors,
    each,
    exactly_one,
    is_int32,
    one_of,
    remembering,
    unique,
    well_formed,
)
from dgdaudit.rules.workloads.server.container_checks import container_errors, env_errors, security_errors
from dgdaudit.rules.workloads.server.scheduling_checks import scheduling_errors
from dgdaudit.rules.workloads.server.volume_checks import volume_errors

_NAMES = {
    "nodeName": is_dns_subdomain,
    "priorityClassName": is_dns_subdomain,
    "runtimeClassName": is_dns_subdomain,
    "hostname": is_dns_label,
    "subdomain": is_dns_label,
}
_CHOICES = {
    "restartPolicy": ("Always",),
    "dnsPolicy": ("ClusterFirstWithHostNet", "ClusterFirst", "Default", "None"),
    "preemptionPolicy": ("PreemptLowerPriority", "Never"),
}
_CLAIM_SOURCES = frozenset({"resourceClaimName", "resourceClaimTemplateName"})


def template_errors(template: Json, path: str) -> Errors:
    yield from metadata_errors(template["metadata"], path)
    annotations = template["metadata"].get("annotations", {})
    yield from well_formed(annotations, f"{path}.annotations", "controller.kubernetes.io/pod-deletion-cost", is_int32)
    pod, path = template["spec"], f"{path}.spec"
    yield from well_formed(pod, path, "serviceAccountName", is_dns_subdomain)
    # Without the fields that are particular to one graph, the pods of a fleet look much alike.
    common = {**pod, "serviceAccountName": None, "serviceAccount": None}
    for key in ("containers", "initContainers"):
        for container, at in each(pod, path, key):
            yield from env_errors(container, at)
        common[key] = [{**container, "env": None, "command": None, "args": None} for container in pod.get(key, ())]
    yield from _pod_errors(common, path)


@remembering
def _pod_errors(pod: Json, path: str) -> Errors:
    for key in pod:
        if key in _NAMES:
            yield from well_formed(pod, path, key, _NAMES[key])
        elif key in _CHOICES:
            yield from one_of(pod, path, key, _CHOICES[key])
        elif key in ("activeDeadlineSeconds", "ephemeralContainers"):
            yield f"{path}.{key}: Forbidden: not allowed in the template of a Deployment"
    volumes = pod.get("volumes") or ()
    yield from unique([volume["name"] for volume in volumes], f"{path}.volumes", "name")
    for volume, at in each(pod, path, "volumes"):
        yield from volume_errors(volume, at)
    yield from _containers_errors(pod, path, {volume["name"]: volume for volume in volumes})
    yield from security_errors(pod["securityContext"], f"{path}.securityContext")
    yield from scheduling_errors(pod, path)
    yield from _host_errors(pod, path)
    for gate, at in each(pod, path, "readinessGates"):
        yield from well_formed(gate, at, "conditionType", is_qualified_name)
    if claims := pod.get("resourceClaims"):
        yield from unique([claim["name"] for claim in claims], f"{path}.resourceClaims", "name")
    for claim, at in each(pod, path, "resourceClaims"):
        yield from exactly_one(claim, at, _CLAIM_SOURCES, "source")
        for key in claim:
            yield from well_formed(claim, at, key, is_dns_label if key == "name" else is_dns_subdomain)


def _containers_errors(pod: Json, path: str, volumes: dict[str, Json]) -> Errors:
    containers, starters = each(pod, path, "containers"), each(pod, path, "initContainers")
    names = set()
    for container, at in (*containers, *starters):
        if container["name"] in names:
            yield f'{at}.name: Duplicate value: "{container["name"]}"'
        names.add(container["name"])
        yield from container_errors(container, at, pod, volumes)
    host_ports = set()
    for container, at in containers:
        for port in container.get("ports") or ():
            if "hostPort" in port:
                if (address := f"{port['protocol']}/{port.get('hostIP', '')}/{port['hostPort']}") in host_ports:
                    yield f'{at}.ports: Duplicate value: "{address}"'
                host_ports.add(address)
    for container, at in starters:
        yield from one_of(container, at, "restartPolicy", ("Always",))
        for key in (*PROBES, "lifecycle"):
            if key in container and "restartPolicy" not in container:
                yield f"{at}.{key}: Forbidden: may not be set for init containers without restartPolicy=Always"


def _host_errors(pod: Json, path: str) -> Errors:
    if pod["dnsPolicy"] == "None" and not dig(pod, "dnsConfig", "nameservers"):
        yield f"{path}.dnsConfig: Required value: must provide a nameserver when dnsPolicy is None"
    if "dnsConfig" in pod:
        at = f"{path}.dnsConfig"
        yield from well_formed(pod["dnsConfig"], at, "nameservers", lambda ips: len(ips) < 4 and all(map(_is_ip, ips)))
    if "os" in pod:
        yield from one_of(pod["os"], f"{path}.os", "name", ("linux", "windows"))
    if pod.get("hostPID") and pod.get("shareProcessNamespace"):
        yield f"{path}.shareProcessNamespace: Invalid value: true: cannot be combined with hostPID"
    if pod.get("hostUsers") is False and any(map(pod.get, ("hostNetwork", "hostPID", "hostIPC"))):
        yield f"{path}.hostUsers: Forbidden: cannot be false in a pod that shares a namespace of the host"
    for alias, at in each(pod, path, "hostAliases"):
        yield from well_formed(alias, at, "ip", _is_ip)
        yield from well_formed(alias, at, "hostnames", lambda names: all(map(is_dns_subdomain, names)))


def _is_ip(text: str) -> bool:
    try:
        ip_address(text)
    except ValueError:
        return False
    return True
