import copy
import json
from dataclasses import replace

import pytest

from dgdaudit.catalog.folders import CASES
from dgdaudit.manifests.reader import read_inputs
from dgdaudit.model.names import ISTIO_INJECT_ANNOTATION, RESTART_ANNOTATION, WORKER_HASH_LABEL
from dgdaudit.model.objects import DCD_KIND, HASH_ANNOTATIONS, ORIGIN_ANNOTATION, PROVIDER_ANNOTATION, annotations_of
from dgdaudit.model.snapshot import Snapshot
from dgdaudit.rules.engine import adopt, create, take_over, update
from dgdaudit.rules.hashing import stored_hashes
from tests.recorded import written
from tests.takeover.graphs import (
    alpha,
    annotated,
    beta,
    component,
    names,
    of_kind,
    operator,
    pod_template,
    service,
    settled,
)

V1, V2 = HASH_ANNOTATIONS.values()
NEW_RUNTIME = {"image": "registry.example.com/runtime:1.5.0"}
FRONTEND = component("Frontend", {"command": ["frontend"]}, type="frontend")


def clique_hashes(snapshot):
    (found,) = of_kind(snapshot.objects, "PodCliqueSet")
    return [clique["labels"].get(WORKER_HASH_LABEL) for clique in found["spec"]["template"]["cliques"]]


def with_status(snapshot, **status):
    return replace(snapshot, dgd={**snapshot.dgd, "status": status})


def from_cluster(snapshot):
    def live(obj):
        bookkeeping = {
            "uid": "1",
            "resourceVersion": "7",
            "managedFields": [{"manager": "m", "fieldsV1": {"f:spec": {}}}],
        }
        return json.loads(
            json.dumps({**obj, "metadata": obj["metadata"] | bookkeeping, "status": {"state": "pending"}})
        )

    role = {"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "Role", "metadata": {"name": "discovery"}}
    return Snapshot(snapshot.release, live(snapshot.dgd), (*map(live, snapshot.objects), role))


@pytest.mark.change("worker-hash-v2")
def test_workers_keep_their_v1_name_through_every_release():
    first, last = settled(alpha(), "1.1.1"), settled(alpha(), "1.1.1", "1.2.0", "1.3.0", "1.4.0", "1.5.0")
    assert list(stored_hashes(settled(alpha(), "1.1.1", "1.2.0").dgd)) == ["v1", "v2"]
    assert names(last.objects) == names(first.objects) == [f"graph-worker-{stored_hashes(last.dgd)['v1']}"]


@pytest.mark.change("v2-hash-decides")
def test_a_new_dgd_has_only_a_v2_hash():
    assert list(stored_hashes(settled(alpha(), "1.3.0").dgd)) == ["v1", "v2"]
    assert list(stored_hashes(settled(alpha(), "1.4.0").dgd)) == ["v2"]


@pytest.mark.change("v1-hash-taken-on-trust")
def test_a_stale_v1_hash():
    stale = annotated(settled(alpha(), "1.1.1"), {V1: "0badf00d"})
    assert stored_hashes(take_over(stale, operator("1.3.0")).dgd)["v1"] != "0badf00d"
    assert "v1" not in stored_hashes(take_over(stale, operator("1.4.0")).dgd)
    assert stored_hashes(take_over(stale, operator("1.5.0")).dgd)["v1"] == "0badf00d"


@pytest.mark.parametrize(
    ("case", "before", "after"),
    [
        ("custom-1.5", "e2fff36a", "39ae5e0c"),
        ("official-1.5", "90f01928", "37070ad2"),
        ("official-1.4", "3cf136a2", "3cf136a2"),
    ],
)
def test_the_published_handoff(case, before, after):
    (manifest,) = read_inputs([CASES / "published" / f"{case}.yaml"], None).manifests
    dgd = {
        **manifest.body,
        "metadata": {"name": f"adjacent-{case.replace('.', '-')}", "namespace": "operatorenv-zkk2r5v9"},
    }
    found = [stored_hashes(settled(dgd, *hops, provider="grove").dgd) for hops in (["1.4.0"], ["1.4.0", "1.5.0"])]
    assert found == [{"v2": before}, {"v2": after}]


def test_a_rolling_update_runs_to_its_end():
    before = settled(beta(component(main=NEW_RUNTIME), FRONTEND), "1.3.0", "1.4.0")
    after = take_over(before, operator("1.5.0"))
    assert list(stored_hashes(after.dgd)) == ["v2"]
    expected = ["graph-frontend", f"graph-worker-{stored_hashes(after.dgd)['v2']}"]
    assert expected != names(before.objects)
    assert [names(after.objects, kind) for kind in (DCD_KIND, "Deployment", "Service")] == [expected] * 3
    assert not after.orphans


def test_multinode_workers_are_not_rolled_but_abandoned():
    worker = component(
        main={**NEW_RUNTIME, "args": ["--model", "m"], "resources": {"limits": {"nvidia.com/gpu": "1"}}},
        multinode={"nodeCount": 2},
    )
    before = settled(beta(worker), "1.4.0")
    after = take_over(before, operator("1.5.0"))
    assert names(after.orphans, "LeaderWorkerSet") == names(before.objects, "LeaderWorkerSet") != []
    assert names(after.objects, DCD_KIND) == [f"graph-worker-{stored_hashes(after.dgd)['v2']}"]
    assert names(take_over(after, operator("1.6.0")).orphans, DCD_KIND) == names(before.objects, DCD_KIND)


def test_without_its_annotations_the_old_generation_is_forgotten():
    before = settled(alpha(), "1.3.0")
    after = take_over(annotated(before, {V1: None, V2: None}), operator("1.4.0"))
    assert names(after.orphans) == names(before.objects) != names(after.objects)


def test_an_abandoned_deployment_is_still_rendered():
    before = settled(alpha(), "1.3.0")
    after = take_over(annotated(before, {V1: None, V2: None}), operator("1.4.0"))
    had_nats = [
        "NATS_SERVER" in json.dumps(of_kind(objects, "Deployment")) for objects in (before.objects, after.orphans)
    ]
    assert had_nats == [True, False]


def test_a_rollout_that_was_under_way_is_finished():
    before = settled(alpha(), "1.1.1")
    after = take_over(with_status(before, rollingUpdate={"phase": "InProgress"}), operator("1.5.0"))
    assert names(after.objects) == [f"graph-worker-{stored_hashes(after.dgd)['v2']}"]
    assert not after.orphans


def test_old_workers_stay_while_the_new_ones_cannot_be_rendered():
    before = settled(beta(), "1.4.0")
    two_handlers = {"exec": {"command": ["true"]}, "tcpSocket": {"port": 1}}
    broken = update(before, beta(component(main={"startupProbe": two_handlers})), operator("1.4.0"))
    assert broken.failed
    assert (stored_hashes(broken.dgd), names(broken.objects)) == (stored_hashes(before.dgd), names(before.objects))
    mended = update(broken, beta(), operator("1.4.0"))
    assert (mended.failed, names(mended.objects, DCD_KIND)) == (None, names(before.objects, DCD_KIND))


def test_one_failing_component_leaves_the_others_running():
    snapshot = settled(alpha(others={"Odd": service(componentType="main")}), "1.2-ref")
    assert "spec.type" in snapshot.failed
    assert names(snapshot.objects) == [f"graph-worker-{stored_hashes(snapshot.dgd)['v1']}"]


@pytest.mark.change("grove-worker-hash-suffix")
def test_grove_workers_gain_the_suffix_when_new_or_when_their_hash_moves():
    assert clique_hashes(settled(beta(), "1.4.0", "1.5.0", "1.6.0", provider="grove")) == [None]
    for releases in (["1.5.0"], ["1.4.0", "1.5.0", "1.5.1"]):
        snapshot = settled(beta(component(main=NEW_RUNTIME)), *releases, provider="grove")
        assert clique_hashes(snapshot) == [stored_hashes(snapshot.dgd)["v2"]]


@pytest.mark.change("workload-provider-recorded")
def test_installing_grove():
    before = settled(beta(), "1.4.0")
    moved, kept = (take_over(before, operator(name, "grove")) for name in ("1.4.1", "1.5.0"))
    assert (names(moved.objects, "PodCliqueSet"), names(moved.orphans)) == (["graph"], names(before.objects))
    assert (names(kept.objects), annotations_of(kept.dgd)[PROVIDER_ANNOTATION]) == (names(before.objects), "component")
    assert "conflicting" in take_over(moved, operator("1.5.0", "grove")).failed


def test_switching_grove_off():
    early = settled(beta(), "1.2.0", provider="grove")
    assert names(take_over(early, operator("1.2.1")).orphans, "PodCliqueSet") == ["graph"]
    before = settled(beta(), "1.4.0", provider="grove")
    assert "minAvailable" in take_over(before, operator("1.4.1")).failed
    stuck = take_over(before, operator("1.5.0"))
    assert stuck.failed
    assert stuck.objects == before.objects


def test_v1beta1_storage_cannot_go_back_to_1_1():
    assert "v1beta1" in settled(alpha(), "1.5.0", "1.1.1").failed
    assert names(settled(alpha(), "1.2.0", "1.1.1").objects) == names(settled(alpha(), "1.1.1").objects)


def test_a_refused_write_of_the_operator_stops_it():
    before = annotated(settled(alpha(), "1.1.1"), {"nvidia.com/vllm-distributed-executor-backend": "other"})
    after = take_over(before, operator("1.2.0"))
    assert "own write" in after.failed
    assert names(after.objects) == names(before.objects)


def test_a_refusal_is_carried_along():
    assert settled(beta(), "1.1.1", "1.2.0") == Snapshot("1.2.0", refused=settled(beta(), "1.1.1").refused)


@pytest.mark.parametrize(("dgd", "name"), [(alpha, "1.1.1"), (beta, "1.4.0")])
def test_a_restart_stays_on_the_pods(dgd, name):
    restarted = update(settled(dgd(), name), dgd(restart={"id": "monday"}), operator(name))
    later = update(take_over(restarted, operator("1.5.0")), dgd(), operator("1.5.0"))
    for snapshot in (restarted, later):
        assert pod_template(snapshot)["metadata"]["annotations"][RESTART_ANNOTATION] == "monday"


def test_a_rollout_supersedes_a_restart():
    edited = beta(component(main={"args": ["--new"]}), restart={"id": "monday"})
    snapshot = update(settled(beta(), "1.4.0"), edited, operator("1.4.0"))
    assert snapshot.dgd["status"]["restart"] == {"observedID": "monday", "phase": "Superseded"}
    assert RESTART_ANNOTATION not in pod_template(snapshot)["metadata"].get("annotations", {})


@pytest.mark.parametrize("dgd", [alpha, beta])
def test_applying_the_same_manifest_changes_nothing(dgd):
    before = settled(dgd(), "1.3.0", "1.4.0", provider="grove")
    after = update(before, dgd(), operator("1.4.0", "grove"))
    assert (annotations_of(after.dgd), after.objects) == (annotations_of(before.dgd), before.objects)
    assert annotations_of(after.dgd)[ORIGIN_ANNOTATION] == "1.3.0"


def test_a_count_that_the_manifest_leaves_out_stays():
    scaled = settled(alpha(service(replicas=5)), "1.1.1")
    assert update(scaled, alpha(), operator("1.1.1")).dgd["spec"]["services"]["Worker"]["replicas"] == 5


def test_a_denied_edit_leaves_everything_in_place():
    before = settled(beta(), "1.4.0")
    after = update(before, beta(component("Renamed")), operator("1.4.0"))
    assert after.refused
    assert (after.dgd, after.objects) == (before.dgd, before.objects)


@pytest.mark.parametrize(("provider", "old", "new"), [("lws", "1.1.1", "1.2-ref"), ("grove", "1.4-ref", "1.5-ref")])
def test_a_snapshot_from_a_cluster_is_taken_over_alike(provider, old, new):
    for trait, manifest in written.manifests().items():
        before = settled(manifest, old, provider=provider)
        if before.dgd:
            live = from_cluster(before)
            untouched = copy.deepcopy(live)
            found, expected = (take_over(snapshot, operator(new, provider)) for snapshot in (live, before))
            assert (found.dgd["spec"], found.failed) == (expected.dgd["spec"], expected.failed), trait
            assert [o["spec"] for o in found.objects if "spec" in o] == [o["spec"] for o in expected.objects], trait
            assert names(found.objects, "Role") == ["discovery"]
            assert live == untouched


@pytest.mark.parametrize("provider", ["lws", "grove"])
def test_an_exported_dgd_keeps_its_history(provider):
    running = settled(alpha(service({"image": "runtime:latest"})), "1.3.0", "1.4.0", provider=provider)
    adopted = adopt(from_cluster(running).dgd, operator("1.4.0", provider))
    assert annotations_of(adopted.dgd) == annotations_of(running.dgd)
    assert [obj["spec"] for obj in adopted.objects] == [obj["spec"] for obj in running.objects]


def test_an_exported_dgd_that_the_release_would_not_have_stored():
    exported = settled(beta(component(main=NEW_RUNTIME)), "1.4.0").dgd
    assert stored_hashes(exported)["v2"] in adopt(exported, operator("1.5.0")).unsupported
    assert "cannot have stored" in adopt(exported, operator("1.1.1")).unsupported


def test_the_status_tells_whether_exported_grove_workers_are_suffixed():
    exported = settled(beta(), "1.4.0", "1.5.0", provider="grove").dgd
    worker_hash = stored_hashes(exported)["v2"]
    for namespace, expected in (("team-graph", None), (f"team-graph-{worker_hash}", worker_hash), ("", worker_hash)):
        status = {"components": {"Worker": {"runtimeNamespace": namespace}}}
        assert clique_hashes(adopt({**exported, "status": status}, operator("1.5.0", "grove"))) == [expected]


@pytest.mark.change("service-labels-on-deployments")
def test_service_labels():
    dgd = alpha(service(labels={"team": "search"}))
    assert "team" not in pod_template(settled(dgd, "1.0.2"))["metadata"]["labels"]
    (dcd,) = of_kind(settled(dgd, "1.1.1").objects, DCD_KIND)
    assert dcd["metadata"]["labels"]["team"] == "search"


@pytest.mark.change("epp-deployment-without-istio-sidecar")
def test_the_endpoint_picker_opts_out_of_istio():
    dgd = beta(component(), component("Epp", type="epp", eppConfig={"configMapRef": {"name": "epp", "key": "k"}}))
    before, after = (pod_template(settled(dgd, name), "epp")["metadata"] for name in ("1.2-ref", "1.3-ref"))
    assert ISTIO_INJECT_ANNOTATION not in before.get("annotations", {})
    assert after["annotations"][ISTIO_INJECT_ANNOTATION] == "false"


@pytest.mark.change("checkpoint-clash-stops-reconcile")
def test_a_checkpoint_with_failover():
    features = {"checkpoint": {"enabled": True}, "failover": {}, "gpuMemoryService": {}}
    exported = beta(component(experimental=features))
    assert "failover" in adopt(exported, operator("1.5.0")).failed


def test_the_memory_service_needs_dra():
    worker = component(main={"resources": {"limits": {"nvidia.com/gpu": "1"}}}, experimental={"gpuMemoryService": {}})
    running, usual = settled(beta(worker), "1.4.0"), operator("1.4.1")
    assert not take_over(running, usual).failed
    assert "DRA" in take_over(running, replace(usual, settings={**usual.settings, "dra.enabled": False})).failed


@pytest.mark.parametrize("name", ["1.1.1", "1.4.0"])
def test_deployment_config(name):
    config = {"Frontend": {"port": 1, "ratio": 2.0, "ServiceArgs": {"Workers": 9, "resources": {"cpu": "1500m"}}}}
    variable = {"name": "DYN_DEPLOYMENT_CONFIG", "value": json.dumps(config)}
    dgd = alpha(others={"Frontend": service(componentType="frontend", envs=[variable])})
    (container,) = pod_template(create(dgd, operator(name)), "frontend")["spec"]["containers"]
    assert container["resources"] == {"limits": {"cpu": "1500m"}, "requests": {"cpu": "1500m"}}
    rewritten = '{"Frontend":{"ServiceArgs":{"Workers":9,"resources":{"cpu":"1500m"}},"port":8000,"ratio":2}}'
    assert {**variable, "value": rewritten} in container["env"]


@pytest.mark.parametrize("text", ["{", "NaN", "[]", '{"Worker": {"ServiceArgs": {"workers": "2"}}}'])
def test_a_deployment_config_that_cannot_be_read(text):
    dgd = alpha(service(envs=[{"name": "DYN_DEPLOYMENT_CONFIG", "value": text}]))
    assert "DYN_DEPLOYMENT_CONFIG" in settled(dgd, "1.4.0").failed
