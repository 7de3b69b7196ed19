from dataclasses import replace

import pytest

from dgdaudit.catalog import crds
from dgdaudit.catalog.derive import as_text
from dgdaudit.catalog.layouts import LAYOUTS, layout_of, load_table, shipped_tables
from dgdaudit.catalog.releases import catalog
from dgdaudit.model.objects import DGD_KIND
from dgdaudit.rules.outcomes import Refused
from dgdaudit.rules.schema import accept, validate
from dgdaudit.rules.wire import encode, normalize

SHARED_SPEC = "v1beta1.DynamoComponentDeploymentSharedSpec"
BUILDERS = (crds.dynamo_crds, crds.grove_crds, crds.lws_crds, crds.inference_crds, crds.kai_crds)


@pytest.mark.parametrize("name", shipped_tables())
def test_a_shipped_table_is_as_derive_writes_it(name):
    text = (LAYOUTS / f"{name}.json").read_text()
    base = text.split('"')[3] if text.startswith('{\n"base"') else None
    assert as_text(load_table(name), base) == text


def test_only_a_release_with_its_own_table_counts_as_derived():
    derived = [release.name for release in catalog().published() if layout_of(release).derived]
    assert derived == ["1.0.0", "1.0.1", "1.0.2", "1.1.0", "1.1.1"]


def test_versions_and_fields_follow_the_release():
    old, new = layout_of(catalog().release("1.1.1")), layout_of(catalog().release("1.5.0"))
    assert (old.served(DGD_KIND), old.storage(DGD_KIND)) == (["v1alpha1"], "v1alpha1")
    assert (new.served(DGD_KIND), new.storage(DGD_KIND)) == (["v1alpha1", "v1beta1"], "v1beta1")
    assert new.has_field("v1beta1.DynamoComponentDeploymentSpec", "minAvailable")
    assert not old.has_field(SHARED_SPEC, "minAvailable")


def test_edits_reach_the_encoding_and_the_schemas_of_that_release_alone():
    nearest = catalog().release("1.5.0")
    edits = (
        {"type": "v1beta1.Role", "field": "name", "go": "string", "required": True},
        {"type": "v1beta1.Role", "field": "size", "go": "*int32,omitempty", "schema": {"default": 1}},
        {"type": [SHARED_SPEC], "field": "roles", "go": "[]{api}.Role,omitempty", "after": "name"},
        {"type": SHARED_SPEC, "field": "replicas", "schema": {"minimum": None}},
        {"type": SHARED_SPEC, "field": "modelRef", "remove": True},
    )
    release = replace(nearest, layout_edits=edits)
    dcd = {"apiVersion": "nvidia.com/v1beta1", "kind": "DynamoComponentDeployment", "metadata": {"name": "d"}}
    stored = accept(release, dcd | {"spec": {"replicas": -1, "roles": [{"name": "r"}]}})
    validate(release, stored)
    assert encode(normalize(release, SHARED_SPEC, stored["spec"] | {"modelRef": {}})) == (
        b'{"name":"","roles":[{"name":"r","size":1}],"replicas":-1}'
    )
    with pytest.raises(Refused, match=r"roles\[0\].name: Required"):
        validate(release, dcd | {"spec": {"roles": [{}]}})
    assert not layout_of(nearest).has_field(SHARED_SPEC, "roles")


def _spec_schema(built, kind):
    crd = next(each for each in built if each["spec"]["names"]["kind"] == kind)
    return crd["spec"]["versions"][-1]["schema"]["openAPIV3Schema"]["properties"]["spec"]


@pytest.mark.parametrize("name", ["1.0.0", "1.3.0", "1.5-ref", "1.8.0"])
def test_crds_are_whole(name):
    built = [crd for build in BUILDERS for crd in build(catalog().release(name))]
    kinds = {crd["spec"]["names"]["kind"] for crd in built}
    assert kinds >= {
        DGD_KIND,
        "DynamoModel",
        "PodClique",
        "PodCliqueScalingGroup",
        "PodGroup",
        "InferencePool",
        "Queue",
    }
    assert b"$ref" not in encode(built)
    assert all(sum(version["storage"] for version in crd["spec"]["versions"]) == 1 for crd in built)
    assert _spec_schema(built, "PodCliqueSet")["properties"]["replicas"]["default"] == 0
    assert "enum" not in _spec_schema(built, "LeaderWorkerSet")["properties"]["rolloutStrategy"]["properties"]["type"]


@pytest.mark.parametrize(("name", "prunes"), [("1.5-ref", True), ("1.7.0", False)])
def test_crds_hide_no_field_from_an_operator_that_is_newer_than_its_table(name, prunes):
    release = catalog().release(name)
    built = [*crds.dynamo_crds(release), *crds.grove_crds(release)]
    for kind in (DGD_KIND, "PodCliqueSet"):
        assert ("x-kubernetes-preserve-unknown-fields" not in _spec_schema(built, kind)) == prunes
