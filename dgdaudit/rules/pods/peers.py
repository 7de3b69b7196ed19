"""How the pods of a multinode engine name each other, in terms of what Grove or LeaderWorkerSet injects."""

from typing import NamedTuple

from dgdaudit.model.objects import Json
from dgdaudit.rules.outcomes import Unsupported
from dgdaudit.rules.pods.draft import Draft
from dgdaudit.rules.pods.env import variables
from dgdaudit.rules.pods.placement import Role

_MOST_HOSTS = 4096


class Rank(NamedTuple):
    expression: str
    needs_shell: bool = False


def leader_host(draft: Draft) -> str:
    if draft.place.deployer == "grove":
        return _grove_host(draft, "ldr-$(GROVE_PCLQ_POD_INDEX)" if draft.component.has_weight_server else "ldr-0")
    return "$(LWS_LEADER_ADDRESS)" if draft.release.has("lws-variables-expanded-by-kubelet") else "$LWS_LEADER_ADDRESS"


def worker_hosts(draft: Draft) -> list[str]:
    if draft.place.nodes > _MOST_HOSTS:
        raise Unsupported(f"a list of more than {_MOST_HOSTS} hosts is not rendered. Check multinode.nodeCount")
    ranks = range(1, draft.place.nodes)
    if draft.place.deployer != "grove":
        return [rf"""$(echo "$LWS_LEADER_ADDRESS" | sed 's/\./-{rank}\./')""" for rank in ranks]
    if draft.component.has_weight_server:
        return [_grove_host(draft, f"wkr-{rank}-$(GROVE_PCLQ_POD_INDEX)") for rank in ranks]
    return [_grove_host(draft, f"wkr-{rank - 1}") for rank in ranks]


def node_rank(draft: Draft) -> Rank:
    if draft.place.role is Role.LEADER:
        return Rank("0")
    if draft.place.deployer != "grove":
        return Rank("$(LWS_WORKER_INDEX)", not draft.release.has("lws-variables-expanded-by-kubelet"))
    if draft.component.has_weight_server:
        return Rank(str(draft.place.rank))
    return Rank("$((GROVE_PCLQ_POD_INDEX + 1))", needs_shell=True)


def alias_env(draft: Draft) -> list[Json]:
    """Variables for the leader and the rank that are the same under every provider, for DGDs that get them."""
    if draft.place.nodes <= 1 or not draft.created_with("multinode-rank-env", "1.6.0"):
        return []
    if draft.place.deployer != "grove":
        rank = "$(LWS_WORKER_INDEX)"
    else:
        rank = str(draft.place.rank) if draft.component.has_weight_server else "$(GROVE_PCSG_POD_INDEX)"
    return variables(DYNAMO_LEADER_ADDRESS=leader_host(draft), DYNAMO_RANK=rank)


def rendezvous(draft: Draft) -> tuple[str, Rank]:
    """The leader and this pod's rank, for launch flags that use the aliases where the DGD has them."""
    if alias_env(draft):
        return "$(DYNAMO_LEADER_ADDRESS)", Rank("$(DYNAMO_RANK)")
    return leader_host(draft), node_rank(draft)


def _grove_host(draft: Draft, pod: str) -> str:
    return f"$(GROVE_PCSG_NAME)-$(GROVE_PCSG_INDEX)-{draft.place.name.lower()}-{pod}.$(GROVE_HEADLESS_SERVICE)"
