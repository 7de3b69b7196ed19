"""What Kubernetes refuses in one container of a pod template, after defaults."""

import re
from functools import lru_cache

from dgdaudit.model.names import PROBES
from dgdaudit.model.objects import Json, dig
from dgdaudit.rules.schema.names import is_dns_label, is_dns_subdomain, is_qualified_name
from dgdaudit.rules.wire import quantity_value
from dgdaudit.rules.workloads.server.checks import (
    Errors,
    each,
    exactly_one,
    is_relative,
    one_of,
    remembering,
    required,
    unique,
    well_formed,
    within,
)

_PORT_NAME = re.compile(r"(?=.*[a-z])(?=.{1,15}$)[a-z0-9]+(-[a-z0-9]+)*")
_ENV_NAME = re.compile(r"[ -<>-~]+")
_FILE_KEY = re.compile(r"(?!\.$|\.\.)[-._a-zA-Z0-9]{1,253}")
_HEADER_NAME = re.compile(r"[-A-Za-z0-9]+")
_METADATA_ENTRY = re.compile(r"metadata\.(labels|annotations)\['(.*)'\]")
_RESOURCE_FIELD = re.compile(r"(limits|requests)\.(cpu|memory|ephemeral-storage|hugepages-.*)")
_ENV_FIELDS = frozenset(
    {"metadata.name", "metadata.namespace", "metadata.uid", "spec.nodeName", "spec.host", "spec.serviceAccountName"}
    | {"status.hostIP", "status.hostIPs", "status.podIP", "status.podIPs"}
)
_ENV_SOURCES = frozenset({"fieldRef", "resourceFieldRef", "configMapKeyRef", "secretKeyRef", "fileKeyRef"})
_PROBE_HANDLERS = frozenset({"exec", "httpGet", "tcpSocket", "grpc"})
_HOOK_HANDLERS = frozenset({"exec", "httpGet", "tcpSocket", "sleep"})
_PROBE_TIMINGS = ("initialDelaySeconds", "timeoutSeconds", "periodSeconds", "successThreshold", "failureThreshold")
_OVERCOMMITTED = frozenset({"cpu", "memory", "ephemeral-storage"})
_PROFILES = ("Localhost", "RuntimeDefault", "Unconfined")


def env_errors(container: Json, path: str) -> Errors:
    """Apart from the rest of the container, because the values differ from pod to pod and need no check."""
    env = container.get("env") or ()
    names = [variable["name"] for variable in env]
    if not (all(names) and _ENV_NAME.fullmatch("".join(names))):
        for index, name in enumerate(names):
            if not _ENV_NAME.fullmatch(name):
                yield f'{path}.env[{index}].name: Invalid value: "{name}"'
    for index, variable in enumerate(env):
        if "valueFrom" in variable:
            yield from _env_source_errors(variable, f"{path}.env[{index}].valueFrom")


def container_errors(container: Json, path: str, pod: Json, volumes: dict[str, Json]) -> Errors:
    yield from required(container, path, "name", "image")
    yield from well_formed(container, path, "name", is_dns_label)
    yield from one_of(container, path, "imagePullPolicy", ("Always", "IfNotPresent", "Never"))
    yield from one_of(container, path, "terminationMessagePolicy", ("File", "FallbackToLogsOnError"))
    yield from _port_errors(container, path, pod)
    yield from _env_from_errors(container, path)
    yield from _mount_errors(container, path, volumes)
    yield from _resource_errors(container["resources"], f"{path}.resources", pod)
    for key in PROBES:
        if key in container:
            yield from _probe_errors(container[key], f"{path}.{key}", key)
    if "lifecycle" in container:
        for key in container["lifecycle"].keys() & {"postStart", "preStop"}:
            hook, at = container["lifecycle"][key], f"{path}.lifecycle.{key}"
            yield from _handler_errors(hook, at, _HOOK_HANDLERS)
            yield from within(hook.get("sleep", {}), f"{at}.sleep", "seconds", 0, pod["terminationGracePeriodSeconds"])
    if context := container.get("securityContext"):
        yield from security_errors(context, f"{path}.securityContext")
    for policy, at in each(container, path, "resizePolicy"):
        yield from one_of(policy, at, "resourceName", ("cpu", "memory"))
        yield from one_of(policy, at, "restartPolicy", ("NotRequired", "RestartContainer"))


def security_errors(context: Json, path: str) -> Errors:
    """A container's security context, or a pod's."""
    for key in ("runAsUser", "runAsGroup", "fsGroup"):
        yield from within(context, path, key, 0)
    yield from one_of(context, path, "fsGroupChangePolicy", ("OnRootMismatch", "Always"))
    yield from one_of(context, path, "supplementalGroupsPolicy", ("Merge", "Strict"))
    yield from one_of(context, path, "procMount", ("Default", "Unmasked"))
    for key in ("seccompProfile", "appArmorProfile"):
        if key in context:
            yield from one_of(context[key], f"{path}.{key}", "type", _PROFILES)
            if (context[key].get("type") == "Localhost") != ("localhostProfile" in context[key]):
                yield f"{path}.{key}.localhostProfile: Invalid value: must be set exactly when the type is Localhost"
    if context.get("allowPrivilegeEscalation") is False and (
        context.get("privileged") or "CAP_SYS_ADMIN" in (dig(context, "capabilities", "add") or ())
    ):
        yield f"{path}: Invalid value: allowPrivilegeEscalation cannot be false with privileged or CAP_SYS_ADMIN"


def field_errors(reference: Json, path: str, fields: frozenset[str]) -> Errors:
    """A reference to a field of the pod, from an environment variable or a downward API volume."""
    yield from one_of(reference, path, "apiVersion", ("v1",))
    field = reference.get("fieldPath", "")
    if field not in fields:
        entry = _METADATA_ENTRY.fullmatch(field)
        if not entry or not is_qualified_name(entry[2] if entry[1] == "labels" else entry[2].lower()):
            yield f'{path}.fieldPath: Unsupported value: "{field}"'


def _port_errors(container: Json, path: str, pod: Json) -> Errors:
    ports = container.get("ports") or ()
    yield from unique([port.get("name") or index for index, port in enumerate(ports)], f"{path}.ports", "name")
    for port, at in each(container, path, "ports"):
        yield from well_formed(port, at, "name", _is_port)
        yield from within(port, at, "containerPort", 1, 65535)
        yield from within(port, at, "hostPort", 0, 65535)
        yield from one_of(port, at, "protocol", ("TCP", "UDP", "SCTP"))
        if pod.get("hostNetwork") and port.get("hostPort", port["containerPort"]) != port["containerPort"]:
            yield f"{at}.hostPort: Invalid value: must match containerPort when hostNetwork is true"


@lru_cache(maxsize=256)
def _is_port(port: int | str) -> bool:
    return 1 <= port <= 65535 if isinstance(port, int) else bool(_PORT_NAME.fullmatch(port))


def _env_from_errors(container: Json, path: str) -> Errors:
    for source, at in each(container, path, "envFrom"):
        yield from exactly_one(source, at, frozenset({"configMapRef", "secretRef"}), "source")
        yield from well_formed(source, at, "prefix", lambda prefix: bool(_ENV_NAME.fullmatch(prefix)))
        for key in source.keys() & {"configMapRef", "secretRef"}:
            # These two are validated as prefixes of names, so a trailing dash passes.
            if not is_dns_subdomain(re.sub(r"(?<=.)-$", "a", source[key].get("name", ""))):
                yield f'{at}.{key}.name: Invalid value: "{source[key].get("name", "")}"'


@remembering
def _env_source_errors(variable: Json, path: str) -> Errors:
    source = variable["valueFrom"]
    if len(source) != 1:
        yield from exactly_one(source, path, _ENV_SOURCES, "source")
    if variable.get("value"):
        yield f"{path}: Invalid value: may not be specified when `value` is not empty"
    for kind, reference in source.items():
        if kind == "fieldRef":
            yield from field_errors(reference, f"{path}.{kind}", _ENV_FIELDS)
        elif kind == "resourceFieldRef":
            if not _RESOURCE_FIELD.fullmatch(reference["resource"]):
                yield f'{path}.{kind}.resource: Unsupported value: "{reference["resource"]}"'
        elif kind != "fileKeyRef":
            yield from well_formed({"name": "", **reference}, f"{path}.{kind}", "name", is_dns_subdomain)
            yield from well_formed(reference, f"{path}.{kind}", "key", lambda key: bool(_FILE_KEY.fullmatch(key)))


def _mount_errors(container: Json, path: str, volumes: dict[str, Json]) -> Errors:
    mounts = container.get("volumeMounts") or ()
    yield from unique([mount["mountPath"] for mount in mounts], f"{path}.volumeMounts", "mountPath")
    for mount, at in each(container, path, "volumeMounts"):
        if mount["name"] not in volumes:
            yield f'{at}.name: Not found: "{mount["name"]}"'
        yield from required(mount, at, "mountPath")
        if len(mount) > 2:
            yield from _mount_option_errors(mount, at, container)
    for device, at in each(container, path, "volumeDevices"):
        yield from required(device, at, "devicePath")
        if not volumes.get(device["name"], {}).keys() & {"persistentVolumeClaim", "ephemeral"}:
            yield f'{at}.name: Invalid value: "{device["name"]}": must name a volume that is a claim'
        if any(mount["name"] == device["name"] or mount["mountPath"] == device["devicePath"] for mount in mounts):
            yield f"{at}: Invalid value: must not already exist in volumeMounts"


def _mount_option_errors(mount: Json, path: str, container: Json) -> Errors:
    yield from well_formed(mount, path, "subPath", is_relative)
    yield from well_formed(mount, path, "subPathExpr", is_relative)
    yield from one_of(mount, path, "mountPropagation", ("None", "HostToContainer", "Bidirectional"))
    yield from one_of(mount, path, "recursiveReadOnly", ("Disabled", "IfPossible", "Enabled"))
    if "subPath" in mount and "subPathExpr" in mount:
        yield f"{path}.subPathExpr: Invalid value: subPathExpr and subPath are mutually exclusive"
    if mount.get("mountPropagation") == "Bidirectional" and not dig(container, "securityContext", "privileged"):
        yield f"{path}.mountPropagation: Forbidden: Bidirectional is available only to privileged containers"
    if mount.get("recursiveReadOnly", "Disabled") != "Disabled" and (
        not mount.get("readOnly") or mount.get("mountPropagation", "None") != "None"
    ):
        yield f"{path}.recursiveReadOnly: Forbidden: needs readOnly, and no mountPropagation"


def _resource_errors(resources: Json, path: str, pod: Json) -> Errors:
    limits, requests = resources.get("limits", {}), resources.get("requests", {})
    for key, amounts in (("limits", limits), ("requests", requests)):
        for name, amount in amounts.items():
            if problem := _amount_problem(name, amount):
                yield f'{path}.{key}[{name}]: Invalid value: "{amount}": {problem}'
    for name, amount in requests.items():
        exact = _is_extended(name) or name.startswith("hugepages-")
        if name not in limits:
            if exact:
                yield f"{path}.limits: Required value: Limit must be set for non overcommitable resources"
        elif amount != limits[name]:
            excess = quantity_value(amount) - quantity_value(limits[name])
            if excess > 0 or (exact and excess):
                relation = "equal to" if exact else "less than or equal to"
                yield f'{path}.requests: Invalid value: "{amount}": must be {relation} {name} limit of {limits[name]}'
    names = limits.keys() | requests.keys()
    if not names & {"cpu", "memory"} and any(name.startswith("hugepages-") for name in names):
        yield f"{path}: Forbidden: HugePages require cpu or memory"
    for claim, at in each(resources, path, "claims"):
        if not any(claim["name"] == offered["name"] for offered in pod.get("resourceClaims") or ()):
            yield f'{at}: Not found: "{claim["name"]}": must be one of the names in pod.spec.resourceClaims'


def _is_extended(name: str) -> bool:
    return "/" in name and "kubernetes.io/" not in name


@lru_cache(maxsize=1024)
def _amount_problem(name: str, amount: str) -> str | None:
    standard = name in _OVERCOMMITTED or name.startswith("hugepages-")
    if not is_qualified_name(name) or not ("/" in name or standard):
        return "must be a standard resource type or fully qualified"
    if quantity_value(amount) < 0:
        return "must be greater than or equal to 0"
    if _is_extended(name) and quantity_value(amount).denominator != 1:
        return "must be an integer"
    if name.startswith("hugepages-") and not _is_whole_pages(name.removeprefix("hugepages-"), amount):
        return "must be a multiple of the page size"
    return None


def _is_whole_pages(size: str, amount: str) -> bool:
    try:
        return quantity_value(size) > 0 and quantity_value(amount) % quantity_value(size) == 0
    except ValueError:
        return False


@remembering
def _probe_errors(probe: Json, path: str, kind: str) -> Errors:
    yield from _handler_errors(probe, path, _PROBE_HANDLERS)
    for key in _PROBE_TIMINGS:
        if probe.get(key, 0) < 0:
            yield f"{path}.{key}: Invalid value: {probe[key]}: must be greater than or equal to 0"
    if kind != "readinessProbe" and probe["successThreshold"] != 1:
        yield f"{path}.successThreshold: Invalid value: {probe['successThreshold']}: must be 1"
    grace = probe.get("terminationGracePeriodSeconds")
    if grace is not None and (kind == "readinessProbe" or grace <= 0):
        yield f"{path}.terminationGracePeriodSeconds: Invalid value: {grace}"


def _handler_errors(handler: Json, path: str, kinds: frozenset[str]) -> Errors:
    yield from exactly_one(handler, path, kinds, "handler type")
    if "exec" in handler:
        yield from required(handler["exec"], f"{path}.exec", "command")
    for kind in ("httpGet", "tcpSocket", "grpc"):
        if kind in handler and not _is_port(handler[kind]["port"]):
            yield f'{path}.{kind}.port: Invalid value: "{handler[kind]["port"]}"'
    if request := handler.get("httpGet"):
        yield from one_of(request, f"{path}.httpGet", "scheme", ("HTTP", "HTTPS"))
        for header, at in each(request, f"{path}.httpGet", "httpHeaders"):
            yield from well_formed(header, at, "name", lambda name: bool(_HEADER_NAME.fullmatch(name)))
