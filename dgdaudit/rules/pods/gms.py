"""The GPU memory service, which keeps weights loaded: as a sidecar, or in a pod of its own beside the engines."""

from dgdaudit.model.names import GPU_CLAIM, NVIDIA_GPU
from dgdaudit.model.objects import Json, without
from dgdaudit.rules.pods.component import image_of, named
from dgdaudit.rules.pods.draft import Draft, choose, drop_probes, extend, put
from dgdaudit.rules.pods.env import from_field, variable, variables
from dgdaudit.rules.pods.gpus import gpu_count, is_gpu

CONTROL_PATH = "/gms-intrapod-control"

_SERVER_MODULE = "gpu_memory_service.cli.server"
_TOLERATION = {"key": NVIDIA_GPU, "operator": "Exists", "effect": "NoSchedule"}
_CLAIM = {"name": GPU_CLAIM}
_CONTROL_VOLUME: Json = {"name": "gms-intrapod-control", "emptyDir": {}}
_CONTROL_MOUNT = {"name": "gms-intrapod-control", "mountPath": CONTROL_PATH}
_CONTROL_ENV = variable("GMS_SOCKET_DIR", CONTROL_PATH)
_SIDECAR: Json = {
    "name": "gms-server",
    "command": ["python3", "-m", _SERVER_MODULE],
    "env": [_CONTROL_ENV],
    "resources": {"claims": [_CLAIM]},
    "restartPolicy": "Always",
    "volumeMounts": [_CONTROL_MOUNT],
}
_SIDECAR_STARTUP = {
    "exec": {"command": ["test", "-f", f"{CONTROL_PATH}/gms-ready"]},
    "periodSeconds": 1,
    "failureThreshold": 300,
}

_NODE_PATH = "/run/gms/shared"
_NODE_VOLUME = {"name": "gms-shared", "hostPath": {"path": "/run/gms", "type": "DirectoryOrCreate"}}
_NODE_ENV = variable("GMS_SOCKET_DIR", _NODE_PATH)
_SERVER_SCRIPT = f"""\
rm -f {_NODE_PATH}/gms_*.sock
rc=1
cleanup() {{ kill -- -$$ 2>/dev/null; exit "$rc"; }}
trap cleanup SIGTERM SIGINT
python3 -m {_SERVER_MODULE} &
echo "Started GMS server pid=$!"
wait -n
rc=$?
echo "GMS server exited (code=$rc), shutting down"
cleanup"""
_ENGINE_ENV = [
    from_field("ENGINE_ID", "metadata.labels['grove.io/podclique-pod-index']"),
    _NODE_ENV,
    *variables(FAILOVER_LOCK_PATH=f"{_NODE_PATH}/failover.lock", DYN_SYSTEM_STARTING_HEALTH_STATUS="notready"),
]


def add_sidecar(draft: Draft, service: Json) -> None:
    """The first container trades its GPUs for a claim that it shares with the server."""
    release, spec = draft.release, draft.spec
    containers = [dict(container) for container in spec["containers"]]
    clients = [client for name in service.get("extraClientContainers", ()) if (client := named(containers, name))]
    claim = {**_CLAIM, "resourceClaimTemplateName": f"{draft.place.graph}-{draft.place.name.lower()}-gpu"}
    layouts = []
    for overriding in (False, True):
        pod, engine = dict(spec), dict(containers[0])
        if overriding or not named(pod.get("resourceClaims"), claim["name"]):
            _claim_gpus(draft, engine, once=overriding)
            _tolerate_gpus(pod, once=overriding)
            _ensure(pod, "resourceClaims", claim, overriding)
        _ensure(pod, "volumes", _CONTROL_VOLUME, overriding)
        _connect(engine, overriding)
        layouts.append((pod, engine))
    pod, engine = choose(release, "gms-wiring-overrides-authored", before=layouts[0], after=layouts[1])
    containers[0].update(engine)
    for client in clients:
        _claim_gpus(draft, client, once=True)
        _connect(client, overriding=True)
    if not named(pod.get("initContainers"), _SIDECAR["name"]):
        probe = {} if release.has("gms-server-without-startup-probe") else {"startupProbe": _SIDECAR_STARTUP}
        extend(pod, "initContainers", {**_SIDECAR, **image_of(engine), **probe})
    draft.spec = {**pod, "containers": containers}


def make_weight_server(draft: Draft) -> None:
    server = _first_container(draft)
    sockets = 2 * gpu_count(draft.component.main.get("resources"))
    drop_probes(server)
    server["command"], server["args"] = ["bash", "-c"], [_SERVER_SCRIPT]
    server["startupProbe"] = {
        "exec": {"command": ["sh", "-c", f"test $(ls {_NODE_PATH}/gms_*.sock 2>/dev/null | wc -l) -ge {sockets}"]},
        "timeoutSeconds": 2,
        "periodSeconds": 2,
        "failureThreshold": 150,
    }
    extend(server, "env", _NODE_ENV)
    _share_node(draft, server)


def attach_to_weight_server(draft: Draft) -> None:
    engine = _first_container(draft)
    engine["env"] = [e for e in engine["env"] if e["name"] != "DYN_SYSTEM_USE_ENDPOINT_HEALTH_STATUS"] + _ENGINE_ENV
    _share_node(draft, engine)
    if draft.component.has_shadow_pods:
        draft.spec["restartPolicy"] = "Never"


def _first_container(draft: Draft) -> Json:
    """Makes the first container the draft's own, so that it may be changed."""
    first, *others = draft.spec["containers"]
    own = dict(first)
    draft.spec["containers"] = [own, *others]
    return own


def _share_node(draft: Draft, container: Json) -> None:
    directory = f"$(GROVE_PCSG_NAME)-$(GROVE_PCSG_INDEX)/rank-{draft.place.rank}"
    mount = {"name": "gms-shared", "mountPath": _NODE_PATH, "subPathExpr": directory}
    _release_gpus(draft, container)
    _tolerate_gpus(draft.spec, once=True)
    extend(container, "volumeMounts", mount)
    extend(draft.spec, "volumes", _NODE_VOLUME)
    opener = {
        "name": "fix-gms-perms",
        **image_of(container),
        "command": ["sh", "-c", f"chmod 1777 {_NODE_PATH}"],
        "resources": {},
        "volumeMounts": [mount],
        "securityContext": {"runAsUser": 0, "runAsNonRoot": False},
    }
    extend(draft.spec, "initContainers", opener)


def _release_gpus(draft: Draft, container: Json) -> None:
    resources = container["resources"] = dict(container.get("resources", {}))
    for side in ("limits", "requests"):
        amounts = resources.get(side, {})
        kept = choose(
            draft.release,
            "gms-replaces-every-gpu-resource",
            before=without(amounts, NVIDIA_GPU),
            after={name: amount for name, amount in amounts.items() if not is_gpu(name)},
        )
        put(resources, side, kept)


def _claim_gpus(draft: Draft, container: Json, *, once: bool) -> None:
    _release_gpus(draft, container)
    if not (once and named(container["resources"].get("claims"), _CLAIM["name"])):
        extend(container["resources"], "claims", _CLAIM)


def _tolerate_gpus(pod: Json, *, once: bool) -> None:
    tolerated = any((t.get("key"), t.get("effect")) == (NVIDIA_GPU, "NoSchedule") for t in pod.get("tolerations", ()))
    if not (once and tolerated):
        extend(pod, "tolerations", _TOLERATION)


def _connect(container: Json, overriding: bool) -> None:
    _ensure(container, "volumeMounts", _CONTROL_MOUNT, overriding)
    _ensure(container, "env", _CONTROL_ENV, overriding)


def _ensure(owner: Json, key: str, item: Json, overriding: bool) -> None:
    present = named(owner.get(key), item["name"])
    if present is None:
        extend(owner, key, item)
    elif overriding:
        owner[key] = [item if entry is present else entry for entry in owner[key]]
