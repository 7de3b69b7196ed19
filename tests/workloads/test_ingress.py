import pytest

from tests.commands import graph, matrix


def with_ingress(name, **ingress):
    service = {
        "componentType": "frontend",
        "replicas": 1,
        "ingress": {"enabled": True, "host": "edge", "ingressControllerClassName": "nginx", **ingress},
        "extraPodSpec": {"mainContainer": {"image": "registry.example.com/frontend:1.3.0"}},
    }
    return {**graph(name=name), "apiVersion": "nvidia.com/v1alpha1", "spec": {"services": {"Frontend": service}}}


@pytest.mark.change("ingress-names-without-dots")
def test_a_dotted_name_fails_until_it_is_normalised():
    run = matrix(with_ingress("llama-3.1"), "1.1.1", "1.2.0", "--provider", "grove")
    assert "Only the new release can reconcile it" in run.out


@pytest.mark.parametrize("provider", ["grove", "deployment"])
def test_pods_that_were_written_before_a_failure_still_roll(provider):
    run = matrix(with_ingress("llama", host="not_a_host"), "1.3.0", "1.4.0", "--provider", provider)
    assert run.verdicts == ["rolls"]
    assert {"fails-already", "pod-template-changed"} <= run.rules
