import pytest

from dgdaudit.audit.compare import compare, denials
from dgdaudit.audit.results import Restart
from dgdaudit.model.snapshot import Snapshot

LABELS = {"nvidia.com/dynamo-component": "Decode", "nvidia.com/dynamo-component-type": "worker"}


def pod(image="a"):
    return {"containers": [{"name": "main", "image": image, "resources": {"limits": {"nvidia.com/gpu": "4"}}}]}


def thing(kind, name="w", metadata=None, **spec):
    return {"apiVersion": "v1", "kind": kind, "metadata": {"name": name, **(metadata or {})}, "spec": spec}


def deployment(image="a", replicas=2, **fields):
    template = {"metadata": {"labels": LABELS}, "spec": pod(image)}
    return thing("Deployment", replicas=replicas, template=template, **fields)


def clique(name, image="a", replicas=1):
    return {"name": name, "labels": LABELS, "spec": {"replicas": replicas, "podSpec": pod(image)}}


def clique_set(*cliques, **template):
    return thing("PodCliqueSet", replicas=1, template={"cliques": list(cliques), **template})


def leader_worker_set(image="a", size=3):
    templates = {f"{role}Template": deployment(image)["spec"]["template"] for role in ("leader", "worker")}
    return thing("LeaderWorkerSet", replicas=2, leaderWorkerTemplate={"size": size, **templates})


def service(**selector):
    return thing("Service", selector=selector or LABELS)


def snapshot(*objects, worker_hash="h", **facts):
    dgd = {"metadata": {"annotations": {"nvidia.com/current-worker-hash-v2": worker_hash}}}
    return Snapshot("r", dgd, objects, **facts)


def found(before, after):
    return sorted({f"{finding.verdict} {finding.rule}" for finding in compare(before, after).findings})


ROLLED = "rolls pod-template-changed"
A, B = clique("a"), clique("b")


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ([deployment()], [deployment()], []),
        ([deployment()], [deployment("b")], [ROLLED]),
        ([deployment(replicas=0)], [deployment("b", replicas=0)], [ROLLED]),
        ([deployment()], [deployment(name="other")], ["rolls workload-renamed"]),
        ([deployment()], [], ["rolls workload-removed"]),
        ([], [deployment()], ["warns workload-added"]),
        ([deployment()], [leader_worker_set()], ["rolls workload-removed", "warns workload-added"]),
        ([deployment(metadata={"uid": "1"})], [deployment(metadata={"uid": "2"})], ["rolls workload-recreated"]),
        ([deployment()], [deployment(replicas=1)], ["rolls pod-count-changed"]),
        ([deployment()], [deployment(replicas=3)], ["warns pod-count-changed"]),
        ([deployment()], [deployment(paused=True)], ["unknown unclassified-difference"]),
        ([deployment()], [deployment(metadata={"labels": {"a": "b"}})], ["safe harmless-change"]),
        ([clique_set(A, B)], [clique_set(B, A)], []),
        ([clique_set(A, B)], [clique_set(A)], ["rolls workload-removed"]),
        ([clique_set(A)], [clique_set({**A, "annotations": {"k": "v"}})], [ROLLED]),
        ([clique_set(A)], [clique_set(A, priorityClassName="high")], [ROLLED]),
        ([clique_set(A)], [clique_set(A, terminationDelay="1h")], ["unknown unclassified-difference"]),
        ([leader_worker_set()], [leader_worker_set(size=4)], [ROLLED, "warns pod-count-changed"]),
        ([service(), deployment()], [service(other="x"), deployment()], ["breaks selector-mismatch"]),
        (
            [service(), deployment()],
            [service(**{"nvidia.com/dynamo-component": "Decode"}), deployment()],
            ["safe harmless-change"],
        ),
        (
            [service(theirs="1"), deployment()],
            [service(theirs="1", other="x"), deployment()],
            ["breaks selector-mismatch"],
        ),
        ([service()], [], ["warns object-removed"]),
        ([], [service()], ["safe object-added"]),
        ([thing("Service", ports=[1])], [thing("Service", ports=[2])], ["unknown unclassified-difference"]),
        ([thing("DynamoComponentDeployment", a=1)], [thing("DynamoComponentDeployment")], ["safe harmless-change"]),
    ],
)
def test_objects(before, after, expected):
    assert found(snapshot(*before), snapshot(*after)) == expected


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (snapshot(), snapshot(failed="x"), ["breaks reconcile-fails"]),
        (snapshot(failed="x"), snapshot(failed="y"), ["warns fails-already"]),
        (snapshot(), snapshot(unsupported="x"), ["unknown not-checked"]),
        (snapshot(), Snapshot("r"), ["unknown not-checked"]),
        (Snapshot("r", refused="x"), Snapshot("r", refused="x"), ["unknown not-admitted"]),
        (snapshot(deployment()), snapshot(orphans=(deployment(),)), ["warns object-orphaned"]),
        (
            snapshot(deployment()),
            snapshot(clique_set(A), orphans=(deployment(),)),
            ["rolls workload-added", "warns object-orphaned"],
        ),
        (snapshot(deployment()), snapshot(deployment(), worker_hash="i"), ["safe worker-hash-changed"]),
        (snapshot(deployment()), snapshot(deployment("b"), worker_hash="i"), [ROLLED, "rolls worker-hash-changed"]),
    ],
)
def test_states(before, after, expected):
    assert found(before, after) == expected


def scaled(image):
    groups = [{"name": "g", "cliqueNames": ["a"], "replicas": 5}]
    return clique_set(clique("a", image, replicas=2), B, podCliqueScalingGroups=groups)


@pytest.mark.parametrize(("make", "pods"), [(deployment, 2), (leader_worker_set, 6), (scaled, 10)])
def test_cost_counts_the_pods_and_gpus_that_restart(make, pods):
    assert compare(snapshot(make("a")), snapshot(make("b"))).cost.restarts == (Restart("Decode", pods, 4 * pods),)


def test_a_changed_leader_takes_its_workers_with_it():
    changed = leader_worker_set()
    changed["spec"]["leaderWorkerTemplate"]["leaderTemplate"]["spec"] = pod("b")
    assert compare(snapshot(leader_worker_set()), snapshot(changed)).cost.pods == 6


def test_a_changed_clique_takes_its_scaling_group_with_it_but_no_other_clique():
    groups = [{"name": "g", "cliqueNames": ["a", "b"], "replicas": 5}]
    sets = (clique_set(clique("a", image), B, clique("c"), podCliqueScalingGroups=groups) for image in "ab")
    assert compare(*map(snapshot, sets)).cost.pods == 10


def test_a_clique_has_as_many_pods_as_its_component_was_scaled_to():
    dgd = {"metadata": {}, "spec": {"components": [{"name": "Decode", "replicas": 7}]}}
    sides = (Snapshot("r", dgd, (clique_set(clique("a", image, replicas=1)),)) for image in "ab")
    assert compare(*sides).cost.restarts == (Restart("Decode", 7, 28),)


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ([], ["update", "scale", "recreate"], ["update-refused", "recreate-refused"]),
        ([], ["scale"], ["scale-refused"]),
        (["scale"], ["scale"], []),
        (["update"], ["update"], ["fails-already"]),
    ],
)
def test_denials(before, after, expected):
    assert [it.rule for it in denials(dict.fromkeys(before, "no"), dict.fromkeys(after, "no"))] == expected
