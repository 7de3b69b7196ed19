import copy

import pytest

from dgdaudit.model.objects import BETA, PROVIDER_ANNOTATION, annotations_of
from dgdaudit.rules.admission import admit_create, admit_update
from dgdaudit.rules.admission.forms import Forms
from dgdaudit.rules.outcomes import Refused, Unsupported
from tests.admission.graphs import alpha, beta, changed, operator

EPP_CONFIG = {"configMapRef": {"name": "picker", "key": "config"}}
CHECKPOINT = alpha(checkpoint={"enabled": True, "checkpointRef": "saved"})


def stored_by(creator, dgd, reader):
    return Forms(admit_create(dgd, operator(creator)), operator(reader).release).served_as(BETA)


def edited(dgd, **fields):
    dgd = copy.deepcopy(dgd)
    dgd["spec"]["components"][0].update(fields)
    return dgd


def with_image(dgd, image):
    dgd = copy.deepcopy(dgd)
    dgd["spec"]["components"][0]["podTemplate"]["spec"]["containers"][0]["image"] = image
    return dgd


@pytest.mark.parametrize(
    ("old", "new", "dgd"),
    [
        ("1.3-ref", "1.4-ref", beta(main={"image": "vllm:latest"})),
        ("1.3-ref", "1.4-ref", beta(main={"image": ""})),
        ("1.2-ref", "1.3-ref", beta({"restart": {"id": "1"}})),
        ("1.2-ref", "1.3-ref", beta(sidecars=[{"name": "logs"}])),
        ("1.4-ref", "1.5.0", beta(type="epp", eppConfig=EPP_CONFIG, main={"image": "epp:1.5.0"})),
        ("1.5.0", "1.6.0", beta(type="frontend", multinode={})),
        ("1.6.0", "1.7.0", beta(main={"livenessProbe": {"periodSeconds": 5}})),
    ],
)
def test_a_ratcheted_rule_refuses_only_re_creation(old, new, dgd):
    stored = stored_by(old, dgd, new)
    admit_update(stored, stored, operator(new))
    if "eppConfig" not in dgd["spec"]["components"][0]:
        admit_update(stored, edited(stored, replicas=3), operator(new))
    with pytest.raises(Refused):
        admit_create(dgd, operator(new))


@pytest.mark.parametrize(
    ("old", "new", "dgd", "message"),
    [
        ("1.3-ref", "1.4-ref", beta(main={"image": "vllm:latest"}), "runtimeVersionOverride"),
        ("1.6.0", "1.7.0", beta(main={"livenessProbe": {"periodSeconds": 5}}), "every probe"),
    ],
)
def test_a_new_image_ends_the_ratchet(old, new, dgd, message):
    stored = stored_by(old, dgd, new)
    with pytest.raises(Refused, match=message):
        admit_update(stored, with_image(stored, "vllm:nightly"), operator(new))


def test_an_unratcheted_rule_traps_the_operator_too_but_lets_a_deletion_finish():
    stored = admit_create(CHECKPOINT, operator("1.3-ref"))
    with pytest.raises(Refused, match="checkpoint needs an operator"):
        admit_update(stored, stored, operator("1.4-ref"), by_operator=True)
    leaving = {**stored, "metadata": {**stored["metadata"], "deletionTimestamp": "2026-01-01T00:00:00Z"}}
    assert admit_update(leaving, leaving, operator("1.4-ref"))["metadata"]["deletionTimestamp"]


@pytest.mark.change("defaults-applied-on-update")
def test_defaults_reach_an_old_graph_with_its_next_update():
    stored = admit_create(alpha(), operator("1.0.2"))
    assert admit_update(stored, stored, operator("1.2-ref"))["spec"] == stored["spec"]
    worker = admit_update(stored, stored, operator("1.3-ref"))["spec"]["services"]["worker"]
    assert (worker["replicas"], worker["minAvailable"]) == (1, 1)


@pytest.mark.parametrize(
    ("release", "dgd", "edit", "message"),
    [
        ("1.2-ref", beta(), {"multinode": {"nodeCount": 2}}, "multinode"),
        ("1.2-ref", beta(), {"name": "renamed"}, "set of components"),
        ("1.3-ref", beta(replicas=2), {"minAvailable": 2}, "minAvailable: cannot be changed from 1"),
        ("1.3-ref", beta(replicas=3, minAvailable=2), {"replicas": 1}, "at least minAvailable"),
        ("1.5-ref", beta(), {"experimental": {"grove": {"forceScalingGroup": True}}}, "forceScalingGroup"),
        changed("component-type-frozen", "1.5.0", beta(), {"type": "decode"}, "its type"),
    ],
)
def test_frozen(release, dgd, edit, message):
    stored = stored_by(release, dgd, release)
    with pytest.raises(Refused, match=message):
        admit_update(stored, edited(stored, **edit), operator(release))


@pytest.mark.parametrize("release", ["1.2-ref", "1.5-ref"])
def test_only_the_operator_scales_a_component_with_an_adapter(release):
    stored = stored_by(release, beta(scalingAdapter={}), release)
    admit_update(stored, edited(stored, replicas=2), operator(release), by_operator=True)
    with pytest.raises(Refused, match="scaling adapter"):
        admit_update(stored, edited(stored, replicas=2), operator(release))


def test_only_the_operator_records_a_provider_and_only_once():
    def recording(dgd, provider):
        annotations = {**annotations_of(dgd), PROVIDER_ANNOTATION: provider}
        return {**dgd, "metadata": {**dgd["metadata"], "annotations": annotations}}

    stored, adopter = stored_by("1.2-ref", beta(), "1.5-ref"), operator("1.5-ref")
    assert "minAvailable" not in admit_update(stored, stored, adopter)["spec"]["components"][0]
    with pytest.raises(Refused, match="by the operator"):
        admit_update(stored, recording(stored, "grove"), adopter)
    adopted = admit_update(stored, recording(stored, "grove"), adopter, by_operator=True)
    assert adopted["spec"]["components"][0]["minAvailable"] == 1
    with pytest.raises(Refused, match="cannot be changed"):
        admit_update(adopted, recording(adopted, "component"), adopter, by_operator=True)


def test_no_restart_during_a_rolling_update():
    stored = stored_by("1.4-ref", beta(), "1.4-ref")
    restarted = {**stored, "spec": {**stored["spec"], "restart": {"id": "1"}}}
    admit_update(stored, restarted, operator("1.4-ref"))
    with pytest.raises(Refused, match="rolling update"):
        admit_update({**stored, "status": {"rollingUpdate": {"phase": "InProgress"}}}, restarted, operator("1.4-ref"))


def test_a_provider_that_is_not_modelled_is_not_called_invalid():
    stored = beta(annotations={PROVIDER_ANNOTATION: "disaggregatedset"})
    with pytest.raises(Unsupported, match="DisaggregatedSet"):
        admit_update(stored, stored, operator("1.7.0"))
