import pytest

from dgdaudit.rules.immutable import FrozenField, frozen_fields
from tests.admission.graphs import changed, release

LEGACY = {"packDomain": "rack"}
MIGRATED = {"topologyName": "site", "pack": {"required": "rack"}}


def clique(name="a", **spec):
    return {"name": name, "spec": {"roleName": name, "replicas": 2, **spec}}


def clique_set(*cliques, **template):
    return {"kind": "PodCliqueSet", "spec": {"template": {"cliques": list(cliques or [clique()]), **template}}}


def grouped(**group):
    return clique_set(podCliqueScalingGroups=[{"name": "g", "cliqueNames": ["a"], **group}])


def service(**spec):
    return {"kind": "Service", "spec": spec}


ORDERED = {"cliqueStartupType": "CliqueStartupTypeExplicit"}
KAI = clique_set(clique(podSpec={"schedulerName": "kai-scheduler"}))


@pytest.mark.parametrize(
    ("name", "old", "new", "field"),
    [
        ("1.1.1", clique_set(), clique_set(clique(podSpec={"hostNetwork": True})), None),
        ("1.1.1", clique_set(), clique_set(clique(minAvailable=2, startsAfter=[])), None),
        ("1.1.1", clique_set(), clique_set(clique(minAvailable=1)), "cliques[a].spec.minAvailable"),
        ("1.1.1", clique_set(), clique_set(clique(startsAfter=["b"])), "cliques[a].spec.startsAfter"),
        ("1.1.1", clique_set(), clique_set(clique("b")), "cliques"),
        ("1.1.1", clique_set(clique(), clique("b")), clique_set(clique("b"), clique()), None),
        (
            "1.1.1",
            clique_set(clique(), clique("b"), **ORDERED),
            clique_set(clique("b"), clique(), **ORDERED),
            "cliques",
        ),
        ("1.1.1", clique_set(), clique_set(**ORDERED), "cliqueStartupType"),
        ("1.1.1", clique_set(), clique_set(cliqueStartupType="CliqueStartupTypeAnyOrder"), None),
        ("1.1.1", clique_set(), grouped(), "podCliqueScalingGroups"),
        ("1.1.1", grouped(), grouped(minAvailable=1, replicas=5), None),
        ("1.1.1", grouped(), grouped(minAvailable=2), "podCliqueScalingGroups[g].minAvailable"),
        ("1.1.1", clique_set(), KAI, None),
        changed("grove-freezes-scheduler-and-claims", "1.2.0", clique_set(), KAI, "spec.podSpec.schedulerName"),
        ("1.4.0", clique_set(topologyConstraint=LEGACY), clique_set(topologyConstraint=MIGRATED), None),
        ("1.3.0", grouped(topologyConstraint=MIGRATED), grouped(topologyConstraint=LEGACY), "topologyConstraint"),
        ("1.4.0", clique_set(topologyConstraint=LEGACY), clique_set(), "topologyConstraint"),
        ("1.4.0", service(selector={"a": "b"}), service(selector={"a": "c"}), None),
        ("1.4.0", service(clusterIP="None"), service(), None),
        ("1.4.0", service(), service(clusterIP="None"), "clusterIP"),
    ],
)
def test_frozen(name, old, new, field):
    found = frozen_fields(old, new, release(name))
    assert [frozen.path.endswith(f".{field}") for frozen in found] == ([True] if field else [])


def test_a_finding_says_what_changed_and_who_refuses():
    old, new = ({"matchLabels": {"app": value}} for value in "ab")
    deployments = ({"kind": "Deployment", "spec": {"selector": selector}} for selector in (old, new))
    assert frozen_fields(*deployments, release("1.4.0")) == [FrozenField("spec.selector", old, new, "Kubernetes")]
    assert "alpha.7" in frozen_fields(clique_set(), grouped(), release("1.1.1"))[0].refuser
