from dataclasses import replace

import pytest

from dgdaudit.catalog.releases import catalog
from dgdaudit.model.errors import UserError
from dgdaudit.model.inputs import Installation, Provider
from dgdaudit.rules.engine import create
from dgdaudit.rules.schema import accept, validate
from dgdaudit.rules.settings import operator_for
from dgdaudit.rules.wire import encode
from dgdaudit.selftest.generate import generate

NEWEST = catalog().release("1.5.0")


@pytest.mark.parametrize("name", ["1.0.2", "1.1.1", "1.2-ref", "1.3-ref", "1.4-ref", "1.5-ref", "1.8.0"])
@pytest.mark.parametrize("provider", [Provider.GROVE, Provider.LWS])
def test_all_fit_the_schema_and_most_render(name, provider):
    release = catalog().release(name)
    dgds = generate(release, None, seed=7, count=30, grove=provider is Provider.GROVE)
    for dgd in dgds:
        validate(release, accept(release, dgd))
    operator = operator_for(release, Installation(provider))
    snapshots = [create(dgd, operator) for dgd in dgds]
    assert sum(bool(each.objects) and not each.failed for each in snapshots) >= 18


def test_a_seed_fixes_each_dgd_whatever_the_count():
    assert generate(NEWEST, None, 1, 20)[:5] == generate(NEWEST, None, 1, 5)
    specs = {encode(dgd["spec"]) for seed in (1, 2) for dgd in generate(NEWEST, None, seed, 20)}
    assert len(specs) == 40


def test_the_api_version_is_the_one_asked_for():
    assert {dgd["apiVersion"] for dgd in generate(NEWEST, "v1alpha1", 1, 20)} == {"nvidia.com/v1alpha1"}
    with pytest.raises(UserError, match="does not serve"):
        generate(catalog().release("1.0.2"), "v1beta1", 1, 1)


def test_a_new_field_is_tried_without_new_code():
    edit = {"type": "v1beta1.DynamoComponentDeploymentSharedSpec", "field": "novelty", "go": "bool,omitempty"}
    assert b'"novelty":true' in encode(generate(replace(NEWEST, layout_edits=(edit,)), "v1beta1", 1, 50))
