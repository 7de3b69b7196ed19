"""The shortcut around a CRD's schema must give what the schema gives."""

import pytest

from dgdaudit.rules import engine
from dgdaudit.rules.workloads.server import kinds
from dgdaudit.rules.workloads.server.plain import is_plain_pod
from dgdaudit.selftest.generate import generate
from tests.workloads import pod_cases
from tests.workloads.graphs import operator
from tests.workloads.pod_cases import main, value_from


@pytest.mark.parametrize(("release", "provider"), [("1.0.2", "grove"), ("1.2.0", "lws"), ("1.8.0", "grove")])
def test_generated_graphs_are_stored_alike_with_and_without_it(release, provider, monkeypatch):
    installed = operator(release, provider)
    dgds = generate(installed.release, None, 7, 200, grove=provider == "grove")
    verdicts = []
    for name in ("is_plain_pod", "is_plain_set"):
        test = getattr(kinds, name)
        monkeypatch.setattr(kinds, name, lambda spec, test=test: verdicts.append(test(spec)) or verdicts[-1])
    quick = [engine.create(dgd, installed) for dgd in dgds]
    assert set(verdicts) == {True, False}
    for name in ("is_plain_pod", "is_plain_set"):
        monkeypatch.setattr(kinds, name, lambda _: False)
    assert [engine.create(dgd, installed) for dgd in dgds] == quick


@pytest.mark.parametrize(
    "pod",
    [
        main(ports=[{"containerPort": 1}]),
        main(ports=[{"containerPort": 1, "protocol": "TCP"}] * 2),
        main(env=[{"name": "A"}] * 2),
        main(envFrom=[{"secretRef": {}}]),
        main(livenessProbe={"grpc": {"port": 1, "service": None}}),
        value_from(secretKeyRef={"key": "k"}),
        pod_cases.volume(configMap={}),
        pod_cases.pod(imagePullSecrets=[{}]),
        pod_cases.pod(volumes=[{"name": "a"}] * 2),
        pod_cases.pod(schedulingGroup={}),
    ],
)
def test_a_default_a_duplicate_or_a_rare_field_needs_the_schema(pod):
    assert not is_plain_pod(pod)
