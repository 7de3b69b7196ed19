"""The PodCliqueSet of a DGD, as the operator would create it."""

from dgdaudit.model.names import GRAPH_LABEL, GROVE_API, UPDATE_STRATEGY_ANNOTATION
from dgdaudit.model.objects import Json, annotations_of, dig
from dgdaudit.model.release import Release
from dgdaudit.rules.outcomes import ReconcileFailed, Unsupported
from dgdaudit.rules.pods import gpu_count
from dgdaudit.rules.pods.component import main_container
from dgdaudit.rules.workloads.checkpoints import replicas_of
from dgdaudit.rules.workloads.cliques import KAI, VOLCANO, Graph, cliques_of
from dgdaudit.rules.workloads.members import Member, has_weight_servers
from dgdaudit.rules.workloads.metadata import present, strings
from dgdaudit.rules.workloads.naming import resource_name
from dgdaudit.rules.workloads.sync import whole

_HEADLESS = {"publishNotReadyAddresses": True}


def clique_set(name: str, members: list[Member], graph: Graph) -> Json:
    dgd, settings, release = graph.dgd, graph.operator.settings, graph.operator.release
    annotations = strings(dgd["spec"], "annotations")
    if settings.get(VOLCANO):
        if settings.get(KAI):
            raise ReconcileFailed("kai-scheduler and volcano scheduler integrations cannot both be enabled for Grove")
        queue = annotations_of(dgd).get("nvidia.com/volcano-queue", "").strip()
        annotations = annotations | present({"scheduling.grove.io/volcano-queue": queue})
    spec = {"replicas": 1, "template": _template(members, graph)}
    strategy = annotations_of(dgd).get(UPDATE_STRATEGY_ANNOTATION)
    if strategy is not None and release.has("grove-update-strategy"):
        spec["updateStrategy"] = {"type": strategy}
        if not strategy:
            raise ReconcileFailed('unsupported Grove update strategy annotation "nvidia.com/grove-update-strategy"=""')
    labels = strings(dgd["spec"], "labels")
    if release.has("clique-set-graph-label"):
        labels = {**labels, GRAPH_LABEL: dgd["metadata"]["name"]}
    return whole(GROVE_API, "PodCliqueSet", name, dgd, spec, labels=labels, annotations=annotations)


def _template(members: list[Member], graph: Graph) -> Json:
    spec, release = graph.dgd["spec"], graph.operator.release
    if cluster_topology := dig(spec, "experimental", "kvTransferPolicy", "clusterTopologyName"):
        raise Unsupported(
            f"the workers get a file for each level of the cluster topology {cluster_topology}, which the rules "
            "cannot see. Run `dgdaudit handoff` with the real operator"
        )
    topology = spec.get("topologyConstraint", {})
    topology_name = topology.get("clusterTopologyName")
    cliques: list[Json] = []
    groups, claims = [], []
    for member in members:
        first, *others = cliques_of(member, graph)
        cliques += (owner := dict(first)), *others
        if member.grouped:
            groups.append(owner := _scaling_group(member, release))
        # A constraint below a constrained graph inherits the name of the topology.
        owner |= _packing(member.spec, None if "packDomain" in topology else topology_name, release)
        if has_weight_servers(member.spec):
            claims += _claim_templates(member, release)
    delay = graph.operator.settings.get("orchestrators.grove.terminationDelay", "0s")
    ordered = any("startsAfter" in clique["spec"] for clique in cliques)
    optional = {
        "priorityClassName": spec.get("priorityClassName"),
        "terminationDelay": delay != "0s" and not delay.startswith("-") and delay,
        "resourceClaimTemplates": claims,
        "podCliqueScalingGroups": groups,
    }
    return {
        "cliques": cliques,
        "cliqueStartupType": "CliqueStartupTypeExplicit" if ordered else "CliqueStartupTypeAnyOrder",
        "headlessServiceConfig": _HEADLESS,
        **_packing(spec, topology_name, release),
        **{key: value for key, value in optional.items() if value},
    }


def _packing(spec: Json, topology_name: str | None, release: Release) -> Json:
    """From `packDomain` the operator gets to the newer shape in two updates. This is where it settles."""
    domain = dig(spec, "topologyConstraint", "packDomain")
    if not domain:
        return {}
    if release.has("topology-pack-required"):
        return {"topologyConstraint": {**present({"topologyName": topology_name}), "pack": {"required": domain}}}
    return {"topologyConstraint": {"packDomain": domain}}


def _scaling_group(member: Member, release: Release) -> Json:
    group = {
        "name": member.name.lower(),
        "cliqueNames": [slot.name for slot in member.slots],
        "minAvailable": member.spec.get("minAvailable", 1),
        **replicas_of(member.spec),
    }
    if has_weight_servers(member.spec):
        group["resourceSharing"] = [
            {"name": claim, "scope": "PerReplica", "filter": {"childCliqueNames": cliques}}
            for claim, cliques in _cliques_by_claim(member, release).items()
        ]
    return group


def _cliques_by_claim(member: Member, release: Release) -> dict[str, list[str]]:
    """The weight server and the engines of one rank share its GPUs."""
    name = resource_name(member.name)
    if name != member.name and not release.has("gms-claim-names-normalized"):
        name = member.name
    cliques: dict[str, list[str]] = {}
    for slot in member.slots:
        cliques.setdefault(f"{name}-gpu-rank-{slot.rank}", []).append(slot.name)
    return cliques


def _claim_templates(member: Member, release: Release) -> list[Json]:
    device_class = member.spec["experimental"]["gpuMemoryService"].get("deviceClassName", "gpu.nvidia.com")
    devices: Json = {"deviceClassName": device_class, "allocationMode": "ExactCount"}
    if count := gpu_count(main_container(member.spec).get("resources", {})):
        devices["count"] = count
    claim = {"metadata": {}, "spec": {"devices": {"requests": [{"name": "gpu", "exactly": devices}]}}}
    return [{"name": name, "templateSpec": claim} for name in _cliques_by_claim(member, release)]
