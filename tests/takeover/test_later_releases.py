"""Behaviour of releases that no recording covers."""

import pytest

from dgdaudit.rules.hashing import stored_hashes
from tests.takeover.graphs import alpha, beta, component, of_kind, pod_template, service, settled

change = pytest.mark.change
MODE = "nvidia.com/dynamo-kube-discovery-mode"


def worker_hash(*arguments, **options):
    return stored_hashes(settled(*arguments, **options).dgd)["v2"]


def variables(pod):
    return {variable["name"] for variable in pod["containers"][0]["env"]}


def clique_pod(snapshot):
    (clique_set,) = of_kind(snapshot.objects, "PodCliqueSet")
    return clique_set["spec"]["template"]["cliques"][0]["spec"]["podSpec"]


@change("service-metadata-in-pod-template")
@pytest.mark.parametrize("provider", ["grove", "lws"])
@pytest.mark.parametrize("key", ["labels", "annotations"])
def test_a_workers_service_metadata_moves_its_hash(key, provider):
    dgd = alpha(service(**{key: {"team": "search"}}))
    assert worker_hash(dgd, "1.4.0", provider=provider) != worker_hash(dgd, "1.4.0", "1.5.0", provider=provider)


@pytest.mark.parametrize(
    "dgd",
    [
        alpha(service(extraPodMetadata={"labels": {"team": "search"}})),
        alpha(others={"Frontend": service(componentType="frontend", labels={"team": "search"})}),
    ],
)
def test_pod_metadata_and_a_frontends_labels_leave_the_hash_alone(dgd):
    assert worker_hash(dgd, "1.4.0") == worker_hash(dgd, "1.4.0", "1.5.0")


@change("service-metadata-in-pod-template")
def test_a_service_annotation_steers_its_clique():
    dgd = alpha(service(annotations={MODE: "container"}))
    assert "CONTAINER_NAME" not in variables(clique_pod(settled(dgd, "1.4.0", provider="grove")))
    assert "CONTAINER_NAME" in variables(clique_pod(settled(dgd, "1.5.0", provider="grove")))


@change("spec-annotations-override-metadata")
def test_spec_annotations_win_except_in_cliques():
    dgd = beta(annotations={MODE: "pod"})
    dgd["spec"]["annotations"] = {MODE: "container"}
    assert "CONTAINER_NAME" not in variables(pod_template(settled(dgd, "1.4.0"))["spec"])
    assert "CONTAINER_NAME" in variables(pod_template(settled(dgd, "1.5.0"))["spec"])
    assert "CONTAINER_NAME" not in variables(clique_pod(settled(dgd, "1.5.0", provider="grove")))


@change("rust-epp-may-scale")
def test_only_the_rust_picker_may_scale():
    def picker(tag, **fields):
        return beta(component(), component("Epp", {"image": f"epp:{tag}"}, type="epp", replicas=2, **fields))

    assert settled(picker("1.6.0"), "1.6.0").objects
    assert "exactly 1 replica" in settled(picker("1.6.0"), "1.5.0").refused
    go_picker = picker("1.4.0", eppConfig={"configMapRef": {"name": "plugins", "key": "config"}})
    assert "exactly 1 replica" in settled(go_picker, "1.6.0").refused


@change("grove-coherent-updates")
def test_coherent_updates_are_unknown_once_they_exist():
    dgd = beta(annotations={"nvidia.com/grove-update-strategy": "Coherent"})
    assert "RollingRecreate or OnDelete" in settled(dgd, "1.5.0", provider="grove").refused
    assert "Coherent" in settled(dgd, "1.6.0", provider="grove").unsupported


@change("disaggregated-set-provider")
def test_asking_for_a_disaggregated_set_is_unknown_only_where_it_would_be_granted():
    dgd = beta(annotations={"nvidia.com/enable-disaggregatedset": "true"})
    assert "DisaggregatedSet" in settled(dgd, "1.7.0").unsupported
    assert settled(dgd, "1.7.0", provider="grove").objects
    assert settled(dgd, "1.6.0", "1.7.0").objects
