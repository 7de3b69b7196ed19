import pytest

from dgdaudit.rules import engine
from tests.workloads.graphs import (
    CLASS,
    DISCOVERY,
    MAIN,
    PICKER,
    TYPE,
    alpha,
    beta,
    by_reference,
    of_kind,
    operator,
    settle,
    stored,
)

FRONTEND = {"componentType": "frontend", "extraPodSpec": {"mainContainer": {"image": MAIN["image"]}}}
ELASTIC = {"args": ["--model", "m", "--enable-elastic-ep", "--data-parallel-backend", "ray"]}
ETCD = {"dynamo-operator": {"discoveryBackend": "etcd", "etcdAddr": "etcd:2379"}}


def ports(objects):
    return {obj["spec"]["selector"][TYPE]: obj["spec"]["ports"][0]["port"] for obj in of_kind(objects, "Service")}


@pytest.mark.parametrize("provider", ["grove", "deployment"])
def test_without_kubernetes_discovery_only_the_frontend_has_a_service(provider):
    others = {"Frontend": FRONTEND, "Epp": PICKER}
    assert ports(stored(alpha(others=others), "1.3.0", provider=provider)) == {
        "frontend": 8000,
        "epp": 9002,
        "worker": 9090,
    }
    dgd = alpha(annotations={DISCOVERY: "etcd"}, others=others)
    assert ports(stored(dgd, "1.3.0", provider=provider)) == {"frontend": 8000}


@pytest.mark.parametrize(("provider", "orphans"), [("grove", ["Service/graph-worker"]), ("deployment", [])])
def test_only_a_component_deployment_deletes_a_service_it_no_longer_needs(provider, orphans):
    snapshot = engine.take_over(settle(beta(), "1.4.0", provider=provider), operator("1.4.0", provider, ETCD))
    assert not of_kind(by_reference(snapshot.objects), "Service")
    assert list(by_reference(snapshot.orphans)) == orphans


@pytest.mark.parametrize("provider", ["grove", "deployment"])
def test_a_model_gets_a_headless_service(provider):
    service = stored(alpha(modelRef={"name": "abc"}), "1.2.0", provider=provider)["Service/dynamo-model-ba7816bf"]
    assert service["spec"]["clusterIP"] == "None"
    assert service["spec"]["selector"] == {"nvidia.com/dynamo-base-model-hash": "ba7816bf"}


def test_a_service_name_has_no_dots_and_starts_with_a_letter():
    assert "Service/qwen-0-6b-worker" in stored(beta(name="qwen-0.6b"), "1.4.0")
    assert 'Service "7b-worker" is invalid: metadata.name' in settle(beta(name="7b"), "1.4.0").failed


def test_a_dynamo_namespace_must_fit_a_label():
    dgd = beta(name="x" * 30)
    dgd["metadata"]["namespace"] = "n" * 40
    assert "spec.selector: Invalid value" in settle(dgd, "1.4.0").failed


@pytest.mark.change("annotations-reach-grove-services")
def test_existing_services_gain_the_graph_s_annotations():
    dgd = beta(spec={"annotations": {"owner": "a"}})
    assert "annotations" not in stored(dgd, "1.2.0")["Service/graph-worker"]["metadata"]
    assert stored(dgd, "1.2.0", "1.3.0")["Service/graph-worker"]["metadata"]["annotations"] == {"owner": "a"}


@pytest.mark.change("ray-head-service")
def test_a_lone_ray_head_gets_a_service_that_a_downgrade_leaves_behind():
    dgd = beta(main=ELASTIC, replicas=1)
    spec = stored(dgd, "1.5.0")["Service/graph-worker-ray"]["spec"]
    assert ([port["port"] for port in spec["ports"]], spec["publishNotReadyAddresses"]) == ([6379, 9090], True)
    assert list(by_reference(settle(dgd, "1.5.0", "1.4.0").orphans)) == ["Service/graph-worker-ray"]
    assert "Service/graph-worker-ray" not in stored(beta(main=ELASTIC, replicas=2), "1.5.0")


@pytest.mark.change("pool-selects-worker-class")
def test_the_pool_moves_from_the_type_label_to_the_class_label():
    dgd = alpha(others={"Epp": PICKER})
    old, new = (stored(dgd, *path)["InferencePool/graph-pool"]["spec"] for path in (["1.1.1"], ["1.1.1", "1.2.0"]))
    assert old["selector"]["matchLabels"] == {TYPE: "worker", "nvidia.com/dynamo-namespace": "team-graph"}
    assert new["selector"]["matchLabels"] == {CLASS: "worker", "nvidia.com/dynamo-namespace": "team-graph"}
    assert new["endpointPickerRef"]["name"] == "graph-epp"


@pytest.mark.change("discovery-account-label-shortened")
def test_until_1_4_a_long_name_fails_on_the_discovery_account():
    assert "ServiceAccount" in settle(beta(name="x" * 42), "1.3.0").failed
    assert stored(beta(name="x" * 41), "1.3.0")
    assert stored(beta(name="x" * 42, annotations={DISCOVERY: "etcd"}), "1.3.0")
    assert stored(beta(name="x" * 42), "1.4.0", "1.3.0")
