"""Each change that cannot be rendered is named for the DGDs that it could touch, and for no other."""

import pytest

from dgdaudit.model.objects import ORIGIN_ANNOTATION
from dgdaudit.rules.gaps import unmodelled
from tests.takeover.graphs import alpha, beta, component, operator, service, settled

TWO_NODES = {"nodeCount": 2}
GPU = {"resources": {"limits": {"nvidia.com/gpu": "1"}}}
TRTLLM = {"command": ["python3", "-m", "dynamo.trtllm"], **GPU}
OLD_ORIGIN = {ORIGIN_ANNOTATION: "0.9.0"}
BY_CONTAINER = {"nvidia.com/dynamo-kube-discovery-mode": "container"}


def failing_over(mode):
    features = {"gpuMemoryService": {"mode": mode}, "failover": {"mode": mode}}
    return beta(component(main=GPU, experimental=features), annotations=BY_CONTAINER, backendFramework="vllm")


def with_env(value):
    return beta(component(main={"env": [{"name": "CACHE", "value": value}]}))


def gaps(dgd, old, new, provider="grove"):
    before = settled(dgd, old, provider=provider)
    assert before.dgd, before
    return unmodelled(before, operator(old, provider), operator(new, provider))


def touched(change, *arguments):
    return pytest.param(change, arguments, marks=pytest.mark.change(change), id=change)


@pytest.mark.parametrize(
    ("change", "arguments"),
    [
        touched("grove-pod-gangs-migrated", beta(component(type="decode", replicas=0)), "1.3.0", "1.4.0"),
        touched("grove-pod-gangs-migrated", beta(component(multinode=TWO_NODES, replicas=0)), "1.3.0", "1.5.0"),
        touched("grove-pod-gangs-migrated", alpha(service(subComponentType="decode", replicas=0)), "1.1.1", "1.4.0"),
        touched("failover-reworked-for-snapshots", failing_over("IntraPod"), "1.5.0", "1.6.0"),
        touched("failover-reworked-for-snapshots", failing_over("IntraPod"), "1.6.0", "1.5.0"),
        touched("origin-pinned-in-components", beta(component(metadata={"annotations": OLD_ORIGIN})), "1.5.0", "1.6.0"),
        touched("origin-pinned-in-components", alpha(service(annotations=OLD_ORIGIN)), "1.5.0", "1.6.0"),
        touched("origin-pinned-in-components", alpha(service(annotations=OLD_ORIGIN)), "1.1.1", "1.6.0"),
        touched("ssh-secret-per-graph", beta(component(main=TRTLLM, multinode=TWO_NODES)), "1.6.0", "1.7.0"),
        touched("lws-detected-without-volcano", beta(component(multinode=TWO_NODES)), "1.6.0", "1.7.0", "deployment"),
        touched("env-ordered-by-reference", with_env("$(HOME)/cache"), "1.8.0", "1.7.0"),
    ],
)
def test_names_the_change_that_could_touch_the_dgd(change, arguments):
    assert gaps(*arguments) == [change]


@pytest.mark.parametrize(
    "arguments",
    [
        (beta(component(replicas=0)), "1.3.0", "1.4.0"),
        (beta(component(type="decode", replicas=0)), "1.3.0", "1.4.0", "lws"),
        (beta(component(type="decode", replicas=0)), "1.4.0", "1.5.0"),
        (beta(component(type="decode", replicas=0)), "1.4-ref", "1.5-ref"),
        (failing_over("InterPod"), "1.5.0", "1.6.0"),
        (beta(component(metadata={"annotations": {ORIGIN_ANNOTATION: "1.5.0"}})), "1.5.0", "1.6.0"),
        (beta(component(main=TRTLLM)), "1.6.0", "1.7.0"),
        (beta(component(main=GPU, multinode=TWO_NODES)), "1.6.0", "1.7.0", "lws"),
        (with_env("$(HOME)/cache"), "1.7.0", "1.8.0"),
        (with_env("/cache"), "1.8.0", "1.7.0"),
    ],
)
def test_near_misses_are_left_alone(arguments):
    assert gaps(*arguments) == []


def test_an_ordinary_dgd_consults_no_change():
    before, old, new = settled(beta(), "1.3.0"), operator("1.3.0"), operator("1.8.0")
    with old.release.noting() as asked:
        assert unmodelled(before, old, new) == []
    assert not asked
