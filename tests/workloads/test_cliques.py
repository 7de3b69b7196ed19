import pytest

from dgdaudit.rules.outcomes import ReconcileFailed
from tests.workloads.graphs import MAIN, alpha, beta, cliques, rendered, settle, stored, template

TRTLLM = {"mainContainer": {**MAIN, "command": ["python3", "-m", "dynamo.trtllm"]}}
WEIGHT_SERVERS = {"gpuMemoryService": {"mode": "InterPod"}}
SHADOWS = {**WEIGHT_SERVERS, "failover": {"mode": "InterPod", "numShadows": 1}}
CONTAINER_DISCOVERY = {"nvidia.com/dynamo-kube-discovery-mode": "container"}
KAI = {"global": {"kai-scheduler": {"enabled": True}}}
VOLCANO = {"global": {"volcano-scheduler": {"enabled": True}}}


def counts(objects):
    return {name: (each["spec"]["replicas"], each["spec"]["minAvailable"]) for name, each in cliques(objects).items()}


def test_a_single_node_component_is_one_clique_with_its_replicas():
    objects = stored(beta(replicas=3, minAvailable=2), "1.4.0")
    assert counts(objects) == {"worker": (3, 2)}
    assert "podCliqueScalingGroups" not in template(objects)
    assert template(objects)["terminationDelay"] == "4h0m0s"


@pytest.mark.change("multinode-needs-every-node")
def test_a_multinode_component_is_a_scaling_group_of_a_leader_and_workers():
    objects = stored(alpha(multinode={"nodeCount": 4}), "1.1.1")
    assert counts(objects) == {"worker-ldr": (1, 1), "worker-wkr": (3, 3)}
    assert template(objects)["podCliqueScalingGroups"] == [
        {"name": "worker", "cliqueNames": ["worker-ldr", "worker-wkr"], "minAvailable": 1, "replicas": 2}
    ]
    assert template(objects)["cliqueStartupType"] == "CliqueStartupTypeAnyOrder"


def test_a_forced_scaling_group_holds_the_replicas():
    objects = stored(beta(replicas=3, minAvailable=2, experimental={"grove": {"forceScalingGroup": True}}), "1.5.0")
    (group,) = template(objects)["podCliqueScalingGroups"]
    assert counts(objects) == {"worker": (1, 1)}
    assert (group["replicas"], group["minAvailable"]) == (3, 2)


def test_a_trtllm_leader_starts_after_its_workers():
    objects = stored(alpha(multinode={"nodeCount": 2}, extraPodSpec=TRTLLM), "1.3.0")
    assert cliques(objects)["worker-ldr"]["spec"]["startsAfter"] == ["worker-wkr"]
    assert "startsAfter" not in cliques(objects)["worker-wkr"]["spec"]
    assert template(objects)["cliqueStartupType"] == "CliqueStartupTypeExplicit"


@pytest.mark.change("grove-replicas-optional")
def test_a_stored_component_without_replicas_crashes_only_1_0():
    dgd = alpha(replicas=None)
    with pytest.raises(ReconcileFailed, match="no replicas"):
        rendered(dgd, "1.0.2")
    assert counts(rendered(dgd, "1.1.1")) == {"worker": (1, 1)}


@pytest.mark.change("gms-claim-names-normalized")
def test_each_rank_shares_its_gpus_with_a_weight_server():
    dgd = beta(annotations=CONTAINER_DISCOVERY, spec={"backendFramework": "vllm"}, experimental=SHADOWS)
    dgd["spec"]["components"][0]["multinode"] = {"nodeCount": 2}
    objects = stored(dgd, "1.4.0")
    assert counts(objects) == {
        "worker-gms-0": (1, 1),
        "worker-ldr": (2, 1),
        "worker-gms-1": (1, 1),
        "worker-wkr-1": (2, 1),
    }
    assert cliques(objects)["worker-wkr-1"]["spec"]["startsAfter"] == ["worker-gms-1"]
    sharing = template(objects)["podCliqueScalingGroups"][0]["resourceSharing"]
    assert {share["name"]: share["filter"]["childCliqueNames"] for share in sharing} == {
        "worker-gpu-rank-0": ["worker-gms-0", "worker-ldr"],
        "worker-gpu-rank-1": ["worker-gms-1", "worker-wkr-1"],
    }
    request = template(objects)["resourceClaimTemplates"][1]["templateSpec"]["spec"]["devices"]["requests"][0]
    assert request["exactly"] == {"deviceClassName": "gpu.nvidia.com", "allocationMode": "ExactCount", "count": 2}
    server, engine = cliques(objects)["worker-gms-0"]["labels"], cliques(objects)["worker-ldr"]["labels"]
    assert engine.keys() - server.keys() == {
        "nvidia.com/dynamo-discovery-backend",
        "nvidia.com/dynamo-discovery-enabled",
        "nvidia.com/dynamo-failover-engine-group-member",
    }


@pytest.mark.change("clique-set-name-shortened")
def test_a_long_name_is_shortened_for_the_set_alone():
    objects = stored(beta(name="x" * 44), "1.4.0")
    assert f"PodCliqueSet/{'x' * 34}-84f5" in objects
    assert f"Service/{'x' * 44}-worker" in objects
    assert f"PodCliqueSet/{'x' * 39}" in stored(beta(name="x" * 39), "1.3.0")


@pytest.mark.change("clique-set-graph-label")
def test_the_set_is_labelled_with_its_graph():
    labels = stored(beta(spec={"labels": {"team": "a"}}), "1.2.0")["PodCliqueSet/graph"]["metadata"]["labels"]
    assert labels == {"team": "a", "nvidia.com/dynamo-graph-deployment-name": "graph"}


@pytest.mark.change("grove-update-strategy")
def test_an_annotation_picks_the_update_strategy():
    dgd = beta(annotations={"nvidia.com/grove-update-strategy": "OnDelete"})
    assert "updateStrategy" not in stored(dgd, "1.3-ref")["PodCliqueSet/graph"]["spec"]
    assert stored(dgd, "1.3-ref", "1.4.0")["PodCliqueSet/graph"]["spec"]["updateStrategy"] == {"type": "OnDelete"}


def test_a_strategy_that_an_older_operator_ignored_stops_the_newer():
    assert settle(beta(annotations={"nvidia.com/grove-update-strategy": "Slowly"}), "1.3-ref", "1.4.0").failed


def test_kai_schedules_the_pods_that_name_no_other_scheduler():
    own = {"componentType": "frontend", "extraPodSpec": {"schedulerName": "mine", "mainContainer": MAIN}}
    dgd = alpha(annotations={"nvidia.com/kai-scheduler-queue": " fast "}, others={"Frontend": own})
    worker, frontend = (cliques(stored(dgd, "1.3.0", values=KAI))[name] for name in ("worker", "frontend"))
    assert worker["spec"]["podSpec"]["schedulerName"] == "kai-scheduler"
    assert worker["labels"]["kai.scheduler/queue"] == "fast"
    assert frontend["spec"]["podSpec"]["schedulerName"] == "mine"
    assert "kai.scheduler/queue" not in frontend["labels"]


def test_volcano_takes_its_queue_from_the_set():
    objects = stored(beta(annotations={"nvidia.com/volcano-queue": "fast"}), "1.4.0", values=VOLCANO)
    assert cliques(objects)["worker"]["spec"]["podSpec"]["schedulerName"] == "volcano"
    assert objects["PodCliqueSet/graph"]["metadata"]["annotations"] == {"scheduling.grove.io/volcano-queue": "fast"}


def test_grove_s_crd_refuses_a_path_mounted_twice():
    mounts = [{"name": "a", "mountPath": "/data"}, {"name": "b", "mountPath": "/data"}]
    pod = {"mainContainer": {**MAIN, "volumeMounts": mounts[:1]}, "volumes": [{"name": "a", "emptyDir": {}}]}
    dgd = alpha(extraPodSpec=pod, volumeMounts=[{"name": "b", "mountPoint": "/data"}])
    assert 'Duplicate value: {"mountPath":"/data"}' in settle(dgd, "1.1.1").failed
