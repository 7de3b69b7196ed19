"""The released 1.4.0 and 1.5.0, which ran on their built-in configuration."""

import json

import pytest

from dgdaudit.catalog.releases import catalog
from dgdaudit.model.inputs import Installation, Provider
from dgdaudit.model.objects import BETA, DGD_KIND
from dgdaudit.model.snapshot import Snapshot
from dgdaudit.rules import engine
from dgdaudit.rules.settings import operator_for
from tests.shared import SHARED, needs_shared
from tests.workloads.graphs import by_reference, template

pytestmark = [needs_shared, pytest.mark.parametrize("case", ["custom-1.5", "official-1.5", "official-1.4"])]


def operator(release):
    return operator_for(catalog().release(release), Installation(Provider.GROVE, config={}))


def published(moment, case):
    state = json.loads((SHARED / "evidence" / f"api-{moment}.json").read_text())[case]
    clique_set = {"apiVersion": "grove.io/v1alpha1", "kind": "PodCliqueSet", **state["pcs"]}
    return {"apiVersion": BETA, "kind": DGD_KIND, **state["dgd"]}, clique_set


def test_creating_and_taking_over_give_the_published_cliques(case):
    (dgd, before), (_, after) = published("before", case), published("after", case)
    metadata = {key: dgd["metadata"][key] for key in ("name", "namespace")}
    old = engine.create(
        {"apiVersion": BETA, "kind": DGD_KIND, "metadata": metadata, "spec": dgd["spec"]}, operator("1.4.0")
    )
    new = engine.take_over(old, operator("1.5.0"))
    assert template(by_reference(old.objects)) == before["spec"]["template"]
    assert template(by_reference(new.objects)) == after["spec"]["template"]


def test_taking_over_the_real_set_gives_the_published_generation_and_sync_hash(case):
    (dgd, before), (_, after) = published("before", case), published("after", case)
    snapshot = engine.take_over(Snapshot("1.4.0", dgd, (before,)), operator("1.5.0"))
    ours = by_reference(snapshot.objects)[f"PodCliqueSet/{before['metadata']['name']}"]
    assert ours["spec"] == after["spec"]
    for key in ("generation", "annotations"):
        assert ours["metadata"][key] == after["metadata"][key]
