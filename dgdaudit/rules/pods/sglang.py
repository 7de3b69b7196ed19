"""SGLang: the flags that join its nodes, and a telemetry port for each of its ranks."""

import re

from dgdaudit.rules.outcomes import Unsupported
from dgdaudit.rules.pods.commands import add_flags
from dgdaudit.rules.pods.component import named
from dgdaudit.rules.pods.defaults import port
from dgdaudit.rules.pods.draft import Draft, drop_probes
from dgdaudit.rules.pods.gpus import engine_gpus
from dgdaudit.rules.pods.peers import rendezvous
from dgdaudit.rules.pods.placement import Role

_MOST_RANKS = 8
_PORT_NUMBER = re.compile(r"[1-9][0-9]{0,4}")
# NIXL takes some of these for yes, but the operator declares ports only for "y".
_NO_RANK_PORTS = frozenset({"n", "0", "no", "off", "false", "disable", "1", "yes", "on", "true", "enable"})


def launch(draft: Draft) -> None:
    _declare_rank_ports(draft)
    if draft.place.nodes <= 1:
        return
    if draft.place.role is Role.WORKER:
        drop_probes(draft.main)
    leader, rank = rendezvous(draft)
    flags = f"--dist-init-addr {leader}:29500 --nnodes {draft.place.nodes} --node-rank {rank.expression}"
    add_flags(draft.main, flags, "sglang", needs_shell=rank.needs_shell)


def _declare_rank_ports(draft: Draft) -> None:
    env, ports = draft.main.get("env"), draft.main.get("ports", [])
    switch = named(env, "NIXL_TELEMETRY_ENABLE")
    if not switch or (setting := switch.get("value", "").lower()) in _NO_RANK_PORTS or not named(ports, "nixl"):
        return
    if not draft.release.has("sglang-nixl-port-per-rank"):
        return
    exporter = (named(env, "NIXL_TELEMETRY_EXPORTER") or {}).get("value")
    first = (named(env, "NIXL_TELEMETRY_PROMETHEUS_PORT") or {}).get("value", "")
    ranks = max(engine_gpus(draft), 1)
    ordinary = (setting == "y" or "valueFrom" in switch) and exporter == "prometheus" and ranks <= _MOST_RANKS
    if not ordinary or not _PORT_NUMBER.fullmatch(first) or int(first) + ranks > 2**16:
        raise Unsupported(
            "releases differ in how they treat SGLang's NIXL telemetry unless it is set to y, exports to Prometheus "
            f"from a literal port and covers at most {_MOST_RANKS} GPUs. Run `dgdaudit handoff` to settle it"
        )
    numbers = {f"nixl-{rank}" if rank else "nixl": int(first) + rank for rank in range(ranks)}
    moved = [{**p, "containerPort": numbers.pop(p["name"])} if p.get("name") in numbers else p for p in ports]
    draft.main["ports"] = moved + [port(name, number) for name, number in numbers.items()]
