"""Attribution replays a render with one change flipped, and relies on inputs that are never changed."""

import copy
from contextlib import suppress

import pytest

from dgdaudit.model.inputs import Provider, PullSecret
from dgdaudit.rules.operator import Operator
from dgdaudit.rules.outcomes import ReconcileFailed, Unsupported
from dgdaudit.rules.pods import Placement, Role, render_pod
from tests.pods.rendering import component, container, engine, mount, pairs, release, scratch, service

MAIN = engine(
    args="-tp 8 --enable-elastic-ep --master-port 1",
    env=pairs(NIXL_TELEMETRY_ENABLE="y"),
    volumeMounts=[mount("a", "/a"), mount("a", "/dev/shm"), mount("cache", "/cache")],
    livenessProbe={"periodSeconds": 3},
)
POD = {"volumes": [scratch("a")], "initContainers": [container("fetch", "own.example/a")]}
SHAPES = [
    ("1.1.1", service(MAIN, pod=POD, frontendSidecar={"image": "f"}, gpuMemoryService={"enabled": True})),
    *(
        (version, component(MAIN, container("front"), pod=POD, origin=version, frontendSidecar="front", **fields))
        for version in ("1.2.0", "1.8.0")
        for fields in (
            {"compilationCache": {"pvcName": "cache", "mountPath": "/cache"}},
            {"experimental": {"gpuMemoryService": {}, "failover": {}}},
            {"experimental": {"gpuMemoryService": {"mode": "InterPod"}}},
        )
    ),
    ("1.8.0", component(type="epp")),
]


@pytest.mark.parametrize("backend", ["vllm", "sglang", "trtllm"])
@pytest.mark.parametrize("role", [Role.MAIN, Role.LEADER, Role.WORKER])
def test_any_consulted_change_can_be_flipped_alone_without_a_trace(backend, role):
    def pod(version, spec):
        place = Placement("chat", "prod", "Engine", backend, role, 1 if role is Role.MAIN else 2)
        with suppress(ReconcileFailed, Unsupported):
            return render_pod(spec, place, Operator(version, Provider.GROVE, {}, (PullSecret("s", ("own.example",)),)))

    for name, spec in SHAPES:
        version, written = release(name).toggled(), copy.deepcopy(spec)
        first = copy.deepcopy(pod(version, spec))
        for asked in version.asked:
            pod(version.toggled(asked), spec)
        assert (spec, pod(version, spec)) == (written, first)


def test_a_plain_worker_consults_only_the_changes_that_shape_it():
    version = release("1.8.0").toggled()
    render_pod(component(engine()), Placement("chat", "prod", "Engine", "vllm"), Operator(version, Provider.GROVE, {}))
    assert version.asked == {"forward-pass-metrics-port"}
