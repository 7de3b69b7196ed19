import pytest

from dgdaudit.model.objects import ORIGIN_ANNOTATION
from dgdaudit.rules.outcomes import Unsupported
from dgdaudit.rules.pods import with_graph_defaults
from tests.pods.rendering import component, container, env, main_of, names, pairs, release, service

change = pytest.mark.change
METRICS = "nvidia.com/enable-metrics"


def graph(annotations=(), **spec):
    return {"metadata": {"annotations": dict(annotations)}, "spec": spec}


def template(spec, dgd, version, *domains):
    return with_graph_defaults(spec, dgd, release(version), domains)["podTemplate"]


def test_the_component_beats_the_graphs_metadata_which_beats_its_spec():
    dgd = graph({METRICS: "false", ORIGIN_ANNOTATION: "1.4.0", "unrelated": "x"}, labels={"team": "a"})
    dgd["spec"]["annotations"] = {METRICS: "true", "note": "y"}
    assert template(component(origin="1.2.0"), dgd, "1.4.0")["metadata"] == {
        "annotations": {METRICS: "false", ORIGIN_ANNOTATION: "1.2.0", "note": "y"},
        "labels": {"team": "a"},
    }


@change("container-env-overrides-graph-env")
def test_which_env_wins():
    main = container(env=pairs(A="container"))
    old = with_graph_defaults(service(main), graph(envs=pairs(A="graph")), release("1.1.1"))
    new = with_graph_defaults(component(main), graph(env=pairs(A="graph")), release("1.2.0"))
    assert (env(main_of(old, "1.1.1"))["A"], env(main_of(new, "1.2.0"))["A"]) == ("graph", "container")


def test_graph_env_makes_a_main_container_and_skips_sidecars():
    main, logs = template(component(container("logs")), graph(env=pairs(B="1", A="1")), "1.4.0")["spec"]["containers"]
    assert (main["name"], names(main["env"]), logs) == ("main", ["A", "B"], container("logs"))


def test_graph_env_reaches_a_runtime_sidecar():
    spec, dgd = component(pod={"initContainers": [container("runtime")]}), graph(env=pairs(A="1"))
    assert ["env" in template(spec, dgd, v)["spec"]["initContainers"][0] for v in ("1.5.0", "1.6.0")] == [False, True]


def test_references_into_a_later_list_are_not_guessed():
    def order(value):
        dgd = graph({ORIGIN_ANNOTATION: "1.8.0"}, env=pairs(Z=value))
        return names(template(component(container(env=pairs(A="1"))), dgd, "1.8.0")["spec"]["containers"][0]["env"])

    assert order("$$(A)") == ["Z", "A"]
    with pytest.raises(Unsupported, match="Z refers to A"):
        order("$(A)")


@change("kv-transfer-topology-in-workers")
@pytest.mark.parametrize(("weight", "text"), [(0.85, "0.85"), (1, "1"), (0, "0"), (0.00001234567891, "0.000012345679")])
def test_workers_get_the_transfer_policy(weight, text):
    policy = {"labelKey": "example.com/rack", "domain": "rack", "enforcement": "preferred", "preferredWeight": weight}
    dgd = graph(experimental={"kvTransferPolicy": policy})
    pod = template(component(container(env=pairs(DYN_KV_TRANSFER_DOMAIN="mine"))), dgd, "1.3.0")["spec"]
    settings = env(pod["containers"][0])
    assert (settings["DYN_KV_TRANSFER_DOMAIN"], settings["DYN_KV_TRANSFER_PREFERRED_WEIGHT"]) == ("rack", text)
    field = {"fieldPath": "metadata.labels['example.com/rack']"}
    assert pod["volumes"] == [
        {"name": "topology-labels", "downwardAPI": {"items": [{"path": "rack", "fieldRef": field}]}}
    ]
    assert "volumes" not in template(component(type="frontend"), dgd, "1.3.0")["spec"]


def test_a_cluster_topology_projects_each_of_its_domains():
    dgd = graph(experimental={"kvTransferPolicy": {"clusterTopologyName": "site", "domain": "rack"}})
    (volume,) = template(component(), dgd, "1.3.0", "zone", "rack")["spec"]["volumes"]
    paths = [item["fieldRef"]["fieldPath"] for item in volume["downwardAPI"]["items"]]
    assert paths == [f"metadata.labels['nvidia.com/dynamo-topology.{domain}']" for domain in ("zone", "rack")]
