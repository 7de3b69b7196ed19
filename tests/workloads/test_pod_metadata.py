import pytest

from dgdaudit.rules.outcomes import Unsupported
from dgdaudit.rules.workloads import graph_objects
from dgdaudit.rules.workloads.checkpoints import identity_labels
from tests.workloads.graphs import (
    CLASS,
    DISCOVERY,
    HASH,
    PICKER,
    SUBTYPE,
    TYPE,
    alpha,
    beta,
    cliques,
    of_kind,
    operator,
    rendered,
    settle,
    stored,
)

PROVIDERS = pytest.mark.parametrize("provider", ["grove", "deployment"])
METRICS = "nvidia.com/enable-metrics"
CHECKPOINT = {"enabled": True, "identity": {"model": "m", "backendFramework": "vllm"}}


def pod_metadata(dgd, *releases, provider="grove"):
    objects = stored(dgd, *releases, provider=provider)
    if provider == "grove":
        return {"annotations": {}, **cliques(objects)["worker"]}
    return {"annotations": {}, **of_kind(objects, "Deployment")[0]["spec"]["template"]["metadata"]}


@PROVIDERS
@pytest.mark.change("discovery-labels-on-pods")
def test_the_labels_of_a_worker(provider):
    labels = pod_metadata(alpha(labels={"team": "a"}, subComponentType="decode"), "1.1.1", provider=provider)["labels"]
    assert labels["nvidia.com/selector"].startswith("graph-worker")
    assert {key: value for key, value in labels.items() if key not in (HASH, "nvidia.com/selector")} == {
        "team": "a",
        "nvidia.com/dynamo-graph-deployment-name": "graph",
        "nvidia.com/dynamo-namespace": "team-graph",
        "nvidia.com/dynamo-component": "Worker",
        "nvidia.com/metrics-enabled": "true",
        "nvidia.com/dynamo-discovery-enabled": "true",
        DISCOVERY: "kubernetes",
        TYPE: "worker",
        SUBTYPE: "decode",
    }


@PROVIDERS
def test_annotations_switch_metrics_and_discovery_labels_off(provider):
    labels = pod_metadata(alpha(annotations={METRICS: "false", DISCOVERY: "etcd"}), "1.4.0", provider=provider)[
        "labels"
    ]
    assert not labels.keys() & {DISCOVERY, "nvidia.com/metrics-enabled"}


@PROVIDERS
@pytest.mark.parametrize(
    ("label", "old", "new", "pinned"),
    [
        pytest.param(TYPE, "1.0.2", "1.1.1", "worker", marks=pytest.mark.change("routing-labels-pinned")),
        pytest.param(
            "nvidia.com/dynamo-component",
            "1.1.1",
            "1.2.0",
            "Worker",
            marks=pytest.mark.change("identity-labels-pinned"),
        ),
    ],
)
def test_the_operator_s_own_labels_cannot_be_overridden(provider, label, old, new, pinned):
    dgd = alpha(extraPodMetadata={"labels": {label: "mine"}})
    assert pod_metadata(dgd, old, provider=provider)["labels"][label] == "mine"
    assert pod_metadata(dgd, old, new, provider=provider)["labels"][label] == pinned


@PROVIDERS
@pytest.mark.parametrize(
    ("key", "old", "new"),
    [
        pytest.param(key, old, new, marks=pytest.mark.change(change))
        for key, old, new, change in [
            ("snapshot-artifact-version", "1.0.2", "1.1.1", "snapshot-metadata-reserved"),
            ("snapshot-target-containers", "1.1.1", "1.2.0", "snapshot-storage-annotations-reserved"),
            ("snapshot-restore-status.main", "1.1.1", "1.2.0", "snapshot-storage-annotations-reserved"),
            ("dynamo-checkpoint-name", "1.2.0", "1.3.0", "restore-candidate-annotations-reserved"),
        ]
    ],
)
def test_checkpoint_annotations_are_the_operator_s_own(provider, key, old, new):
    dgd = alpha(extraPodMetadata={"annotations": {f"nvidia.com/{key}": "mine"}})
    assert f"nvidia.com/{key}" in pod_metadata(dgd, old, provider=provider)["annotations"]
    assert f"nvidia.com/{key}" not in pod_metadata(dgd, old, new, provider=provider)["annotations"]


@PROVIDERS
@pytest.mark.change("legacy-worker-type-kept")
def test_a_running_decode_worker_stays_a_worker(provider):
    dgd = alpha(subComponentType="decode")
    assert pod_metadata(dgd, "1.2.0", provider=provider)["labels"][TYPE] == "decode"
    labels = pod_metadata(dgd, "1.1.1", "1.2.0", "1.3.0", provider=provider)["labels"]
    assert (labels[TYPE], labels[SUBTYPE]) == ("worker", "decode")
    (service,) = of_kind(stored(dgd, "1.1.1", "1.2.0", provider=provider), "Service")
    assert service["spec"]["selector"].items() <= labels.items()


@pytest.mark.change("worker-class-label")
def test_workers_behind_a_picker_get_a_class():
    assert pod_metadata(alpha(others={"Epp": PICKER}), "1.2.0")["labels"][CLASS] == "worker"
    assert CLASS not in pod_metadata(alpha(), "1.2.0")["labels"]


@pytest.mark.change("graph-annotations-override-service")
def test_the_graph_s_switches_win_on_a_clique():
    dgd = alpha(annotations={METRICS: "false"})
    dgd["spec"]["services"]["Worker"]["annotations"] = {METRICS: "true"}
    assert pod_metadata(dgd, "1.1.1")["annotations"][METRICS] == "true"
    assert pod_metadata(dgd, "1.2.0")["annotations"][METRICS] == "false"


@pytest.mark.change("annotations-reach-component-pods")
def test_a_deployment_s_pods_gain_the_annotations_of_graph_and_model():
    dgd = alpha(spec={"annotations": {"a": "1"}}, modelRef={"name": "m"}, extraPodMetadata={"annotations": {"b": "2"}})
    assert pod_metadata(dgd, "1.1.1", provider="deployment")["annotations"] == {"b": "2"}
    annotations = pod_metadata(dgd, "1.1.1", "1.2.0", provider="deployment")["annotations"]
    assert annotations == {"a": "1", "b": "2", "nvidia.com/dynamo-base-model": "m"}


@pytest.mark.change("grove-worker-hash-suffix")
def test_grove_workers_get_their_hash_when_new_or_when_it_changes():
    def suffixed(dgd, *releases):
        clique = pod_metadata(dgd, *releases)
        env = {each["name"]: each.get("value") for each in clique["spec"]["podSpec"]["containers"][0]["env"]}
        assert clique["labels"].get(HASH) == env.get("DYN_NAMESPACE_WORKER_SUFFIX")
        return HASH in clique["labels"]

    assert suffixed(beta(), "1.5.0", "1.5.1")
    assert not suffixed(beta(), "1.4.0", "1.5.0", "1.6.0")
    assert suffixed(beta(main={"image": "registry.example/vllm-runtime:1.5.0"}), "1.4.0", "1.5.0")


def test_a_restart_stamp_outlives_the_restart():
    first = rendered(beta(), "1.4.0", restart_at={"Worker": "then"})
    later = rendered(beta(), "1.5.0", first)
    assert cliques(later)["worker"]["annotations"]["nvidia.com/restartAt"] == "then"


@pytest.mark.change("checkpoint-hash-label-dropped")
def test_only_1_0_labels_a_clique_with_its_checkpoint():
    service = {"checkpoint": CHECKPOINT}
    assert identity_labels(service, operator("1.0.2").release) == {
        "nvidia.com/snapshot-checkpoint-hash": "cfb060f4d0539cab"
    }
    assert identity_labels(service, operator("1.1.1").release) == {}


@PROVIDERS
def test_a_checkpoint_that_never_gets_ready_holds_its_workers_at_zero_and_then_fails(provider):
    dgd = beta(experimental={"checkpoint": {"enabled": True, "startupPolicy": "WaitForCheckpoint"}})
    objects = stored(dgd, "1.3-ref", provider=provider)
    workload = cliques(objects)["worker"] if provider == "grove" else of_kind(objects, "Deployment")[0]
    assert workload["spec"]["replicas"] == 0
    assert "checkpoint functionality is disabled" in settle(dgd, "1.3-ref", "1.4.0", provider=provider).failed


def test_the_state_of_a_named_checkpoint_is_not_guessed_at():
    with pytest.raises(Unsupported, match="whether its checkpoint is ready"):
        graph_objects(alpha(checkpoint={"enabled": True, "checkpointRef": "warm"}), operator("1.1.1"), {})
