"""What the operator gives each type of component before the user's fields are laid over it."""

from dgdaudit.model.names import (
    DISCOVERY_MODE_ANNOTATION,
    MAIN_CONTAINER,
    PLANNER_ACCOUNT,
    WORKER_HASH_LABEL,
    WORKER_TYPES,
)
from dgdaudit.model.objects import Json, dig
from dgdaudit.rules.pods.draft import Draft
from dgdaudit.rules.pods.env import from_field, variable, variables
from dgdaudit.rules.versions import RUNTIME_SIDECAR, Version, runtime_version

SYSTEM_PORT = 9090
FORWARD_PASS_PORT = 20380


def port(name: str, number: int) -> Json:
    return {"name": name, "containerPort": number, "protocol": "TCP"}


def _http_probe(path: str, port_name: str, *, period: int, timeout: int, failures: int, delay: int = 0) -> Json:
    return {
        "httpGet": {"path": path, "port": port_name},
        **({"initialDelaySeconds": delay} if delay else {}),
        "timeoutSeconds": timeout,
        "periodSeconds": period,
        "failureThreshold": failures,
    }


BARE_CONTAINER: Json = {"name": MAIN_CONTAINER, "resources": {}}
_SHELL: Json = {**BARE_CONTAINER, "command": ["/bin/sh", "-c"]}
_POD_IDENTITY = [
    from_field("POD_NAME", "metadata.name"),
    from_field("POD_NAMESPACE", "metadata.namespace"),
    from_field("POD_UID", "metadata.uid"),
]
_KUBERNETES_DISCOVERY = variable("DYN_DISCOVERY_BACKEND", "kubernetes")
_STRICT_PREFIX = variable("DYN_NAMESPACE_PREFIX_STRICT", "true")
_ADDRESS_SETTINGS = {
    "infrastructure.natsAddress": "NATS_SERVER",
    "infrastructure.etcdAddress": "ETCD_ENDPOINTS",
    "infrastructure.modelExpressURL": "MODEL_EXPRESS_URL",
    "infrastructure.prometheusEndpoint": "PROMETHEUS_ENDPOINT",
}
_TLS_SETTINGS = {
    "infrastructure.natsTLSCAPath": "NATS_TLS_CA_CERT_PATH",
    "infrastructure.natsTLSClientCertPath": "NATS_TLS_CLIENT_CERT_PATH",
    "infrastructure.natsTLSClientKeyPath": "NATS_TLS_CLIENT_KEY_PATH",
    "infrastructure.tcpTLSCertPath": "DYN_TCP_TLS_CERT_PATH",
    "infrastructure.tcpTLSKeyPath": "DYN_TCP_TLS_KEY_PATH",
    "infrastructure.tcpTLSCAPath": "DYN_TCP_TLS_CA_CERT_PATH",
    "infrastructure.tcpTLSClientCertPath": "DYN_TCP_TLS_CLIENT_CERT_PATH",
    "infrastructure.tcpTLSClientKeyPath": "DYN_TCP_TLS_CLIENT_KEY_PATH",
    "infrastructure.tcpTLSClientCAPath": "DYN_TCP_TLS_CLIENT_CA_CERT_PATH",
    "infrastructure.tcpTLSServerName": "DYN_TCP_TLS_SERVER_NAME",
}

_FRONTEND: Json = {
    **BARE_CONTAINER,
    "command": ["python3"],
    "args": ["-m", "dynamo.frontend"],
    "ports": [port("http", 8000)],
    "livenessProbe": _http_probe("/live", "http", delay=15, period=10, timeout=1, failures=3),
    "readinessProbe": _http_probe("/health", "http", delay=10, period=10, timeout=3, failures=3),
}
_FRONTEND_STARTUP = _http_probe("/live", "http", period=10, timeout=1, failures=30)
_FRONTEND_ENV = variables(DYNAMO_PORT="8000", DYN_HTTP_PORT="8000")

_SYSTEM_PORT_ENV = variable("DYN_SYSTEM_PORT", str(SYSTEM_PORT))
_SYSTEM_ENABLED_ENV = variable("DYN_SYSTEM_ENABLED", "true")
_SYSTEM_PROBES: Json = {
    "livenessProbe": _http_probe("/live", "system", period=5, timeout=4, failures=1),
    "readinessProbe": _http_probe("/health", "system", period=10, timeout=4, failures=3),
    "startupProbe": _http_probe("/live", "system", period=10, timeout=5, failures=720),
}
_TOLERANT_LIVENESS = _http_probe("/live", "system", period=5, timeout=4, failures=3)

_WORKER: Json = {**_SHELL, "ports": [port("system", SYSTEM_PORT), port("nixl", 19090)], **_SYSTEM_PROBES}
_WORKER_ENV = {
    canary: [
        _SYSTEM_ENABLED_ENV,
        variable("DYN_SYSTEM_USE_ENDPOINT_HEALTH_STATUS", '["generate"]'),
        _SYSTEM_PORT_ENV,
        variable("DYN_HEALTH_CHECK_ENABLED", "true" if canary else "false"),
        *variables(
            NIXL_TELEMETRY_ENABLE="n", NIXL_TELEMETRY_EXPORTER="prometheus", NIXL_TELEMETRY_PROMETHEUS_PORT="19090"
        ),
    ]
    for canary in (False, True)
}
_FORWARD_PASS_ENV = variable("DYN_FORWARDPASS_METRIC_PORT", str(FORWARD_PASS_PORT))

_RUNTIME_SIDECAR: Json = {
    **BARE_CONTAINER,
    "name": RUNTIME_SIDECAR,
    "restartPolicy": "Always",
    "ports": [port("system", SYSTEM_PORT)],
    "livenessProbe": _TOLERANT_LIVENESS,
    "readinessProbe": _http_probe("/health", "system", period=5, timeout=4, failures=3),
    "startupProbe": _http_probe("/live", "system", period=2, timeout=1, failures=30),
}

_PLANNER_METRICS = port("metrics", 9085)

_EPP_HEALTH: Json = {"grpc": {"port": 9003, "service": "inference-extension"}, "periodSeconds": 10}
_EPP: Json = {
    **BARE_CONTAINER,
    "ports": [port("grpc", 9002), port("grpc-health", 9003), port("metrics", 9090)],
    "livenessProbe": {**_EPP_HEALTH, "initialDelaySeconds": 5},
    "readinessProbe": {**_EPP_HEALTH, "initialDelaySeconds": 5},
    "startupProbe": {**_EPP_HEALTH, "failureThreshold": 180},
}
_EPP_CONFIG_FILE = "epp-config-dynamo.yaml"

_POD: Json = {"restartPolicy": "Always", "terminationGracePeriodSeconds": 60}


def main_defaults(draft: Draft) -> Json:
    kind = draft.component.type
    if kind in WORKER_TYPES:
        return _worker(draft)
    if kind == "frontend":
        return frontend_defaults(draft, runtime_version(draft.component.spec, draft.release))
    if kind == "planner":
        return _planner(draft)
    if kind == "epp":
        return _endpoint_picker(draft)
    return {**_SHELL, "env": _common_env(draft, kind)}


def pod_defaults(draft: Draft) -> Json:
    kind = draft.component.type
    if kind == "planner":
        return {**_POD, "serviceAccountName": PLANNER_ACCOUNT}
    if kind != "epp":
        return _POD
    volumes = []
    if not _is_native_picker(draft):
        source = dig(draft.component.spec, "eppConfig", "configMapRef")
        name = f"{draft.place.graph}-epp-config" if source is None else source.get("name")
        items = [{"key": dig(source, "key") or _EPP_CONFIG_FILE, "path": _EPP_CONFIG_FILE}]
        volumes.append({"name": "epp-config", "configMap": {**({"name": name} if name else {}), "items": items}})
    if _picker_home(draft):
        volumes.append({"name": "hf-cache", "emptyDir": {}})
    account = "epp-serviceaccount"
    return {**_POD, "terminationGracePeriodSeconds": 130, "serviceAccountName": account, "volumes": volumes}


def frontend_defaults(draft: Draft, runtime: Version | None) -> Json:
    env = _common_env(draft, "frontend")
    env += (*_FRONTEND_ENV, variable("DYN_NAMESPACE_PREFIX", draft.dynamo_namespace))
    container = {**_FRONTEND, "env": env}
    if _at_least(runtime, (1, 6, 0)):
        if draft.release.has("strict-namespace-prefix"):
            env.append(_STRICT_PREFIX)
        if draft.created_with("frontend-startup-probe", "1.7.0"):
            container["startupProbe"] = _FRONTEND_STARTUP
    return container


def runtime_sidecar_defaults(draft: Draft) -> Json:
    env = _common_env(draft, draft.component.type, RUNTIME_SIDECAR)
    return {**_RUNTIME_SIDECAR, "env": [*env, _SYSTEM_ENABLED_ENV, _SYSTEM_PORT_ENV, *_generation_env(draft)]}


def _at_least(runtime: Version | None, threshold: Version) -> bool:
    return runtime is not None and runtime >= threshold


def _common_env(draft: Draft, kind: str, identity: str = MAIN_CONTAINER) -> list[Json]:
    env = [
        variable("DYN_NAMESPACE", draft.dynamo_namespace),
        variable("DYN_COMPONENT", kind),
        variable("DYN_PARENT_DGD_K8S_NAME", draft.place.graph),
        variable("DYN_PARENT_DGD_K8S_NAMESPACE", draft.place.namespace),
        *_POD_IDENTITY,
    ]
    if draft.discovery != "etcd":
        env.append(_KUBERNETES_DISCOVERY)
    mode = draft.component.annotations.get(DISCOVERY_MODE_ANNOTATION)
    if mode == "container" and draft.release.has("container-discovery-mode"):
        env += variables(CONTAINER_NAME=identity, DYN_KUBE_DISCOVERY_MODE="container")
    setting = draft.operator.settings.get
    env += [variable(name, value) for key, name in _ADDRESS_SETTINGS.items() if (value := setting(key))]
    tls = [variable(name, value) for key, name in _TLS_SETTINGS.items() if (value := setting(key))]
    if tls and draft.release.has("transport-tls-env"):
        env += tls
    return env


def _generation_env(draft: Draft) -> list[Json]:
    generation = draft.component.labels.get(WORKER_HASH_LABEL)
    return [variable("DYN_NAMESPACE_WORKER_SUFFIX", generation)] if generation else []


def _worker(draft: Draft) -> Json:
    release = draft.release
    recent = _at_least(runtime_version(draft.component.spec, release), (1, 5, 0))
    env = _common_env(draft, draft.component.type) + _WORKER_ENV[recent and release.has("worker-canary-health-check")]
    if release.has("forward-pass-metrics-port"):
        env.append(_FORWARD_PASS_ENV)
    container = {**_WORKER, "env": env + _generation_env(draft)}
    if recent and release.has("worker-liveness-threshold"):
        container["livenessProbe"] = _TOLERANT_LIVENESS
    return container


def _planner(draft: Draft) -> Json:
    env = [*_common_env(draft, "planner"), variable("PLANNER_PROMETHEUS_PORT", "9085")]
    if not draft.release.has("planner-health-probes"):
        return {**_SHELL, "ports": [_PLANNER_METRICS], "env": env}
    ports = [_PLANNER_METRICS, port("system", SYSTEM_PORT)]
    return {**_SHELL, **_SYSTEM_PROBES, "ports": ports, "env": [*env, _SYSTEM_PORT_ENV]}


def _is_native_picker(draft: Draft) -> bool:
    return "eppConfig" not in draft.component.spec and draft.release.has("native-epp-launch")


def _picker_home(draft: Draft) -> str | None:
    """The home directory under which the picker gets a model cache, if it gets one."""
    if _is_native_picker(draft):
        return "/home/dynamo"
    return None if draft.release.has("go-epp-without-model-cache") else "/home/nonroot"


def _endpoint_picker(draft: Draft) -> Json:
    release = draft.release
    logging = "info" if release.has("epp-quiet-logging") else "debug,dynamo_llm::kv_router=trace"
    env = _common_env(draft, "epp") + variables(USE_STREAMING="true", RUST_LOG=logging)
    if release.has("epp-worker-discovery-env"):
        env += variables(DYN_ENFORCE_DISAGG="false", DYN_NAMESPACE_PREFIX=draft.dynamo_namespace)
    home = _picker_home(draft)
    cache = [{"name": "hf-cache", "mountPath": f"{home}/.cache"}] if home else []
    if home and _is_native_picker(draft):
        env.append(variable("HOME", home))
        runtime = runtime_version(draft.component.spec, release)
        if _at_least(runtime, (1, 6, 0)) and release.has("strict-namespace-prefix"):
            env.append(_STRICT_PREFIX)
        return {**_EPP, "env": env, "volumeMounts": cache}
    dash = "--" if release.has("epp-double-dash-flags") else "-"
    args = [
        *(f"{dash}pool-name", f"{draft.place.graph}-pool"),
        *(f"{dash}pool-namespace", draft.place.namespace),
        *(f"{dash}pool-group", "inference.networking.k8s.io"),
        *("-v", "4"),
        *("--zap-encoder", "json"),
        *(f"{dash}grpc-port", "9002"),
        *(f"{dash}grpc-health-port", "9003"),
        *(f"{dash}config-file", f"/etc/epp/{_EPP_CONFIG_FILE}"),
    ]
    mounts = [{"name": "epp-config", "readOnly": True, "mountPath": "/etc/epp"}, *cache]
    return {**_EPP, "args": args, "env": env, "volumeMounts": mounts}
