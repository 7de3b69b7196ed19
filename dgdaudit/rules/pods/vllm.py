"""vLLM: how its nodes are joined (multiprocessing, Ray, elastic experts or data parallelism)."""

import re

from dgdaudit.model.names import EXECUTOR_ANNOTATION
from dgdaudit.model.objects import Json
from dgdaudit.model.release import Release
from dgdaudit.rules.pods.commands import (
    add_flags,
    command_line,
    double_quoted,
    mentions,
    run_script,
    single_quoted,
)
from dgdaudit.rules.pods.component import image_of
from dgdaudit.rules.pods.defaults import SYSTEM_PORT
from dgdaudit.rules.pods.draft import Draft, choose, drop_probes, extend
from dgdaudit.rules.pods.env import from_field, variable
from dgdaudit.rules.pods.gpus import engine_gpus
from dgdaudit.rules.pods.peers import leader_host, node_rank, rendezvous
from dgdaudit.rules.pods.placement import Role
from dgdaudit.rules.pods.vllm_flags import (
    DATA_PARALLEL,
    DATA_PARALLEL_BACKEND,
    ELASTIC_EP,
    EXECUTOR,
    PIPELINE_PARALLEL,
    TENSOR_PARALLEL,
    Flags,
)
from dgdaudit.rules.versions import origin_at_least

MASTER_PORT = 29500
SHADOW_MODE = variable("DYN_VLLM_GMS_SHADOW_MODE", "true")

_RAY_PORT = 6379
_KUBERNETES_REFERENCE = re.compile(r"\$\((\w+)\)")
_AWAIT_RAY_HEAD = (
    'i=0; until python3 -c "import socket; '
    f"s=socket.create_connection(('127.0.0.1',{_RAY_PORT}),timeout=1); s.close()\" 2>/dev/null; "
    'do i=$((i+1)); [ "$i" -ge 150 ] && { echo "ERROR: Ray head did not start within 300s" >&2; exit 1; }; '
    "sleep 2; done"
)
_AWAIT_LIVE_LEADER = (
    "i=0; until python3 -c \"import urllib.request; urllib.request.urlopen('http://%s:%d/live', timeout=5)\" "
    '2>/dev/null; do i=$((i+1)); [ "$i" -ge 720 ] && '
    '{ echo "ERROR: leader /live did not become ready within 3h" >&2; exit 1; }; '
    "echo 'waiting for leader dynamo.vllm /live to return 200...'; sleep 15; done"
)
# This text is part of the pod template, so every character counts.
_INLINE_WAIT = """\
import socket, time
host, port = "%s", %d
print(f"Waiting for leader master port at {host}:{port}...", flush=True)
start = time.monotonic()
last_status = start
last_err = ""
while True:
    try:
        s = socket.create_connection((host, port), timeout=2)
        s.close()
        elapsed = time.monotonic() - start
        print(f"Leader master port ready (waited {elapsed:.1f}s)", flush=True)
        break
    except Exception as e:
        last_err = f"{type(e).__name__}: {e}"
    now = time.monotonic()
    if now - last_status >= 30:
        print(f"Still waiting for {host}:{port}... ({now - start:.0f}s elapsed, last error: {last_err})", flush=True)
        last_status = now
    time.sleep(2)
"""


def lacks_ray_command(container: Json, backend: str | None, release: Release) -> bool:
    return backend == "vllm" and not container.get("command") and wants_ray_head(container, release)


def wants_ray_head(container: Json, release: Release) -> bool:
    parts = command_line(container)
    if "elastic" not in "".join(parts):
        return False
    flags = Flags(parts, release)
    return flags.has(ELASTIC_EP) and flags.selects(DATA_PARALLEL_BACKEND, "ray")


def launch(draft: Draft) -> None:
    main, place, release = draft.main, draft.place, draft.release
    if draft.component.has_weight_server:
        if not mentions(main.get("args", []), "--load-format", "gms"):
            add_flags(main, "--load-format gms", "vllm")
        if draft.component.has_shadow_pods or not release.has("shadow-mode-only-with-failover"):
            extend(main, "env", SHADOW_MODE)
    if place.nodes > 1:
        _join_nodes(draft)
        if _uses_multiprocessing(draft):
            extend(main, "env", from_field("VLLM_NIXL_SIDE_CHANNEL_HOST", "status.podIP"))
        if place.role is Role.WORKER:
            drop_probes(main)
    elif place.role is Role.MAIN and wants_ray_head(main, release) and release.has("elastic-ep-single-pod-ray-head"):
        _start_ray_head(draft)
        extend(main, "env", from_field("POD_IP", "status.podIP"), from_field("VLLM_DP_MASTER_IP", "status.podIP"))


def add_wait_for_leader(draft: Draft) -> None:
    if draft.place.nodes <= 1 or draft.place.role is not Role.WORKER:
        return
    release, first = draft.release, draft.spec["containers"][0]
    expected = _uses_multiprocessing(draft)
    if expected and any(Flags(command_line(c), release).has(ELASTIC_EP) for c in (first, draft.component.main)):
        expected = not release.has("elastic-ep-ray-cluster")
    launched = Flags(command_line(first), release).selects(EXECUTOR, "mp")
    if not choose(release, "wait-for-leader-only-with-mp", before=expected, after=launched):
        return
    waiter: Json = {"name": "wait-for-leader-mp", **image_of(first), "resources": {}}
    if release.has("wait-for-leader-from-config-map"):
        host = _KUBERNETES_REFERENCE.sub(r"${\1}", leader_host(draft))
        script = f'export LEADER_HOST="{host}" LEADER_PORT="{MASTER_PORT}" && exec python3 /scripts/wait-for-leader.py'
        volume = "wait-leader-script"
        waiter["command"] = ["sh", "-c", script]
        waiter["volumeMounts"] = [{"name": volume, "readOnly": True, "mountPath": "/scripts"}]
        extend(draft.spec, "volumes", {"name": volume, "configMap": {"name": f"{draft.place.graph}-{volume}"}})
    else:
        waiter["command"] = ["python3", "-c", _INLINE_WAIT % (leader_host(draft), MASTER_PORT)]
    extend(draft.spec, "initContainers", waiter)


def _uses_multiprocessing(draft: Draft) -> bool:
    annotations = draft.component.annotations
    executor = annotations.get(EXECUTOR_ANNOTATION, "").lower()
    return executor == "mp" or (executor != "ray" and origin_at_least(annotations, "1.0.0"))


def _join_nodes(draft: Draft) -> None:
    flags, gpus = Flags(draft.main.get("args", []), draft.release), engine_gpus(draft)
    world = flags.size(TENSOR_PARALLEL) * flags.size(PIPELINE_PARALLEL)
    if gpus and world > gpus:
        (_join_by_multiprocessing if _uses_multiprocessing(draft) else _join_by_ray)(draft)
    elif flags.has(ELASTIC_EP) and draft.release.has("elastic-ep-ray-cluster"):
        _join_elastic(draft)
    elif gpus and world * flags.size(DATA_PARALLEL) > gpus:
        _join_data_parallel(draft, per_node=int(gpus / world))


def _join_by_multiprocessing(draft: Draft) -> None:
    role, (leader, rank) = draft.place.role, rendezvous(draft)
    flags = f"{EXECUTOR} mp --nnodes {draft.place.nodes} --master-addr {leader} --master-port {MASTER_PORT}"
    if role is not Role.MAIN:
        flags += f" --node-rank {rank.expression}" + (" --headless" if role is Role.WORKER else "")
    add_flags(draft.main, flags, "vllm", needs_shell=role is Role.WORKER and rank.needs_shell)


def _join_by_ray(draft: Draft) -> None:
    main = draft.main
    if draft.place.role is Role.LEADER:
        run_script(main, f"ray start --head --port={_RAY_PORT} && {_quoted_engine(main)} {EXECUTOR} ray")
    elif draft.place.role is Role.WORKER:
        run_script(main, _ray_worker(draft))
    else:
        main["command"] = ["/bin/sh", "-c"]


def _join_elastic(draft: Draft) -> None:
    if draft.place.role is Role.WORKER:
        run_script(draft.main, f"{_AWAIT_LIVE_LEADER % (leader_host(draft), SYSTEM_PORT)} && {_ray_worker(draft)}")
    elif draft.place.role is Role.LEADER or draft.release.has("elastic-ep-single-pod-ray-head"):
        _start_ray_head(draft)
    else:
        draft.main["command"] = ["/bin/sh", "-c"]


def _start_ray_head(draft: Draft) -> None:
    main, address = draft.main, ""
    engine = single_quoted(command_line(main))
    if draft.place.role is Role.MAIN:
        engine, address = f"exec {engine}", ' --node-ip-address="$POD_IP"'
    else:
        engine = choose(draft.release, "elastic-ep-single-quotes", before=_quoted_engine(main), after=engine)
    run_script(main, f"ray start --head --port={_RAY_PORT}{address} --block & {_AWAIT_RAY_HEAD} && {engine}")


def _join_data_parallel(draft: Draft, per_node: int) -> None:
    role, flags = draft.place.role, ""
    if role is not Role.MAIN:
        start = "0" if role is Role.LEADER else f"$(( {per_node} * {node_rank(draft).expression} ))"
        flags = (
            f"--data-parallel-hybrid-lb --data-parallel-size-local {per_node} --data-parallel-start-rank {start}"
            f" --data-parallel-address {leader_host(draft)} --data-parallel-rpc-port 13445"
        )
    add_flags(draft.main, flags, "vllm", needs_shell=role is Role.WORKER)


def _ray_worker(draft: Draft) -> str:
    return f"ray start --address={leader_host(draft)}:{_RAY_PORT} --block"


def _quoted_engine(main: Json) -> str:
    return f"{double_quoted(main['command'])} {double_quoted(main.get('args', ()))}"
