import pytest

from dgdaudit.rules.workloads import left_behind
from tests.workloads.graphs import MAIN, SUBTYPE, TYPE, alpha, beta, of_kind, operator, settle, stored

MULTINODE = {"nodeCount": 2}
SURGE = "nvidia.com/deployment-rolling-update-max-surge"
UNAVAILABLE = "nvidia.com/deployment-rolling-update-max-unavailable"


def sets(dgd, *releases):
    return of_kind(stored(dgd, *releases, provider="lws"), "LeaderWorkerSet")


def pod_templates(lws):
    return [lws["spec"]["leaderWorkerTemplate"][key] for key in ("leaderTemplate", "workerTemplate")]


def rolling(surge, unavailable):
    return {"type": "RollingUpdate", "rollingUpdate": {"maxSurge": surge, "maxUnavailable": unavailable}}


def test_a_deployment_selects_its_own_pods_and_belongs_to_its_component():
    (deployment,) = of_kind(stored(beta(), "1.4.0", provider="deployment"), "Deployment")
    name, spec = deployment["metadata"]["name"], deployment["spec"]
    assert spec["selector"] == {"matchLabels": {"nvidia.com/selector": name}}
    assert spec["template"]["metadata"]["labels"]["nvidia.com/selector"] == name
    assert (spec["replicas"], spec["revisionHistoryLimit"], spec["progressDeadlineSeconds"]) == (2, 10, 600)
    (owner,) = deployment["metadata"]["ownerReferences"]
    assert (owner["kind"], owner["name"]) == ("DynamoComponentDeployment", name)


@pytest.mark.parametrize("release", ["1.1.1", "1.4.0"])
@pytest.mark.parametrize(
    ("annotations", "strategy"),
    [
        ({}, rolling("25%", "25%")),
        ({SURGE: "+1", UNAVAILABLE: "0%"}, rolling(1, "0%")),
        ({"nvidia.com/deployment-strategy": "Recreate"}, {"type": "Recreate"}),
    ],
)
def test_annotations_set_the_strategy(release, annotations, strategy):
    objects = stored(alpha(spec={"annotations": annotations}), release, provider="deployment")
    assert of_kind(objects, "Deployment")[0]["spec"]["strategy"] == strategy


@pytest.mark.parametrize("budget", [{SURGE: "0", UNAVAILABLE: "0%"}, {SURGE: "many"}, {UNAVAILABLE: "101%"}])
def test_an_impossible_budget_is_refused(budget):
    assert "rollingUpdate.max" in settle(alpha(spec={"annotations": budget}), "1.1.1", provider="deployment").failed


def test_up_to_1_1_a_pod_label_can_break_the_selector():
    dgd = alpha(extraPodMetadata={"labels": {"nvidia.com/selector": "mine"}})
    assert "`selector` does not match" in settle(dgd, "1.1.1", provider="deployment").failed


@pytest.mark.change("one-lws-per-component")
def test_the_first_set_takes_over_the_replicas_of_the_others():
    dgd = alpha(multinode=MULTINODE, replicas=3)
    old, (new,) = sets(dgd, "1.1.1"), sets(dgd, "1.1.1", "1.2.0")
    assert [(lws["metadata"]["labels"]["instance-id"], lws["spec"]["replicas"]) for lws in old] == [
        ("0", 1),
        ("1", 1),
        ("2", 1),
    ]
    assert (new["metadata"]["name"], new["spec"]["replicas"]) == (old[0]["metadata"]["name"], 3)
    assert "instance-id" not in new["metadata"]["labels"]
    assert [each["metadata"]["labels"]["role"] for each in pod_templates(new)] == ["leader", "worker"]
    assert not settle(dgd, "1.1.1", "1.2.0", provider="lws").orphans


@pytest.mark.change("legacy-lws-cleanup-dropped")
def test_1_7_leaves_the_other_sets_running():
    _, second = sets(alpha(multinode=MULTINODE), "1.1.1")
    assert not left_behind(second, operator("1.6.0", "lws"))
    assert left_behind(second, operator("1.7.0", "lws"))


@pytest.mark.change("lws-without-volcano-scheduler")
def test_only_old_sets_are_scheduled_by_volcano():
    dgd = alpha(multinode=MULTINODE, replicas=1)
    (old,), (new,) = sets(dgd, "1.1.1"), sets(dgd, "1.2.0")
    for pod in pod_templates(old):
        assert pod["spec"]["schedulerName"] == "volcano"
        assert pod["metadata"]["annotations"] == {"scheduling.k8s.io/group-name": old["metadata"]["name"]}
    assert not any("schedulerName" in pod["spec"] for pod in pod_templates(new))


@pytest.mark.change("lws-legacy-worker-labels")
def test_the_service_of_a_running_set_still_selects_its_leader():
    dgd = alpha(multinode=MULTINODE, subComponentType="decode", extraPodMetadata={"labels": {TYPE: "decode"}})
    objects = stored(dgd, "1.1.1", "1.3.0", provider="lws")
    leader = pod_templates(of_kind(objects, "LeaderWorkerSet")[0])[0]["metadata"]["labels"]
    selector = of_kind(objects, "Service")[0]["spec"]["selector"]
    assert (leader[TYPE], leader[SUBTYPE], selector["role"]) == ("worker", "decode", "leader")
    assert selector.items() <= leader.items()


@pytest.mark.change("lws-gpu-limit-optional")
def test_a_set_needed_a_gpu_limit_until_1_4():
    dgd = alpha(multinode=MULTINODE, resources=None)
    assert "GPU limit is not set" in settle(dgd, "1.2.0", provider="lws").failed
    assert len(sets(dgd, "1.4.0")) == 1


def test_a_set_needs_a_command():
    dgd = alpha(
        spec={"backendFramework": "vllm"}, multinode=MULTINODE, extraPodSpec={"mainContainer": {"image": MAIN["image"]}}
    )
    assert "needs args" in settle(dgd, "1.1.1", provider="lws").failed


@pytest.mark.change("long-lws-names-fixed")
def test_the_new_name_of_a_long_set_is_not_guessed_at():
    assert (
        "may rename" in settle(beta(name="x" * 36, multinode=MULTINODE), "1.6.0", "1.7.0", provider="lws").unsupported
    )
    assert len(sets(beta(multinode=MULTINODE), "1.6.0", "1.7.0")) == 1


def test_a_million_sets_are_not_rendered():
    assert "the rules stop" in settle(alpha(multinode=MULTINODE, replicas=10**6), "1.1.1", provider="lws").unsupported
