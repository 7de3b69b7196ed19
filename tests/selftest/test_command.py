import json

import pytest

from dgdaudit.cli.selftest_run import Selftest
from dgdaudit.live.dynamo_rules import SimulatedOperator
from dgdaudit.live.isolation import why_no_manager_can_run
from dgdaudit.rules.settings import operator_for
from dgdaudit.selftest.conditions import Case
from dgdaudit.selftest.records import read_record
from tests.commands import dgdaudit
from tests.live.stand_ins import manager_binary, manager_chart

needs_namespaces = pytest.mark.skipif(bool(why_no_manager_can_run()), reason="needs a private mount namespace")


def selftest(folder, *options):
    return dgdaudit("selftest", "--count=3", "--provider=lws", "--shrink=0", "--output", folder / "found", *options)


def stand_in(folder, before=""):
    binary, chart = manager_binary(folder / "manager", before), manager_chart(folder / "source", "1.1.1")
    return "--to=1.1.1", "--to-manager", binary, "--to-source", chart


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "name the release"),
        (["--from=9.9.9"], "9.9.9"),
        (["--from=1.4.0", "--operator=rules"], "cannot stand in"),
        (["--from=1.4.0", "--to-image=registry.invalid/operator:1"], "Give --to"),
        (["--from=1.4.0", "--to="], "empty"),
        (["--from=1.4-ref"], "not a released version"),
        (["--from=1.4.0", "--count=0"], "--count"),
    ],
)
def test_bad_usage_is_named(options, message):
    run = dgdaudit("selftest", "--offline", *options)
    assert run.code == 2
    assert message in run.err or (why_no_manager_can_run() or "\0") in run.err


@pytest.mark.live
@needs_namespaces
def test_a_manager_that_disagrees_fails_the_run_and_leaves_its_answer(tmp_path):
    run = selftest(tmp_path, *stand_in(tmp_path))
    assert run.code == 1
    assert run.out.splitlines()[1].split()[:4] == ["1.1.1", "lws", "create", "0"]
    manifest = next(path for path in (tmp_path / "found").iterdir() if "kind" in json.loads(path.read_text()))
    assert f"Wrote {manifest}" in run.out
    trial = read_record(manifest)
    assert f"disagree, {trial.kind}" in run.out
    assert [obj["kind"] for obj in trial.real[0].objects] == ["Deployment"]


@pytest.mark.live
@needs_namespaces
def test_a_manager_that_never_starts_proves_nothing(tmp_path):
    run = selftest(tmp_path, *stand_in(tmp_path, before="echo out of order; exit 7"))
    assert run.code == 3
    assert "3 no proof" in run.out
    assert "out of order" in run.out
    assert "nothing could be compared for 1.1.1 under lws" in run.err


@pytest.mark.live
def test_operators_that_follow_the_rules_pass(tmp_path, monkeypatch):
    def simulated(_, setup):
        old, new = (operator_for(release, setup.installation_of(release)) for release in setup.releases)
        first = SimulatedOperator(old, None)
        return [first, SimulatedOperator(new, first)]

    monkeypatch.setattr(Selftest, "_operators", simulated)
    monkeypatch.setattr("dgdaudit.selftest.campaign.with_pull_secrets", Case)
    run = selftest(tmp_path, "--from=1.4.0", "--to=1.5.0")
    assert run.code == 0
    assert run.out.splitlines()[2].split()[:5] == ["1.5.0", "lws", "from", "1.4.0", "3"]
    assert not (tmp_path / "found").exists()
