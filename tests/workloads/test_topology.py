"""Admission wants the cluster's topology, so these DGDs are rendered as if stored."""

import pytest

from dgdaudit.rules.outcomes import ReconcileFailed, Unsupported
from tests.workloads.graphs import beta, cliques, rendered, template

RACK = {"packDomain": "rack"}
OWN = {"topologyName": "other", "pack": {"preferred": "host"}}


def override(target, **value):
    return {"apiVersion": "grove.io/v1alpha1", "target": target, "value": value}


@pytest.mark.change("topology-pack-required")
def test_a_component_inherits_the_topology_of_a_constrained_graph():
    dgd = beta(
        spec={"topologyConstraint": {"clusterTopologyName": "dc", "packDomain": "zone"}}, topologyConstraint=RACK
    )
    old, new = rendered(dgd, "1.2.0"), rendered(dgd, "1.4.0")
    assert template(old)["topologyConstraint"] == {"packDomain": "zone"}
    assert cliques(old)["worker"]["topologyConstraint"] == RACK
    assert template(new)["topologyConstraint"] == {"topologyName": "dc", "pack": {"required": "zone"}}
    assert cliques(new)["worker"]["topologyConstraint"] == {"pack": {"required": "rack"}}


def test_a_scaling_group_names_the_topology_of_an_unconstrained_graph():
    spec = {"topologyConstraint": {"clusterTopologyName": "dc"}}
    objects = rendered(beta(spec=spec, topologyConstraint=RACK, multinode={"nodeCount": 2}), "1.4.0")
    (group,) = template(objects)["podCliqueScalingGroups"]
    assert group["topologyConstraint"] == {"topologyName": "dc", "pack": {"required": "rack"}}
    assert not any("topologyConstraint" in each for each in (template(objects), *cliques(objects).values()))


def test_overrides_replace_the_constraint_of_their_target():
    root = override("PodCliqueSet", spec={"template": {"topologyConstraint": OWN}})
    leader = {"providerOverride": override("PodCliqueTemplateSpec", topologyConstraint=OWN)}
    dgd = beta(
        spec={"providerOverride": root},
        providerOverride=override("PodCliqueScalingGroupConfig", topologyConstraint=OWN),
        multinode={"nodeCount": 2, "leader": leader},
    )
    objects = rendered(dgd, "1.5-ref")
    owners = (template(objects), *template(objects)["podCliqueScalingGroups"], *cliques(objects).values())
    assert [owner.get("topologyConstraint") for owner in owners] == [OWN, OWN, OWN, None]


def test_an_override_sets_grove_s_own_minimum():
    dgd = beta(providerOverride=override("PodCliqueTemplateSpec", spec={"minAvailable": 2}))
    spec = cliques(rendered(dgd, "1.6.0"))["worker"]["spec"]
    assert (spec["minAvailable"], spec["roleName"]) == (2, "worker")
    assert cliques(rendered(beta(), "1.6.0"))["worker"]["spec"]["minAvailable"] == 1


def test_an_override_without_a_destination_fails():
    with pytest.raises(ReconcileFailed, match="was not found"):
        rendered(beta(providerOverride=override("PodCliqueScalingGroupConfig", topologyConstraint=OWN)), "1.5-ref")


def test_an_override_of_anything_else_is_not_guessed_at():
    with pytest.raises(Unsupported, match="sets autoScalingConfig"):
        rendered(beta(providerOverride=override("PodCliqueTemplateSpec", spec={"autoScalingConfig": {}})), "1.8.0")


def test_workers_are_told_where_their_topology_comes_from():
    policy = {"labelKey": "topology.kubernetes.io/zone", "domain": "zone"}
    objects = rendered(beta(spec={"experimental": {"kvTransferPolicy": policy}}), "1.4.0")
    assert cliques(objects)["worker"]["annotations"]["nvidia.com/topology-label-key"] == policy["labelKey"]


def test_the_levels_of_a_cluster_topology_are_not_guessed_at():
    with pytest.raises(Unsupported, match="cluster topology dc"):
        rendered(beta(spec={"experimental": {"kvTransferPolicy": {"clusterTopologyName": "dc"}}}), "1.4.0")
