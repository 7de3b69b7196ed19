import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dgdaudit.catalog.folders import CASES
from dgdaudit.manifests.reader import read_inputs
from dgdaudit.model.objects import BETA, DGD_KIND
from dgdaudit.rules.components import components_of
from dgdaudit.rules.hashing import NoHash, algorithms_of, hashes_as_given, stored_hashes
from dgdaudit.selftest.generate import generate
from tests.recorded import written
from tests.shared import SHARED, needs_shared
from tests.takeover.graphs import alpha, beta, component, release, service

BUILDS = st.sampled_from(["1.0.2", "1.1.1", "1.2-ref", "1.3-ref", "1.4-ref", "1.5-ref"])
SEEDS = st.integers(0, 10_000)


def v2(dgd, name):
    return hashes_as_given(dgd, release(name), ["v2"])["v2"]


def hashed_worker(dgd, name):
    return json.loads(v2(dgd, name).hashed)["Worker"]


def values(dgd, pinned):
    try:
        return {algorithm: found.value for algorithm, found in hashes_as_given(dgd, pinned).items()}
    except NoHash:
        return None


@pytest.mark.parametrize(
    ("case", "before", "after"),
    [
        pytest.param("custom-1.5", "309e9927", "142dbdff", marks=pytest.mark.change("hash-runtime-version")),
        ("official-1.5", "53549949", "e332eabb"),
        ("official-1.4", "7be83b1f", "7be83b1f"),
    ],
)
def test_published_hashes(case, before, after):
    (manifest,) = read_inputs([CASES / "published" / f"{case}.yaml"], None).manifests
    found = [v2(manifest.body, name).value for name in ("1.2.0", "1.3.0", "1.4.0", "1.5.0")]
    assert found == [before, before, before, after]


@needs_shared
def test_published_hash_inputs():
    evidence = json.loads((SHARED / "evidence" / "normalized-hash-inputs.json").read_bytes())
    entries = [entry for group in evidence.values() for cases in group.values() for entry in cases.values()]
    assert len(entries) == 18
    for entry in entries:
        found = v2({"apiVersion": BETA, "kind": DGD_KIND, **entry["dgd"]}, entry["release"])
        assert (found.value, found.hashed.decode()) == (
            entry["hash"],
            json.dumps(entry["hashInput"], separators=(",", ":")),
        )


@pytest.mark.parametrize("recording", ["lws--1.1.1", "grove--1.2-ref", "grove--1.3-ref--1.4-ref", "lws--1.5-ref"])
def test_an_exported_dgd_gives_its_stored_hash(recording):
    pinned = release(recording.rpartition("--")[2])
    exported = [state[key] for state in written.states(recording).values() for key in ("dgd", "alpha") if key in state]
    hashed = [dgd for dgd in exported if stored_hashes(dgd)]
    assert hashed
    for dgd in hashed:
        assert stored_hashes(dgd).items() <= values(dgd, pinned).items()


def shuffled(value, chance):
    if isinstance(value, dict):
        return {key: shuffled(value[key], chance) for key in chance.sample(list(value), len(value))}
    return [shuffled(item, chance) for item in value] if isinstance(value, list) else value


@given(BUILDS, SEEDS)
def test_key_order_changes_no_hash(name, seed):
    (dgd,) = generate(release(name), None, seed, 1)
    assert values(shuffled(dgd, random.Random(seed)), release(name)) == values(dgd, release(name))


@given(BUILDS, SEEDS, st.integers(0, 500))
def test_scaling_changes_no_hash(name, seed, replicas):
    (dgd,) = generate(release(name), None, seed, 1)
    scaled = json.loads(json.dumps(dgd))
    for part in components_of(scaled).values():
        part["replicas"] = replicas
    assert values(scaled, release(name)) == values(dgd, release(name))


@pytest.mark.change("worker-hash-v2", "v1-hash-taken-on-trust")
def test_algorithms():
    found = [algorithms_of(release(name)) for name in ("1.1.1", "1.2.0", "1.4.0", "1.5.0")]
    assert found == [("v1",), ("v1", "v2"), ("v1", "v2"), ("v2",)]
    assert list(hashes_as_given(alpha(), release("1.1.1"), ["v1", "v2"])) == ["v1"]
    assert list(hashes_as_given(alpha(), release("1.2.0"), ["v2"])) == ["v2"]


def test_an_unknown_field_is_reported():
    found = v2(beta(component(minAvailable=1)), "1.2.0")
    assert found.unknown_fields == ("spec.components[0].minAvailable",)
    assert found.value == v2(beta(), "1.2.0").value


@pytest.mark.parametrize(
    ("dgd", "name", "reason"),
    [
        (beta(), "1.1.1", "v1beta1"),
        (beta(component(replicas="two")), "1.5.0", "replicas"),
        (beta(component(), component()), "1.5.0", "same name"),
        (beta(component(), component("B", {"command": ["python -m dynamo.sglang"]})), "1.5.0", "sglang and vllm"),
        (
            beta(component("F", {"env": [{"name": "DYN_DEPLOYMENT_CONFIG"}]}, type="frontend")),
            "1.5.0",
            "not valid JSON",
        ),
    ],
)
def test_no_hash(dgd, name, reason):
    with pytest.raises(NoHash, match=reason):
        hashes_as_given(dgd, release(name))


@pytest.mark.change("hash-ignores-empty-settings")
@pytest.mark.parametrize(
    ("spelled_out", "omitted"),
    [
        ({"experimental": {}}, {}),
        ({"experimental": {"grove": {"forceScalingGroup": False}}}, {}),
        ({"experimental": {"checkpoint": {"enabled": False}}}, {}),
        (
            {"compilationCache": {"pvcName": "c", "mountPath": "/root/.cache/vllm"}},
            {"compilationCache": {"pvcName": "c"}},
        ),
    ],
)
def test_settings_that_say_nothing(spelled_out, omitted):
    verbose, plain = beta(component(**spelled_out)), beta(component(**omitted))
    assert v2(verbose, "1.5.0").value != v2(plain, "1.5.0").value
    assert v2(verbose, "1.6.0").value == v2(plain, "1.6.0").value == v2(plain, "1.5.0").value


@pytest.mark.change("topology-annotations-reserved")
def test_topology_annotations_written_by_hand():
    dgd = alpha(service(annotations={"nvidia.com/topology-label-key": "zone"}))
    assert hashed_worker(dgd, "1.2-ref")["annotations"] == {"nvidia.com/topology-label-key": "zone"}
    assert "annotations" not in hashed_worker(dgd, "1.3-ref")


def test_transfer_policy_and_model_enter_the_hash():
    policy = {"kvTransferPolicy": {"labelKey": "zone", "domain": "zone"}}
    worker = hashed_worker(beta(component(modelRef={"name": "org/model"}), experimental=policy), "1.3-ref")
    assert worker["annotations"] == {
        "nvidia.com/dynamo-base-model": "org/model",
        "nvidia.com/topology-label-key": "zone",
    }
    assert len(worker["labels"]["nvidia.com/dynamo-base-model-hash"]) == 8


@pytest.mark.change("gms-clients-checked-on-reconcile")
def test_a_memory_service_client_that_is_no_container():
    dgd = beta(component(experimental={"gpuMemoryService": {"extraClientContainers": ["loader"]}}))
    assert v2(dgd, "1.3.0").value
    with pytest.raises(NoHash, match="extraClientContainers"):
        v2(dgd, "1.4.0")
