import copy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dgdaudit.catalog.releases import catalog
from dgdaudit.rules.outcomes import ReconcileFailed
from dgdaudit.rules.workloads.spec_hash import same_but_for_order, spec_hash
from dgdaudit.rules.workloads.sync import APPLIED_GENERATION, APPLIED_HASH, synced
from tests.workloads.graphs import MAIN, alpha, beta, by_reference, cliques, rendered, template

RELEASE = catalog().release("1.4.0")
A, B = {"name": "A", "value": "1"}, {"name": "B", "value": "2"}


def deployment(*env, image="app:1", selector="app"):
    labels = {"app": selector}
    pod = {"containers": [{"name": "main", "image": image, "env": list(env), "resources": {}}]}
    spec = {"selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}, "spec": pod}}
    metadata = {"name": "app", "namespace": "team", "labels": {"image": image[-1]}}
    return {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": metadata, "spec": spec}


def written(desired, *existing):
    return synced(desired, by_reference(existing), RELEASE)


def container(obj):
    return obj["spec"]["template"]["spec"]["containers"][0]


def from_a_cluster(desired, generation=1):
    """With the operator's annotations, and a variable that some webhook added."""
    obj = copy.deepcopy(written(desired))
    container(obj)["env"].append({"name": "INJECTED"})
    annotations = {APPLIED_HASH: spec_hash(desired["spec"]), APPLIED_GENERATION: "1"}
    obj["metadata"] |= {"uid": "u", "generation": generation, "annotations": annotations}
    return obj


def test_a_new_order_alone_is_not_written():
    old = written(deployment(A, B))
    assert written(deployment(B, A), old) is old


def test_a_new_order_comes_along_with_any_other_change_but_labels_do_not():
    new = written(deployment(B, A, image="app:2"), written(deployment(A, B)))
    assert (container(new)["env"], container(new)["image"]) == ([B, A], "app:2")
    assert new["metadata"]["labels"] == {"image": "1"}


def test_the_hash_on_a_real_object_decides_whatever_its_spec_holds():
    real = from_a_cluster(deployment(A, B))
    assert written(deployment(B, A), real) is real
    new = written(deployment(A), real)
    assert container(new)["env"] == [A]
    assert new["metadata"]["annotations"] == {APPLIED_HASH: spec_hash(deployment(A)["spec"]), APPLIED_GENERATION: "2"}
    assert written(deployment(A), new) is new


def test_an_edit_by_hand_is_overwritten():
    assert container(written(deployment(A), from_a_cluster(deployment(A), generation=2)))["env"] == [A]


def test_a_selector_cannot_change():
    with pytest.raises(ReconcileFailed, match=r"selector.*immutable"):
        written(deployment(selector="new"), written(deployment()))


def test_the_hash_is_the_operator_s():
    spec = {"ports": [{"name": "system", "protocol": "TCP", "port": 9090, "targetPort": "system"}]}
    spec["selector"] = {
        "nvidia.com/dynamo-component": "Frontend",
        "nvidia.com/dynamo-component-type": "main",
        "nvidia.com/dynamo-namespace": "c006-vllm-disagg",
    }
    assert spec_hash(spec) == "646bf89f14ff483d32ff8d7060cee6107036788e2a256499e02d9fdcd5664116"


ITEMS = st.lists(st.fixed_dictionaries({"name": st.sampled_from("ab"), "args": st.permutations("xy")}), max_size=2)


@given(ITEMS, ITEMS)
def test_comparing_specs_agrees_with_hashing_them(old, new):
    for other in (new, old[::-1]):
        first, second = {"items": old}, {"items": other}
        assert same_but_for_order(first, second) == (spec_hash(first) == spec_hash(second))


def test_a_service_keeps_its_address():
    old = copy.deepcopy(rendered(beta(), "1.4.0"))
    old["Service/graph-worker"]["spec"]["clusterIP"] = "10.0.0.7"
    new = rendered(beta(globalDynamoNamespace=True), "1.4.0", old)
    spec = new["Service/graph-worker"]["spec"]
    assert (spec["clusterIP"], spec["selector"]["nvidia.com/dynamo-namespace"]) == ("10.0.0.7", "dynamo")


def test_what_grove_s_webhook_added_is_no_change():
    old = copy.deepcopy(rendered(beta(), "1.4.0"))
    old["PodCliqueSet/graph"]["metadata"]["uid"] = "u"
    old["PodCliqueSet/graph"]["spec"]["updateStrategy"] = {"type": "RollingRecreate"}
    assert rendered(beta(), "1.4.0", old)["PodCliqueSet/graph"] is old["PodCliqueSet/graph"]


def test_cliques_keep_their_order_through_an_update():
    dgd = alpha(others={"Api": {"componentType": "frontend", "replicas": 1, "extraPodSpec": {"mainContainer": MAIN}}})
    old = rendered(dgd, "1.0.2")
    template(old)["cliques"].reverse()
    new = rendered(dgd, "1.1.1", old)
    assert template(new) != template(old)
    assert list(cliques(new)) == list(cliques(old)) == ["worker", "api"]


@pytest.mark.change("grove-replicas-kept")
@pytest.mark.parametrize("shape", [{}, {"multinode": {"nodeCount": 2}}])
def test_scaling_leaves_the_set_alone(shape):
    old = rendered(beta(replicas=2, **shape), "1.4.0")
    assert rendered(beta(replicas=5, **shape), "1.4.0", old)["PodCliqueSet/graph"] is old["PodCliqueSet/graph"]
