"""Restarts and GPUs that no pod template shows."""

import pytest

from tests.commands import graph, matrix, worker

IMAGE = "r.example.com/x:1.3.0"
NATS = ("--set", "global.nats.install=true")


def costs(run):
    return [(upgrade["cost"]["pods"], upgrade["cost"]["gpus"]) for upgrade in run.upgrades]


@pytest.mark.change("grove-built-with-kubernetes-1-35")
@pytest.mark.parametrize(("old", "new"), [("1.3.1", "1.4.0"), ("1.4.0", "1.3.1")])
def test_the_paired_grove_replaces_pods_whose_templates_stay(old, new):
    run = matrix(
        graph(worker(image=IMAGE)), old, new, "--provider", "grove", *NATS, "--set", "global.grove.install=true"
    )
    assert (run.verdicts, costs(run)) == (["rolls"], [(3, 6)])
    assert [it["rule"] for it in run.findings if it["verdict"] == "rolls"] == ["grove-replaces-pods"]


def test_a_separately_installed_grove_warns_and_costs_nothing_yet():
    run = matrix(graph(worker(image=IMAGE)), "1.3.1", "1.4.0", "--provider", "grove", *NATS)
    assert (run.verdicts, run.rules, costs(run)) == (["warns"], {"grove-upgrade-needed"}, [(0, 0)])


@pytest.mark.parametrize(
    ("old", "new", "provider"),
    [("1.3.1", "1.4.0", "lws"), ("1.2.1", "1.3.0", "grove"), ("1.3-ref", "1.4-ref", "grove")],
)
def test_grove_replaces_nothing_where_it_is_absent_or_hashes_alike(old, new, provider):
    found = matrix(graph(worker(image=IMAGE)), old, new, "--provider", provider).rules
    assert not found & {"grove-replaces-pods", "grove-upgrade-needed"}


@pytest.mark.parametrize(
    ("mode", "provider", "pods"), [("IntraPod", "grove", 3), ("IntraPod", "lws", 3), ("InterPod", "grove", 6)]
)
def test_gpus_that_the_memory_service_claims_are_counted_once(mode, provider, pods):
    dgd = graph(worker(image="r.example.com/x:2.3.0", experimental={"gpuMemoryService": {"mode": mode}}))
    dgd["spec"]["backendFramework"] = "vllm"
    assert costs(matrix(dgd, "1.4.0", "1.5.0", "--provider", provider)) == [(pods, 6)]
