import copy
from random import Random

import pytest

from dgdaudit.catalog.releases import catalog
from dgdaudit.rules.outcomes import Refused
from dgdaudit.rules.wire import encode, normalize, written
from dgdaudit.selftest.generate import generate

RELEASE = catalog().release("1.5-ref")
COMPONENT = "v1beta1.DynamoComponentDeploymentSharedSpec"


@pytest.mark.parametrize(
    ("type_name", "value", "text"),
    [
        ("core.Container", {"args": ["a"], "image": "i"}, '{"name":"","image":"i","args":["a"],"resources":{}}'),
        ("core.Container", {"name": "n", "args": [], "tty": False, "typo": 1}, '{"name":"n","resources":{}}'),
        ("core.PodTemplateSpec", None, '{"metadata":{},"spec":{"containers":null}}'),
        ("core.PodSpec", {"containers": [], "priority": 0}, '{"containers":[],"priority":0}'),
        (
            "core.PodSpec",
            {"nodeSelector": {"b": None, "a": "1"}},
            '{"containers":null,"nodeSelector":{"a":"1","b":""}}',
        ),
        ("core.Probe", {"periodSeconds": 5.0, "httpGet": {}}, '{"httpGet":{"port":0},"periodSeconds":5}'),
        ("core.TCPSocketAction", {"port": "80"}, '{"port":"80"}'),
        ("core.ResourceRequirements", {"limits": {"m": "0.5Gi", "c": 2}}, '{"limits":{"c":"2","m":"512Mi"}}'),
        ("meta.ObjectMeta", {"creationTimestamp": None, "labels": {}}, "{}"),
        (
            "meta.ObjectMeta",
            {"creationTimestamp": "2026-01-02T03:04:05.5+02:00"},
            '{"creationTimestamp":"2026-01-02T01:04:05Z"}',
        ),
        ("v1alpha1.SharedMemorySpec", {"disabled": True}, '{"disabled":true,"size":"0"}'),
        ("v1alpha1.ExtraPodSpec", {"hostIPC": True}, '{"hostIPC":true}'),
        (
            "v1alpha1.ExtraPodSpec",
            {"containers": [{"name": "c"}], "hostIPC": True},
            '{"hostIPC":true,"containers":[{"name":"c","resources":{}}]}',
        ),
        ("v1beta1.KvTransferPolicy", {"preferredWeight": 0.123456789}, '{"domain":"","preferredWeight":0.12345679}'),
        ("picker.PluginSpec", {}, '{"name":"","type":"","parameters":null}'),
        (
            "picker.PluginSpec",
            {"parameters": {"b": [1.0], "a": ""}},
            '{"name":"","type":"","parameters":{"a":"","b":[1]}}',
        ),
        ("picker.SaturationDetector", {}, '{"metricsStalenessThreshold":"0s"}'),
        ("inference.InferencePool", {"spec": {}}, '{"metadata":{},"status":{}}'),
        (COMPONENT, {"scalingAdapter": {}, "replicas": 0}, '{"name":"","replicas":0,"scalingAdapter":{}}'),
    ],
)
def test_gives_the_bytes_that_go_does(type_name, value, text):
    assert encode(normalize(RELEASE, type_name, value)).decode() == text


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ({"replicas": 2**31}, "replicas: 2147483648 is not a 32-bit integer"),
        ({"replicas": True}, "replicas: must be a number, not a boolean"),
        ({"sharedMemorySize": "8GB"}, "sharedMemorySize: '8GB' is not a quantity"),
        ({"podTemplate": {"metadata": {"labels": {"a": 1}}}}, "podTemplate.metadata.labels.a: must be a string"),
        ({"podTemplate": {"metadata": {"creationTimestamp": "9999-12-31T23:59:59-05:00"}}}, "is not a time"),
        ({"podTemplate": {"spec": {"containers": {}}}}, "containers: must be a list, not an object"),
    ],
)
def test_what_go_cannot_decode_is_refused_with_its_path(value, message):
    with pytest.raises(Refused, match=message):
        normalize(RELEASE, COMPONENT, value)


def test_v1beta1_is_written_without_empty_structs_but_with_empty_pointers():
    component = {"name": "w", "scalingAdapter": {}, "podTemplate": {"spec": {"containers": [{"name": "main"}]}}}
    dgd = {"spec": {"components": [component]}}
    assert written(RELEASE, "v1beta1.DynamoGraphDeployment", dgd) == {**dgd, "metadata": {}, "status": {"state": ""}}
    assert written(RELEASE, COMPONENT, component)["podTemplate"]["metadata"] == {}


def _reordered(value, random):
    if isinstance(value, dict):
        return {key: _reordered(value[key], random) for key in random.sample(list(value), len(value))}
    return [_reordered(item, random) for item in value] if isinstance(value, list) else value


@pytest.mark.parametrize("version", ["v1alpha1", "v1beta1"])
def test_the_normal_form_is_final_and_ignores_key_order(version):
    type_name = f"{version}.DynamoGraphDeployment"
    for dgd in generate(RELEASE, version, seed=1, count=60):
        untouched = copy.deepcopy(dgd)
        normal = normalize(RELEASE, type_name, dgd)
        assert dgd == untouched
        for same in (normal, _reordered(dgd, Random(0)), written(RELEASE, type_name, dgd)):
            assert encode(normalize(RELEASE, type_name, same)) == encode(normal)
