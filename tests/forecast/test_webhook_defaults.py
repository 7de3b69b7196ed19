"""Objects as a real cluster holds them, once the webhooks of Grove and LeaderWorkerSet have defaulted them."""

import json

import pytest

from dgdaudit.catalog.releases import catalog
from dgdaudit.manifests.export import Export, Graph, saved
from dgdaudit.model.inputs import Installation, Installed, Provider
from dgdaudit.model.objects import dig
from dgdaudit.rules.engine import create
from dgdaudit.rules.settings import operator_for
from dgdaudit.rules.workloads.spec_hash import spec_hash
from dgdaudit.rules.workloads.sync import APPLIED_GENERATION, APPLIED_HASH
from tests.commands import dgdaudit, graph, matrix, worker


def defaulted(written):
    obj = json.loads(json.dumps(written))
    # Grove turns 0 into 1, which the operator then keeps, and so hashes.
    for clique in dig(obj, "spec", "template", "cliques") or ():
        clique["spec"]["replicas"] = clique["spec"]["replicas"] or 1
    applied = {APPLIED_HASH: spec_hash(obj["spec"]), APPLIED_GENERATION: "1"}
    spec, metadata = obj["spec"], obj["metadata"]
    if obj["kind"] == "PodCliqueSet":
        spec["template"].setdefault("terminationDelay", "4h0m0s")
        for clique in spec["template"]["cliques"]:
            pod = clique["spec"]["podSpec"]
            pod |= {"restartPolicy": "Always", "terminationGracePeriodSeconds": 30} | pod
        metadata["finalizers"] = ["grove.io/podcliqueset.grove.io"]
    elif obj["kind"] == "LeaderWorkerSet":
        budget = {"maxUnavailable": 1, "maxSurge": 0, "partition": 0}
        spec["rolloutStrategy"] = {"type": "RollingUpdate", "rollingUpdateConfiguration": budget}
        spec["networkConfig"] = {"subdomainPolicy": "Shared"}
    else:
        return obj
    metadata |= {"uid": metadata["name"], "generation": 1, "annotations": metadata.get("annotations", {}) | applied}
    return obj


@pytest.mark.parametrize("provider", [Provider.GROVE, Provider.LWS])
@pytest.mark.parametrize("runtime", ["1.4.0", "2.3.0"])
@pytest.mark.parametrize("shape", [{"multinode": {"nodeCount": 2}}, {"replicas": 0}, {}], ids=str)
def test_defaults_change_no_verdict(provider, runtime, shape):
    installation = Installation(provider)
    dgd = graph(worker(image=f"r.example.com/x:{runtime}", **shape))
    dgd["spec"]["components"][0]["podTemplate"]["spec"]["containers"][0]["args"] = ["--tensor-parallel-size", "4"]
    stored = create(dgd, operator_for(catalog().release("1.4.0"), installation))
    export = Export(Installed("1.4.0", installation), (Graph(stored.dgd, tuple(map(defaulted, stored.objects))),))
    run = dgdaudit("matrix", "-", "--to", "1.5.0", "--format", "json", stdin=json.dumps(saved(export)).encode())
    from_manifest = matrix(dgd, "1.4.0", "1.5.0", "--provider", provider.value)
    assert (run.verdicts, run.rules) == (from_manifest.verdicts, from_manifest.rules)
    assert (run.verdicts == ["safe"]) == (runtime == "1.4.0")
