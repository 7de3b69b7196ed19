import json
import subprocess
import sys

import pytest
import yaml

from dgdaudit.catalog.folders import CASES
from tests.commands import dgdaudit, graph, matrix, worker
from tests.shared import SHARED, needs_shared

PRIVATE = graph(worker(image="registry.example.com/runtime:2.3.0"))
UPGRADE = ("--from", "1.4.0", "--to", "1.5.0")


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def causes(run):
    return {change if isinstance(change, str) else change["name"] for it in run.findings for change in it["changes"]}


def test_the_published_hashes():
    run = dgdaudit("matrix", CASES / "published", "--from", "v1.2.0", "--to", "1.5", "--format", "json")
    assert [list(result["hashes"].values()) for result in run.json["results"]] == [
        [*["309e9927"] * 3, "142dbdff"],
        ["7be83b1f"] * 4,
        [*["53549949"] * 3, "e332eabb"],
    ]
    assert list(run.json["results"][0]["hashes"]) == ["1.2.0", "1.3.0", "1.4.0", "1.5.0"]


@needs_shared
def test_the_published_cases_restate_the_evidence():
    for path in (CASES / "published").iterdir():
        assert yaml.safe_load(path.read_text()) == yaml.safe_load((SHARED / "evidence" / path.name).read_text())


def test_a_roll_has_its_cost_and_its_causes():
    run = matrix(PRIVATE, "1.4.0", "1.5.0", "--provider", "grove")
    (upgrade,) = run.upgrades
    assert (run.code, upgrade["verdict"], upgrade["cost"]["pods"], upgrade["cost"]["gpus"]) == (1, "rolls", 3, 6)
    assert causes(run) == {
        "hash-runtime-version",
        "grove-worker-hash-suffix",
        "worker-canary-health-check",
        "worker-liveness-threshold",
    }


@pytest.mark.parametrize(
    ("dgd", "old", "new", "options", "code"),
    [
        (graph(), "1.4.0", "1.5.0", [], 0),
        (PRIVATE, "1.4.0", "1.5.0", ["--fail-on", "breaks"], 0),
        (PRIVATE, "1.4.0", "1.5.0", ["--fail-on", "never"], 0),
        (graph(worker(image="r.example.com/x:1.0.0")), "1.4.0", "1.5.0", [], 0),
        (graph(worker(image="r.example.com/x:1.0.0")), "1.4.0", "1.5.0", ["--fail-on", "warns"], 1),
        (graph(), "1.6.0", "1.7.0", [], 3),
        (graph(), "1.6.0", "1.7.0", ["--fail-on", "unknown"], 1),
        (graph(), "1.6.0", "1.7.0", ["--allow-unknown"], 0),
        (graph(), "1.6.0", "1.7.0", ["--fail-on", "never"], 0),
        ([graph(), {"kind": "DynamoGraphDeploymentRequest"}], "1.4.0", "1.5.0", [], 3),
        ([graph(), graph(name=None)], "1.4.0", "1.5.0", ["--fail-on", "never"], 2),
        ({"kind": "Service"}, "1.4.0", "1.5.0", [], 2),
        (graph(), "1.4.0", "9.9", [], 2),
        (graph(), "", "1.5.0", [], 2),
    ],
)
def test_exit_codes(dgd, old, new, options, code):
    assert matrix(dgd, old, new, *options).code == code


def test_without_a_path_nothing_passes():
    run = dgdaudit("matrix", "--from", "1.4.0", "--to", "1.4.1")
    assert run.code == 3
    assert "No PATH" in run.out.splitlines()[0]
    assert dgdaudit("matrix", "", *UPGRADE).code == 2


def test_every_unreadable_file_is_named_and_the_rest_is_audited(tmp_path):
    for name, text in {"a.yaml": "a: [", "b.yaml": "x: {{ .Values.x }}", "c.json": json.dumps(graph())}.items():
        (tmp_path / name).write_text(text)
    run = dgdaudit("matrix", ".", *UPGRADE, "--format", "json")
    assert (run.code, run.verdicts) == (2, ["safe", "safe"])
    assert [line.split(":")[1] for line in run.err.splitlines()] == [" a.yaml", " b.yaml"]


@pytest.mark.parametrize(
    ("options", "providers"),
    [
        ([], ["grove", "lws"]),
        (["--provider", "deployment"], ["deployment"]),
        (["--set", "global.grove.install=true"], ["grove"]),
    ],
)
def test_providers(options, providers):
    assert [upgrade["provider"] for upgrade in matrix(graph(), "1.4.0", "1.5.0", *options).upgrades] == providers


@pytest.mark.parametrize(
    ("options", "verdicts"),
    [
        (["--to-values=on.yaml"], {"grove": "safe", "lws": "rolls"}),
        (["--to-values=on.yaml", "--provider=lws"], {"lws": "rolls"}),
        (["--to-values=off.yaml"], {"grove": "breaks", "lws": "safe"}),
        (["--from-values=on.yaml"], {"grove": "breaks"}),
        (["--from-values=off.yaml"], {"lws": "safe"}),
        (["--values=on.yaml"], {"grove": "safe"}),
    ],
)
def test_an_upgrade_that_switches_grove_is_audited_as_a_switch(tmp_path, options, verdicts):
    (tmp_path / "on.yaml").write_text("global: {grove: {enabled: true}}")
    (tmp_path / "off.yaml").write_text("global: {grove: {enabled: false}}")
    assert {it["provider"]: it["verdict"] for it in matrix(graph(), "1.4.0", "1.4.1", *options).upgrades} == verdicts


def test_values_apply_to_their_own_side(tmp_path):
    (tmp_path / "nats.yaml").write_text("global: {nats: {install: true}}")
    assert set(matrix(graph(), "1.3.0", "1.4.0").verdicts) == {"rolls"}
    assert matrix(graph(), "1.3.0", "1.4.0", "--provider", "lws", "--to-values", "nats.yaml").verdicts == ["safe"]
    assert set(matrix(graph(), "1.4.0", "1.4.0", "--from-values", "nats.yaml").verdicts) == {"rolls"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("natsAddr: x", "belongs under `dynamo-operator`"),
        ("dynamo-platform: {global: {nats: {install: true}}}", "umbrella"),
        ("platform: {dynamo-operator: {natsAddr: x}}", "under `platform`"),
        ("apiVersion: v1\nkind: ConfigMap", "Kubernetes object"),
        ("global: [1]", "`global` must be a mapping"),
        ("global:\n  nats:\n    install:\xa0true", "non-breaking space"),
    ],
)
def test_values_that_helm_would_pass_over_are_refused(tmp_path, text, cause):
    (tmp_path / "values.yaml").write_text(text)
    run = matrix(graph(), "1.4.0", "1.5.0", "--values", "values.yaml")
    assert (run.code, cause in run.err) == (2, True)


@pytest.mark.change("service-mounts-lost-in-conversion")
def test_a_lost_model_volume_has_its_cause():
    dgd = yaml.safe_load((CASES / "model-volume-dropped/dgd.yaml").read_text())
    assert "service-mounts-lost-in-conversion" in causes(matrix(dgd, "1.1.1", "1.2.0"))


def test_several_outputs_from_one_run(tmp_path):
    run = matrix(PRIVATE, "1.4.0", "1.5.0", "--format", "html", "--format", "junit", "-o", "out/r.md", "-o", "r.xml")
    assert set(run.verdicts) == {"rolls"}
    assert {str(path.relative_to(tmp_path)) for path in tmp_path.rglob("*.*")} == {
        "out/r.md",
        "r.xml",
        "reports/dgdaudit.html",
    }
    assert matrix(PRIVATE, "1.4.0", "1.5.0", "-o", "dgd.yaml").code == 2


def test_a_report_never_overwrites_its_input(tmp_path):
    (path := tmp_path / "d.json").write_text(text := json.dumps(graph()))
    assert (dgdaudit("matrix", ".", *UPGRADE, "-o", path).code, path.read_text()) == (2, text)


@pytest.mark.parametrize("value", ["dynamo-operator.natsAddr={hunter2,b}", "a=hunter2,b", "a=hunter2,a.b=c", "hunter2"])
def test_errors_do_not_repeat_helm_values(value):
    run = matrix(graph(), "1.4.0", "1.5.0", "--set", value)
    assert (run.code, "hunter2" in run.err) == (2, False)


def test_credentials_in_a_pull_secret_option_reach_no_report():
    run = matrix(graph(), "1.4.0", "1.5.0", "--pull-secret", "s=me:hunter2@r.example.com")
    assert (run.code, "hunter2" in run.out + run.err) == (2, False)


def test_a_dgd_that_the_rules_fail_on_is_unknown_and_spares_the_others(monkeypatch):
    from dgdaudit.forecast import forecaster

    start_of = forecaster.start_of
    monkeypatch.setattr(forecaster, "start_of", lambda it, route: {"prod/llama": start_of}[it.key](it, route))
    run = matrix([graph(), graph(name="odd")], "1.4.0", "1.5.0", "--provider", "grove")
    assert (run.code, run.verdicts, "KeyError in" in run.out) == (3, ["safe", "unknown"], True)


def test_github_writes_the_job_summary(tmp_path, monkeypatch):
    (summary := tmp_path / "summary").write_text("earlier\n")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(summary))
    (tmp_path / "d.json").write_text(json.dumps(PRIVATE))
    assert "::error file=d.json,line=1" in dgdaudit("matrix", "d.json", *UPGRADE, "--format", "github").out
    assert summary.read_text().startswith("earlier\n#")


def test_minimize_leaves_nothing_of_the_owner_and_still_shows_the_finding():
    component = worker("AcmeDecode", "acme.example.com/secret-model:2.3.0")
    component["podTemplate"]["spec"]["containers"][0]["args"] = ["--token acme-hunter2 --other"]
    witnesses = matrix(graph(component, name="acme"), "1.4.0", "1.5.0", "--minimize", "--show-values").json["witnesses"]
    assert len(witnesses) >= 4
    for witness in witnesses:
        assert not any(word in json.dumps(witness["dgd"]).lower() for word in ("acme", "secret", "hunter", "prod"))
        assert witness["rule"] in matrix(witness["dgd"], "1.4.0", "1.5.0", "--provider", witness["provider"]).rules


def test_a_smallest_dgd_that_shows_several_findings_is_printed_once():
    options = "--provider=grove", "--minimize", "--format=markdown"
    text = dgdaudit("matrix", "-", *UPGRADE, *options, stdin=json.dumps(PRIVATE).encode()).out
    smallest = text.partition("### Smallest")[2].partition("### About")[0]
    assert (smallest.count("```yaml"), smallest.count("\n- `")) == (1, 4)


def test_a_fleet_spread_over_processes_keeps_its_order():
    fleet = [graph(worker(image=f"r.example.com/x:1.{4 + n % 2}.0"), name=f"g{n}") for n in range(120)]
    command = [sys.executable, "-m", "dgdaudit", "matrix", "-", *UPGRADE, "--provider", "grove", "--format", "json"]
    results = json.loads(subprocess.run(command, input=json.dumps(fleet), capture_output=True, text=True).stdout)[
        "results"
    ]
    assert [(it["name"], it["verdict"]) for it in results] == [(f"g{n}", ("safe", "rolls")[n % 2]) for n in range(120)]


def test_matrix_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "dgdaudit", "matrix"]
    imported = {
        line.split("|")[-1].strip()
        for line in subprocess.run(command, capture_output=True, text=True).stderr.splitlines()
    }
    assert "dgdaudit.rules.engine" in imported
    assert not imported & {"dgdaudit.live", "deepdiff", "git", "kubernetes", "tree_sitter", "requests"}


def test_render_refuses_twins_and_reports_refusals_as_results():
    options = ("render", "-", "--release", "1.4.0", "--release", "1.5.0", "--provider", "grove", "--format", "json")
    assert dgdaudit(*options, stdin=json.dumps([graph(), graph()]).encode()).code == 2
    run = dgdaudit(*options, stdin=json.dumps([graph(), graph(worker(image="x:latest"), name="bad")]).encode())
    assert (run.code, {key: list(state) for key, state in run.json.items()}) == (
        0,
        {"prod/llama": ["dgd", "objects"], "prod/bad": ["refused"]},
    )
