"""Reusing work within one DGD's audit must change nothing but the time."""

import copy
from contextlib import nullcontext

import pytest

from dgdaudit.catalog.layouts import Layout, digest, layout_of
from dgdaudit.catalog.releases import catalog
from dgdaudit.forecast import forecaster
from dgdaudit.forecast.scenario import Scenario, Sides, stops
from dgdaudit.model.inputs import Installation, Manifest, Provider, PullSecret
from dgdaudit.rules.reuse import by_content, by_identity, reused, reusing
from dgdaudit.rules.settings import operator_for
from dgdaudit.selftest.generate import generate

CHANGE = "hash-runtime-version"
OLD, NEW = catalog().release("1.4.0"), catalog().release("1.5.0")


def counting(compute):
    calls = []

    @reused
    def run(value, actor):
        calls.append(value)
        return compute(actor)

    return run, calls


@pytest.mark.parametrize(("old", "new"), [("1.0.2", "1.2.0"), ("1.2.0", "1.4.0"), ("1.4.0", "1.8.0")])
@pytest.mark.parametrize("provider", [Provider.GROVE, Provider.LWS])
def test_results_are_the_same_without_reuse(old, new, provider, monkeypatch):
    releases = stops(catalog().release(old), catalog().release(new))
    secrets = (PullSecret("registry", ("nvcr.io",)),)
    sides = Sides(Installation(provider), Installation(provider, pull_secrets=secrets), True, True)
    manifests = [Manifest(dgd, "generated") for dgd in generate(releases[0], None, 5, 12)]
    as_read = copy.deepcopy(manifests)

    def results():
        return list(map(forecaster.Forecaster(Scenario(releases, sides, None, True)).result, manifests))

    with_reuse = results()
    monkeypatch.setattr(forecaster, "reusing", nullcontext)
    assert with_reuse == results()
    assert manifests == as_read
    assert any(finding.changes for it in with_reuse for upgrade in it.upgrades for finding in upgrade.findings)


def test_nothing_is_kept_outside_an_audit_or_for_the_next():
    run, calls = counting(lambda _: 1)
    for scope in (nullcontext, reusing, reusing):
        with scope():
            run("a", NEW), run("a", NEW)
    assert len(calls) == 2 + 1 + 1


def test_a_result_serves_only_releases_that_agree_on_what_it_consulted():
    run, calls = counting(lambda release: release.has(CHANGE))
    unrelated = NEW.toggled("stored-as-v1beta1")
    with reusing():
        assert [run("a", it) for it in (NEW, unrelated, NEW.toggled(CHANGE), OLD)] == [True, True, False, False]
    assert len(calls) == 2
    assert unrelated.asked == {CHANGE}


def test_a_result_that_read_a_layout_serves_no_other_release_even_through_a_reused_call():
    inner, _ = counting(layout_of)
    outer, _ = counting(lambda release: inner("a", release))
    with reusing():
        inner("a", OLD)
        assert [outer("a", it) for it in (OLD, NEW)] == [layout_of(OLD), layout_of(NEW)]


def test_operators_share_results_only_when_installed_alike():
    run, calls = counting(lambda operator: operator.settings["discovery.backend"])
    etcd = Installation(Provider.GROVE, {"dynamo-operator": {"discoveryBackend": "etcd"}})
    installations = (Installation(Provider.GROVE), Installation(Provider.GROVE), etcd)
    with reusing():
        assert [run("a", operator_for(NEW, it)) for it in installations] == ["kubernetes", "kubernetes", "etcd"]
    assert len(calls) == 2


def test_objects_given_by_identity_are_told_apart_though_each_is_dropped_at_once():
    run = reused(lambda objects, _: objects["only"]["number"])
    with reusing():
        assert [run(by_identity({"only": {"number": number}}), NEW) for number in range(50)] == list(range(50))


def test_values_that_python_takes_for_equal_are_told_apart():
    values = [[1], [True], [1.0], [2**70], [2**70 + 1]]
    with reusing():
        assert list(map(by_content(repr, "meaning"), values)) == list(map(repr, values))


@pytest.mark.parametrize("reference", ["core.Leaf,omitempty", "*core.Leaf", "[]core.Leaf", "map[string]*core.Leaf"])
def test_a_digest_covers_every_type_that_is_referred_to(reference):
    def digest_with(leaf, other):
        types = {"core.Root": {"a": reference}, "core.Leaf": {"b": leaf}, "core.Other": {"c": other}}
        return digest(Layout(types, {}, {}), "types", "core.Root")

    assert digest_with("string", "bool") == digest_with("string", "int32") != digest_with("int32", "bool")
