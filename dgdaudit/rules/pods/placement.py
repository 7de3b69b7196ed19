"""Where a pod stands in its graph, and how it finds the other pods of a multinode engine."""

from enum import StrEnum
from typing import NamedTuple


class Role(StrEnum):
    MAIN = "main"
    LEADER = "leader"
    WORKER = "worker"
    GMS = "gms"


class Placement(NamedTuple):
    graph: str
    namespace: str
    name: str
    backend: str = "noop"
    role: Role = Role.MAIN
    nodes: int = 1
    deployer: str = "grove"
    """grove or lws. Plain Deployments count as lws."""
    rank: int = 0
    """The node of an engine whose weights are served from a pod of their own; otherwise unused."""
