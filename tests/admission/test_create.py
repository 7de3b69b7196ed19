import copy

import pytest

from dgdaudit.model.inputs import Provider
from dgdaudit.model.objects import ALPHA, BETA, ORIGIN_ANNOTATION, PROVIDER_ANNOTATION, annotations_of
from dgdaudit.rules.admission import admit_create
from dgdaudit.rules.outcomes import Refused, Unsupported
from tests.admission.graphs import ONE_GPU, alpha, beta, changed, component, graph, operator, service

CHECKPOINTS = "dynamo-operator.checkpoint.enabled=true"
VLLM = {"backendFramework": "vllm"}
GPU = {"limits": {"gpu": "1"}}
GMS = {"enabled": True}
INTER_POD = {"enabled": True, "mode": "interPod"}
RESTORED = {"enabled": True, "checkpointRef": "saved"}
EPP_CONFIG = {"configMapRef": {"name": "picker", "key": "config"}}
RACK = {"packDomain": "rack"}
TOPOLOGY = {"topologyConstraint": {"clusterTopologyName": "site"}}
POWER = "dynamo.nvidia.com/gpu-power-limit"
CLAIM = {"name": "cache", "create": True, "storageClass": "fast", "volumeAccessMode": "ReadWriteMany"}
SIDECAR_MODE = {"name": "runtime", "image": "example.com/sidecar:1.6.0", "restartPolicy": "Always"}
ELASTIC = {"args": ["--enable-elastic-ep", "--data-parallel-backend", "ray"]}
PACKED = {"topologyConstraint": {"pack": {"required": "rack"}}}


def override(value=PACKED, **fields):
    return {"apiVersion": "grove.io/v1alpha1", "value": value, **fields}


def restart(**strategy):
    return {"restart": {"id": "1", "strategy": strategy}}


@pytest.mark.parametrize(
    ("release", "dgd", "message"),
    [
        ("1.0.2", beta(), "no matches for kind"),
        ("1.0.2", alpha(colour="red"), "unknown field"),
        ("1.0.2", alpha(pod={"nodeSelector": "gpu"}), "nodeSelector"),
        ("1.0.2", graph(ALPHA, {}), "at least one component"),
        ("1.0.2", alpha(annotations={ORIGIN_ANNOTATION: "new"}), "semantic version"),
        ("1.0.2", alpha(annotations={"nvidia.com/vllm-distributed-executor-backend": "x"}), "mp or ray"),
        ("1.0.2", alpha(name="n" * 40), "exceed 45 characters by 1"),
        ("1.0.2", alpha(name="n" * 30, multinode={"nodeCount": 2}), "exceed 45 characters by 1"),
        ("1.0.2", alpha(ingress={"enabled": True}), "needs a host"),
        ("1.0.2", alpha(sharedMemory={}), "needs a size"),
        ("1.1.1", alpha(pod={"volumes": [{"name": "token", "projected": {}}]}), "projected.sources"),
        ("1.4-ref", beta(main={"volumeMounts": [{"name": "models", "mountPath": ""}]}), "needs a mountPoint"),
        ("1.0.2", alpha(restart(type="Parallel", order=["worker"])), "Parallel"),
        ("1.0.2", alpha(restart(order=["worker", "worker"])), "exactly once"),
        ("1.0.2", alpha({"pvcs": [CLAIM]}), "create needs size"),
        ("1.0.2", alpha(componentType="epp"), "needs eppConfig"),
        ("1.0.2", alpha(componentType="epp", eppConfig=EPP_CONFIG, replicas=2), "exactly 1 replica"),
        ("1.1.1", alpha(gpuMemoryService=GMS), "at least one whole GPU"),
        ("1.1.1", alpha(gpuMemoryService=GMS, resources=GPU, componentType="frontend"), "prefill and decode only"),
        ("1.1.1", alpha(gpuMemoryService=GMS, resources=GPU, failover=GMS), "must be container"),
        ("1.1.1", alpha(VLLM, gpuMemoryService=INTER_POD, resources=GPU), "a later operator"),
        ("1.1.1", alpha(topologyConstraint=RACK), "must name the topology"),
        ("1.2-ref", alpha(gpuMemoryService=INTER_POD, resources=GPU), "backendFramework: vllm"),
        ("1.2-ref", alpha(gpuMemoryService=GMS, resources=GPU, checkpoint=RESTORED), "cannot be combined"),
        ("1.2-ref", graph(ALPHA, {"services": {"w" * 42: service()}}), "exceed 45 characters by 1"),
        ("1.3-ref", beta(annotations={"nvidia.com/enable-grove": "False"}, minAvailable=1), "needs Grove"),
        ("1.3-ref", beta(frontendSidecar="absent"), "must name a container"),
        ("1.3-ref", beta(sharedMemorySize="-1Gi"), "negative"),
        ("1.5-ref", alpha(volumeMounts=[{"name": "models"}]), r"spec.services\[worker\]: .* needs a mountPoint"),
        ("1.5-ref", beta(TOPOLOGY), "packDomain: is required"),
        ("1.5-ref", beta(providerOverride=override({"labels": {}})), "nothing else"),
        ("1.5-ref", beta(providerOverride=override(target="PodCliqueSet")), "must be PodCliqueTemplateSpec"),
        ("1.5-ref", beta(TOPOLOGY, providerOverride=override(), topologyConstraint=RACK), "one or the other"),
        ("1.5.0", beta(type="epp"), "older than 1.5.0 needs eppConfig"),
        changed(
            "discovery-mode-annotation-checked",
            *("1.1.1", alpha(annotations={"nvidia.com/dynamo-kube-discovery-mode": "node"}), "pod or container"),
        ),
        changed("shared-memory-cannot-be-disabled", "1.1.1", alpha(sharedMemory={"disabled": True}), "be disabled"),
        changed("restart-refused-on-create", "1.3-ref", beta({"restart": {"id": "1"}}), "on a new DGD"),
        changed("pod-template-checked-by-crd", "1.3-ref", beta(sidecars=[{"name": "logs"}]), "needs an image"),
        changed("main-image-required", "1.4-ref", beta(main={"image": ""}), "main container needs an image"),
        changed("runtime-version-required", "1.4-ref", alpha(main={"image": "vllm:latest"}), "tag of vllm:latest"),
        changed("checkpoint-needs-operator-setting", "1.4-ref", alpha(checkpoint=RESTORED), "checkpoint.enabled"),
        changed("epp-config-checked-on-any-type", "1.4-ref", alpha(eppConfig={}), "exactly one of"),
        changed(
            "update-strategy-checked",
            *("1.4-ref", beta(annotations={"nvidia.com/grove-update-strategy": "Fast"}), "OnDelete"),
        ),
        changed(
            "gms-clients-must-exist",
            "1.4.0",
            beta(main={"resources": ONE_GPU}, experimental={"gpuMemoryService": {"extraClientContainers": ["gone"]}}),
            "each once: gone",
        ),
        changed("power-limit-checked", "1.5-ref", beta(pod_annotations={POWER: "0"}), "watts"),
        changed("elastic-ep-needs-command", "1.5-ref", beta(VLLM, main=ELASTIC), "explicit command"),
        changed(
            "epp-config-follows-runtime",
            *("1.5.0", beta(type="epp", eppConfig=EPP_CONFIG, main={"image": "epp:1.5.0"}), "cannot have eppConfig"),
        ),
        changed("multinode-only-for-workers", "1.6.0", beta(type="frontend", multinode={}), "multinode is for"),
        changed(
            "runtime-container-name-reserved",
            *("1.6.0", beta(pod={"initContainers": [{"name": "runtime", "image": "setup:1.0.0"}]}), "Always"),
        ),
        changed("probes-need-one-handler", "1.7.0", beta(main={"livenessProbe": {"periodSeconds": 5}}), "every probe"),
    ],
)
def test_refused(release, dgd, message):
    with pytest.raises(Refused, match=message):
        admit_create(dgd, operator(release))


@pytest.mark.parametrize(
    ("release", "dgd", "values"),
    [
        ("1.0.2", alpha(name="n" * 39), ()),
        ("1.0.2", alpha(name="n" * 50, annotations={"nvidia.com/enable-grove": "false"}), ()),
        ("1.3-ref", alpha(main={"image": "vllm:latest"}), ()),
        ("1.4-ref", beta(main={"image": "vllm:latest"}, runtimeVersionOverride="1.4.0"), ()),
        ("1.5-ref", beta(VLLM, main={**ELASTIC, "command": ["vllm"]}), ()),
        ("1.4-ref", beta(pod={"volumes": [{"name": "a", "ephemeral": {"volumeClaimTemplate": {"spec": {}}}}]}), ()),
        ("1.5.0", beta(type="epp", main={"image": "epp:1.5.0"}), ()),
        ("1.6.0", beta(pod={"initContainers": [SIDECAR_MODE]}), ()),
        changed("shared-memory-can-be-disabled", "1.2-ref", alpha(sharedMemory={"disabled": True}), ()),
        changed("long-graph-names-admitted", "1.2-ref", alpha(name="n" * 50), ()),
        changed("inter-pod-gms-admitted", "1.2-ref", alpha(VLLM, gpuMemoryService=INTER_POD, resources=GPU), ()),
        changed(
            "gms-snapshot-gate",
            "1.2-ref",
            alpha(gpuMemoryService=GMS, resources=GPU, checkpoint=RESTORED),
            ("dynamo-operator.featureGates.gmsSnapshot=true",),
        ),
        changed("admission-checks-v1beta1", "1.3-ref", alpha(gpuMemoryService=GMS, main={"resources": ONE_GPU}), ()),
        changed("checkpoint-identity-optional", "1.3-ref", alpha(checkpoint={"enabled": True}), ()),
        changed("created-pvc-needs-no-size", "1.4-ref", alpha({"pvcs": [CLAIM]}), ()),
        changed(
            "topology-may-cover-some-components",
            "1.5-ref",
            graph(BETA, {**TOPOLOGY, "components": [component(topologyConstraint=RACK), component(name="other")]}),
            (),
        ),
        changed(
            "checkpoint-allowed-with-intra-pod-gms",
            *("1.5-ref", alpha(gpuMemoryService=GMS, resources=GPU, checkpoint=RESTORED), (CHECKPOINTS,)),
        ),
        changed(
            "runtime-version-optional-without-role",
            *("1.7.0", alpha(componentType="", main={"image": "redis:latest"}), ()),
        ),
    ],
)
def test_admitted_without_touching_the_input(release, dgd, values):
    before = copy.deepcopy(dgd)
    installed = operator(release, *values)
    assert annotations_of(admit_create(dgd, installed))[ORIGIN_ANNOTATION] == installed.release.version
    assert dgd == before


@pytest.mark.change("name-limit-only-with-grove")
def test_long_names_need_no_shortening_without_grove():
    dgd = graph(ALPHA, {"services": {"w" * 42: service()}})
    assert admit_create(dgd, operator("1.2-ref", provider=Provider.LWS))["spec"]["services"].keys() == {"w" * 42}


@pytest.mark.change("checkpoint-needs-python-command")
def test_a_checkpoint_is_restored_only_into_python():
    def admit(*command):
        dgd = beta(main={"command": list(command), "args": ["dynamo.vllm"]}, experimental={"checkpoint": RESTORED})
        return admit_create(dgd, operator("1.6.0", CHECKPOINTS))

    admit("/usr/bin/python3.12", "-u", "-m")
    for command in (("sh", "-c"), ("python3",), ("python3", "-X", "dev", "-m")):
        with pytest.raises(Refused, match="python -m"):
            admit(*command)


@pytest.mark.change("checkpoint-allowed-with-failover")
def test_checkpoint_with_failover():
    dgd = beta(
        VLLM,
        annotations={"nvidia.com/dynamo-kube-discovery-mode": "container"},
        main={"resources": ONE_GPU},
        experimental={"gpuMemoryService": {}, "failover": {}, "checkpoint": {"enabled": True}},
    )
    admit_create(dgd, operator("1.7.0", CHECKPOINTS))
    with pytest.raises(Refused, match="combined with failover"):
        admit_create(dgd, operator("1.5-ref", CHECKPOINTS))


def test_an_early_webhook_patches_even_what_it_does_not_default():
    dgd = alpha(annotations={ORIGIN_ANNOTATION: "1.0.0"}, replicas=1, sharedMemory={"disabled": True})
    with pytest.raises(Refused, match="cannot be disabled"):
        admit_create(dgd, operator("1.1.1"))


@pytest.mark.change("replicas-default-to-one")
def test_replicas_default():
    assert "replicas" not in admit_create(alpha(), operator("1.0.2"))["spec"]["services"]["worker"]
    assert admit_create(alpha(), operator("1.1.1"))["spec"]["services"]["worker"]["replicas"] == 1
    assert admit_create(alpha(replicas=0), operator("1.1.1"))["spec"]["services"]["worker"]["replicas"] == 0
    empty = graph(ALPHA, {"services": {"bare": {}}})
    assert admit_create(empty, operator("1.1.1"))["spec"]["services"] == {"bare": {"replicas": 1}}


@pytest.mark.change("min-available-defaults-to-one")
def test_min_available_defaults_only_on_grove():
    assert admit_create(alpha(), operator("1.3-ref"))["spec"]["services"]["worker"]["minAvailable"] == 1
    stored = admit_create(alpha(), operator("1.3-ref", provider=Provider.LWS))
    assert "minAvailable" not in stored["spec"]["services"]["worker"]


@pytest.mark.change("min-available-left-to-grove")
def test_new_graphs_get_no_min_available_unless_they_set_one():
    assert "minAvailable" not in admit_create(beta(), operator("1.6.0"))["spec"]["components"][0]
    mixed = graph(BETA, {"components": [component(minAvailable=1), component(name="other")]})
    assert admit_create(mixed, operator("1.6.0"))["spec"]["components"][1]["minAvailable"] == 1


@pytest.mark.change("origin-cannot-be-supplied")
def test_a_supplied_origin_is_kept_until_the_operator_overwrites_it():
    dgd = beta(annotations={ORIGIN_ANNOTATION: "1.2.0"})
    assert annotations_of(admit_create(dgd, operator("1.5.0")))[ORIGIN_ANNOTATION] == "1.2.0"
    assert annotations_of(admit_create(dgd, operator("1.7.0")))[ORIGIN_ANNOTATION] == "1.7.0"


def test_the_provider_is_chosen_whatever_the_manifest_claims():
    dgd = beta(annotations={PROVIDER_ANNOTATION: "grove"})
    stored = admit_create(dgd, operator("1.5-ref", provider=Provider.LWS))
    assert annotations_of(stored)[PROVIDER_ANNOTATION] == "component"


@pytest.mark.change("stored-as-v1beta1")
def test_the_result_is_in_the_storage_version():
    assert admit_create(beta(), operator("1.4-ref"))["apiVersion"] == ALPHA
    assert admit_create(alpha(), operator("1.5-ref"))["apiVersion"] == BETA


@pytest.mark.change("admission-served-as-v1beta1")
def test_conversion_drops_an_empty_value_before_the_schema_sees_it():
    dgd = alpha({"backendFramework": ""})
    with pytest.raises(Refused, match="backendFramework"):
        admit_create(dgd, operator("1.3-ref"))
    assert "backendFramework" not in admit_create(dgd, operator("1.4-ref"))["spec"]


def test_an_override_gains_its_target():
    stored = admit_create(beta(multinode={"nodeCount": 2}, providerOverride=override()), operator("1.5-ref"))
    assert stored["spec"]["components"][0]["providerOverride"]["target"] == "PodCliqueScalingGroupConfig"


def test_an_override_of_a_later_kind_is_not_guessed_at():
    with pytest.raises(Unsupported, match="providerOverride"):
        admit_create(beta(providerOverride=override({"spec": {"minAvailable": 1}})), operator("1.6.0"))
