import copy

import pytest

from dgdaudit.catalog.releases import catalog
from dgdaudit.forecast.shrink import shrink, shrink_in_batches
from dgdaudit.rules.wire import encode
from dgdaudit.selftest.generate import generate

ENVELOPE = {"apiVersion": "v", "kind": "k", "metadata": {"name": "g", "namespace": "n"}}
both = pytest.mark.parametrize(
    "run", [shrink, lambda dgd, test: shrink_in_batches(dgd, lambda batch: [test(each) for each in batch])]
)


@both
def test_keeps_only_what_matters_and_the_identity(run):
    spec = {"a": [{"x": 1}, {"x": 2, "y": [0, "needle", 0]}, {"x": 3}], "b": {"c": "other"}}
    dgd = {**ENVELOPE, "metadata": {**ENVELOPE["metadata"], "labels": {}}, "spec": spec}
    untouched = copy.deepcopy(dgd)
    assert run(dgd, lambda each: b"needle" in encode(each)) == {**ENVELOPE, "spec": {"a": [{"y": ["needle"]}]}}
    assert dgd == untouched


@both
def test_parts_that_can_each_go_but_not_together(run):
    dgd = {**ENVELOPE, "spec": {"items": ["needle"] * 5}}
    assert run(dgd, lambda each: encode(each).count(b"needle") >= 2)["spec"] == {"items": ["needle"] * 2}


@both
def test_a_part_that_can_go_only_after_a_deeper_one(run):
    def interesting(dgd):
        return b"needle" in encode(dgd) and ("volume" in dgd["spec"] or b"mount" not in encode(dgd))

    dgd = {**ENVELOPE, "spec": {"volume": 1, "pod": {"mount": 1, "needle": 1}}}
    assert run(dgd, interesting)["spec"] == {"pod": {"needle": 1}}


def test_batches_are_few():
    dgd = max(generate(catalog().release("1.5.0"), "v1beta1", 1, 20), key=lambda each: len(encode(each)))
    batches = []

    def which(batch):
        batches.append(batch)
        return [b"Qwen" in encode(each) for each in batch]

    assert len(encode(shrink_in_batches(dgd, which))) < 500 < len(encode(dgd)) / 10
    assert len(batches) < 40
