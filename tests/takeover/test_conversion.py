import copy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dgdaudit.model.objects import ALPHA, BETA, annotations_of
from dgdaudit.rules.conversion import to_alpha, to_beta
from dgdaudit.rules.outcomes import Refused, Unsupported
from dgdaudit.rules.storage import decoded
from dgdaudit.selftest.generate import generate
from tests.takeover.graphs import IMAGE, alpha, beta, canonical, component, release, service

CONVERTING = st.sampled_from(["1.2-ref", "1.3-ref", "1.4-ref", "1.5-ref"])
SEEDS = st.integers(0, 10_000)
CLAIM = {"name": "models", "mountPoint": "/models"}
MOUNT = {"name": "scratch", "mountPath": "/scratch"}
OWN_SIDECAR = {"name": "sidecar-frontend", "image": "own:1"}


def up(dgd, name="1.4-ref"):
    return to_beta(canonical(dgd, name), release(name))


def down(dgd, name="1.4-ref"):
    return to_alpha(canonical(dgd, name), release(name))


def main_of(dgd):
    return dgd["spec"]["components"][0]["podTemplate"]["spec"]["containers"][0]


@given(CONVERTING, st.sampled_from([ALPHA, BETA]), SEEDS)
def test_results_are_canonical_and_inputs_untouched(name, version, seed):
    pinned = release(name)
    dgd = decoded(generate(pinned, version, seed, 1)[0], pinned)
    original = copy.deepcopy(dgd)
    as_alpha = to_alpha(to_beta(dgd, pinned), pinned)
    for converted in (as_alpha, to_beta(as_alpha, pinned)):
        assert converted == decoded(converted, pinned)
    assert dgd == original


@given(st.sampled_from(["1.4-ref", "1.5-ref"]), SEEDS)
def test_v1beta1_survives_the_round_trip(name, seed):
    pinned = release(name)
    dgd = decoded(generate(pinned, BETA, seed, 1)[0], pinned)
    assert to_beta(to_alpha(dgd, pinned), pinned)["spec"] == dgd["spec"]


@given(st.sampled_from(["1.4-ref", "1.5-ref"]), SEEDS)
def test_v1alpha1_comes_to_rest_after_one_round_trip(name, seed):
    pinned = release(name)
    once = to_alpha(up(generate(pinned, ALPHA, seed, 1)[0], name), pinned)
    assert to_alpha(to_beta(once, pinned), pinned)["spec"] == once["spec"]


@pytest.mark.parametrize(
    "worker",
    [
        service(labels={"a": "b"}, annotations={"c": "d"}, dynamoNamespace="old", subComponentType="encode"),
        service(subComponentType="prefill", serviceName="other", ingress={"enabled": True, "host": "h"}),
        service({"env": [{"name": "B"}, {"name": "A", "value": "2"}]}, envs=[{"name": "A", "value": "1"}]),
        service({"resources": {"limits": {"cpu": "2"}}}, resources={"limits": {"gpu": "1", "gpuType": "amd.com/gpu"}}),
        service(resources={"requests": {"cpu": "0.5", "memory": "lots"}}),
        service({"livenessProbe": {"periodSeconds": 3}}, livenessProbe={"httpGet": {"port": "http"}}),
        service({"volumeMounts": [{**MOUNT, "readOnly": True}]}, volumeMounts=[CLAIM]),
        service(volumeMounts=[{"name": n, "mountPoint": f"/{n}", "useAsCompilationCache": True} for n in "ab"]),
        service({"name": "engine"}, envFromSecret="token", extraPodMetadata={}),
        service(sharedMemory={"disabled": True, "size": "1Gi"}, scalingAdapter={"enabled": False}),
        service(frontendSidecar={"image": IMAGE, "args": ["-x"], "envFromSecret": "token"}),
        service(gpuMemoryService={"enabled": True, "mode": "interPod"}, failover={"enabled": False, "numShadows": 2}),
        {"componentType": "worker", "extraPodSpec": {}},
        {"componentType": "worker", "extraPodSpec": {"mainContainer": {"name": "engine"}}},
    ],
)
def test_what_only_v1alpha1_can_say_comes_back(worker):
    dgd = alpha(worker, pvcs=[{"name": "models"}], topologyConstraint={"topologyProfile": "racks"})
    assert down(up(dgd))["spec"] == canonical(dgd, "1.4-ref")["spec"]


@pytest.mark.parametrize(
    "worker",
    [
        component(main={"volumeMounts": [{**MOUNT, "subPath": "a"}]}, compilationCache={"pvcName": "cache"}),
        component(others=[{"name": "router", "image": IMAGE}], frontendSidecar="router", metadata={"name": "pod"}),
        component(experimental={}),
        component(experimental={"grove": {"forceScalingGroup": True}, "failover": {"mode": "IntraPod"}}),
        {"name": "Worker", "podTemplate": {"spec": {"containers": [{"name": "z", "image": IMAGE}, {"name": "main"}]}}},
        {"name": "Worker", "podTemplate": {"spec": {"containers": [{"name": "z", "image": IMAGE}]}}},
        {"name": "Worker", "podTemplate": {}},
    ],
)
def test_what_only_v1beta1_can_say_comes_back(worker):
    dgd = beta(worker, component("Aardvark"))
    assert up(down(dgd, "1.5-ref"), "1.5-ref")["spec"] == canonical(dgd, "1.5-ref")["spec"]


def test_probes_with_a_named_and_a_numbered_port_stay_merged():
    worker = service({"livenessProbe": {"httpGet": {"port": 8080}}}, livenessProbe={"httpGet": {"port": "http"}})
    returned = down(up(alpha(worker)))["spec"]["services"]["Worker"]
    assert returned["livenessProbe"] == {"httpGet": {"port": "http"}}
    assert "livenessProbe" not in returned["extraPodSpec"]["mainContainer"]


def test_an_edit_wins_over_what_was_set_aside():
    converted = copy.deepcopy(up(alpha(service({"env": [{"name": "A", "value": "old"}]}))))
    main_of(converted)["env"] = [{"name": "A", "value": "new"}]
    worker = down(converted)["spec"]["services"]["Worker"]
    assert worker["envs"] == [{"name": "A", "value": "new"}]
    assert "env" not in worker["extraPodSpec"]["mainContainer"]


@pytest.mark.parametrize("text", ["not json", "[]", '{"spec": {"services": 7}}'])
def test_an_unreadable_annotation_is_ignored(text):
    converted = down(beta(annotations={"nvidia.com/dgd-spec": text}))
    assert converted["spec"] == down(beta())["spec"]
    assert text not in annotations_of(converted).values()


def test_components_of_one_name_cannot_become_services():
    with pytest.raises(Refused, match="duplicate component name"):
        down(beta(component(), component()))


@pytest.mark.change("both-volume-mounts-converted")
def test_mounts_from_both_places():
    dgd = alpha(service({"volumeMounts": [MOUNT]}, volumeMounts=[CLAIM]))
    assert main_of(up(dgd, "1.3-ref"))["volumeMounts"] == [MOUNT]
    assert main_of(up(dgd))["volumeMounts"] == [MOUNT, {"name": "models", "mountPath": "/models"}]


@pytest.mark.change("both-env-sources-converted")
def test_environment_from_both_places():
    dgd = alpha(service({"envFrom": [{"configMapRef": {"name": "settings"}}]}, envFromSecret="token"))
    assert main_of(up(dgd, "1.5.0"))["envFrom"] == [{"configMapRef": {"name": "settings"}}]
    with pytest.raises(Unsupported, match="envFromSecret"):
        up(dgd, "1.6.0")


@pytest.mark.change("disabled-checkpoint-converted")
def test_disabled_checkpoint():
    dgd = alpha(service(checkpoint={"enabled": False, "mode": "Manual"}))
    assert "experimental" not in up(dgd, "1.2-ref")["spec"]["components"][0]
    assert up(dgd, "1.3-ref")["spec"]["components"][0]["experimental"]["checkpoint"]["mode"] == "Manual"
    for name in ("1.2-ref", "1.3-ref"):
        assert down(up(dgd, name), name)["spec"] == canonical(dgd, name)["spec"]


def containers_after_round_trip(worker, name):
    extra = down(up(alpha(worker), name), name)["spec"]["services"]["Worker"].get("extraPodSpec", {})
    return [container["image"] for container in extra.get("containers", ())]


@pytest.mark.change("sidecar-name-clash-preserved")
def test_a_clashing_sidecar_alone():
    worker = {"frontendSidecar": {"image": IMAGE}, "extraPodSpec": {"containers": [OWN_SIDECAR]}}
    assert containers_after_round_trip(worker, "1.2-ref") == []
    assert containers_after_round_trip(worker, "1.3-ref") == ["own:1"]


@pytest.mark.change("sidecar-name-clash-restored")
def test_a_clashing_sidecar_beside_a_main_container():
    worker = service(frontendSidecar={"image": IMAGE}, extraPodSpec={"containers": [OWN_SIDECAR]})
    assert containers_after_round_trip(worker, "1.3-ref") == []
    assert containers_after_round_trip(worker, "1.4-ref") == ["own:1"]
