"""Failover within a pod: the first container becomes an active and a standby engine, on ports of their own."""

import re

from dgdaudit.model.names import PROBES
from dgdaudit.model.objects import Json
from dgdaudit.rules.outcomes import ReconcileFailed
from dgdaudit.rules.pods.commands import parse_int
from dgdaudit.rules.pods.defaults import FORWARD_PASS_PORT, SYSTEM_PORT, port
from dgdaudit.rules.pods.draft import Draft, extend
from dgdaudit.rules.pods.env import variables
from dgdaudit.rules.pods.gms import CONTROL_PATH
from dgdaudit.rules.pods.vllm import MASTER_PORT, SHADOW_MODE

_PREFIX = "engine-"
_FLAG = "--master-port"
_FLAG_IN_SCRIPT = re.compile(rf"{_FLAG} ([0-9]*)")
_STRIDE = 100
_REPLACED_ENV = frozenset(
    {
        *("DYN_SYSTEM_USE_ENDPOINT_HEALTH_STATUS", "DYN_SYSTEM_PORT", "DYN_SYSTEM_ENABLED"),
        *("DYN_HEALTH_CHECK_ENABLED", "CONTAINER_NAME", "DYN_FORWARDPASS_METRIC_PORT"),
    }
)


def add_standby(draft: Draft) -> None:
    if draft.place.backend != "vllm":
        raise ReconcileFailed(f"failover needs the backend vllm, not {draft.place.backend}")
    first, *others = draft.spec["containers"]
    # The operator finds its engines by name, and so takes a sidecar with the same prefix for one.
    draft.spec["containers"] = [
        _with_own_ports(container, draft.place.nodes) if container["name"].startswith(_PREFIX) else container
        for container in (_engine(first, 0), _engine(first, 1), *others)
    ]


def _engine(template: Json, number: int) -> Json:
    name, port_name = f"{_PREFIX}{number}", f"system-{number}"
    env = [entry for entry in template.get("env", ()) if entry["name"] not in _REPLACED_ENV]
    env += variables(
        ENGINE_ID=str(number),
        CONTAINER_NAME=name,
        FAILOVER_LOCK_PATH=f"{CONTROL_PATH}/failover.lock",
        DYN_SYSTEM_STARTING_HEALTH_STATUS="notready",
        DYN_SYSTEM_PORT=str(SYSTEM_PORT + number),
        DYN_SYSTEM_ENABLED="true",
        DYN_FORWARDPASS_METRIC_PORT=str(FORWARD_PASS_PORT + number),
    )
    engine = {**template, "name": name, "ports": [port(port_name, SYSTEM_PORT + number)], "env": env}
    for probe in PROBES:
        if "httpGet" in engine.get(probe, ()):
            engine[probe] = {**engine[probe], "httpGet": {**engine[probe]["httpGet"], "port": port_name}}
    return engine


def _with_own_ports(container: Json, nodes: int) -> Json:
    engine = dict(container)
    number = parse_int(engine["name"].removeprefix(_PREFIX)) or 0
    ports = variables(VLLM_NIXL_SIDE_CHANNEL_PORT=str(5600 + number), DYN_VLLM_KV_EVENT_PORT=str(20080 + number))
    extend(engine, "env", SHADOW_MODE, *ports, *(variables(NNODES=str(nodes)) if nodes > 1 else ()))
    if number > 0:
        _move_master_port(engine, number * _STRIDE)
    return engine


def _move_master_port(engine: Json, offset: int) -> None:
    args = engine.get("args", [])
    for index, arg in enumerate(args[1:], start=1):
        if args[index - 1] == _FLAG and (number := parse_int(arg)) is not None:
            engine["args"] = [*args[:index], str(number + offset), *args[index + 1 :]]
            return
    written = _FLAG in args
    for key in ("args", "command"):
        parts = engine.get(key, [])
        for index, part in enumerate(parts):
            if match := _FLAG_IN_SCRIPT.search(part):
                written = True
                if (number := parse_int(match[1])) is not None:
                    moved = f"{part[: match.start(1)]}{number + offset}{part[match.end() :]}"
                    engine[key] = [*parts[:index], moved, *parts[index + 1 :]]
                    return
    if not written:
        extend(engine, "args", _FLAG, str(MASTER_PORT + offset))
