"""Where a takeover starts, which hops it makes, and when a doubt makes it unknown."""

from dataclasses import replace

import pytest

from dgdaudit.catalog.folders import CASES
from dgdaudit.catalog.releases import catalog
from dgdaudit.forecast.forecaster import Forecaster
from dgdaudit.forecast.scenario import Scenario, Sides, stops
from dgdaudit.model.inputs import Installation, Manifest, Provider
from tests.commands import dgdaudit, graph, matrix, worker

GROVE = ("--provider", "grove")


def alpha(image="r.example.com/x:1.1.0"):
    service = {"componentType": "worker", "replicas": 1, "extraPodSpec": {"mainContainer": {"image": image}}}
    return {**graph(), "apiVersion": "nvidia.com/v1alpha1", "spec": {"services": {"Worker": service}}}


@pytest.mark.parametrize(
    ("old", "new", "between"),
    [
        ("1.1.1", "1.4.2", ["1.2.0", "1.3.0"]),
        ("1.4.0", "1.5.1", []),
        ("1.5.0", "1.2.0", []),
        ("1.2-ref", "1.5.0", []),
    ],
)
def test_stops(old, new, between):
    assert [it.name for it in stops(catalog().release(old), catalog().release(new))] == [old, *between, new]


def test_a_release_against_itself_is_never_a_roll():
    for release in catalog().releases:
        assert set(matrix(alpha(f"r.example.com/x:{release[:3]}.0"), release, release).verdicts) == {"safe"}, release


def test_what_the_old_release_refuses_dates_from_an_earlier_one():
    run = matrix(graph(worker(image="r.example.com/x:latest")), "1.4.0", "1.5.0", *GROVE)
    assert (run.verdicts, run.rules) == (["warns"], {"recreate-refused"})
    assert "date from 1.3.1" in run.out


def test_what_no_release_admits_is_unknown_until_one_does():
    run = matrix(graph(worker(image="r.example.com/x:1.2.0")), "1.1.1", "1.3.0", *GROVE)
    assert (run.verdicts, run.rules) == (["unknown", "safe"], {"not-admitted"})


def test_the_origin_enters_the_stored_hash():
    def old_hash(*options):
        run = matrix(graph(worker(image="r.example.com/x:1.5.0")), "1.4.0", "1.5.0", *GROVE, *options)
        return next(finding["old"] for finding in run.findings if finding["rule"] == "worker-hash-changed")

    assert old_hash() == old_hash("--origin", "1.4.0") != old_hash("--origin", "1.2.0")


def test_gaining_a_v2_hash_is_no_change():
    assert (
        "*"
        not in dgdaudit("matrix", "-", "--from", "1.1.1", "--to", "1.2.0", stdin=str(alpha()).encode()).out.split(
            "Hashes are"
        )[0]
    )


def test_the_chart_refuses_to_skip_a_minor_from_1_7():
    assert "step-refused" in matrix(graph(), "1.5.0", "1.7.0", "--direct").rules
    assert "step-refused" not in matrix(graph(), "1.5.0", "1.7.0").rules


@pytest.mark.parametrize(("old", "ending"), [("1.6.0", "--to 1.7.0"), ("1.5.0", "--to 1.7.0 --direct")])
def test_the_command_that_settles_a_jump_jumps_too(old, ending):
    findings = matrix(graph(), old, "1.7.0", "--direct", *GROVE).findings
    assert next(it["remedy"] for it in findings if it["rule"] == "release-unverified").endswith(ending)


@pytest.mark.parametrize("format_", ["table", "markdown", "html"])
def test_a_jump_that_avoids_the_rolls_of_the_hops_is_shown(format_):
    upgrade = "--from=1.1.1", "--to=1.3.0", *GROVE, f"--format={format_}"
    run = dgdaudit("matrix", CASES / "model-volume-dropped/dgd.yaml", *upgrade)
    assert (run.code, "1.1.1 to 1.3.0 directly, under grove: safe" in run.out) == (1, True)


def test_an_exported_dgd_keeps_its_provider_and_tells_of_its_rollout():
    render = ("render", "-", "--release", "1.5.0", "--provider", "lws")
    stored = dgdaudit(*render, stdin=str(graph()).encode()).json["prod/llama"]["dgd"]
    assert [(it["provider"], it["verdict"]) for it in matrix(stored, "1.5.0", "1.6.0").upgrades] == [("lws", "safe")]
    rolling = {**stored, "status": {"rollingUpdate": {"phase": "InProgress"}}}
    assert "mid-rollout" in matrix(rolling, "1.5.0", "1.6.0").rules


def with_init_container(image):
    component = worker()
    component["podTemplate"]["spec"]["initContainers"] = [{"name": "fetch", "image": image}]
    return graph(component)


@pytest.mark.parametrize(
    ("image", "options", "verdict"),
    [
        ("other.example.com/fetch", [], "unknown"),
        ("registry.example.com/fetch", [], "safe"),
        ("other.example.com/fetch", ["--pull-secret", "none"], "safe"),
        ("other.example.com/fetch", ["--pull-secret", "s=other.example.com"], "rolls"),
    ],
)
def test_pull_secrets_matter_only_where_one_would(image, options, verdict):
    assert matrix(with_init_container(image), "1.5.0", "1.6.0", *GROVE, *options).verdicts == [verdict]


@pytest.mark.parametrize("has_it", [True, False])
def test_an_unconfirmed_change_makes_only_the_dgds_that_it_touches_unknown(has_it):
    change = "worker-liveness-threshold"
    old = catalog().release("1.5.0").toggled(change)
    new = replace(old.toggled(*[change] * has_it), name="1.5.1", unconfirmed=frozenset({change}))
    forecaster = Forecaster(Scenario((old, new), Sides(Installation(Provider.GROVE), Installation(Provider.GROVE))))
    verdicts = [
        forecaster.result(Manifest(graph(worker(image=f"r.example.com/x:{tag}")), "f")).verdict
        for tag in ("1.5.0", "1.4.0")
    ]
    assert verdicts == ["unknown", "safe"]
