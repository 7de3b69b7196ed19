"""What goes wrong around a command must neither pass for a verdict nor cost the user a file."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.commands import dgdaudit, graph, worker

UPGRADE = ("--from=1.4.0", "--to=1.5.0", "--provider=grove")


@pytest.fixture(autouse=True)
def manifests(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("safe.json").write_text(json.dumps(graph()))
    Path("rolls.json").write_text(json.dumps(graph(worker(image="r.example.com/runtime:2.3.0"))))


def printing_to(stdout, *arguments, stderr=subprocess.PIPE):
    command = [sys.executable, "-m", "dgdaudit", *arguments, *UPGRADE]
    return subprocess.run(command, stdout=stdout, stderr=stderr, text=True)


@pytest.fixture
def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


@pytest.mark.parametrize(("verdict", "code"), [("safe", 0), ("rolls", 1)])
def test_a_closed_pipe_keeps_the_exit_code_and_the_files(closed_pipe, verdict, code):
    run = printing_to(closed_pipe, "matrix", f"{verdict}.json", "--output=report.json")
    assert (run.returncode, run.stderr) == (code, "Wrote report.json\n")
    assert json.loads(Path("report.json").read_text())["verdict"] == verdict


def test_stderr_may_go_into_the_same_closed_pipe(closed_pipe):
    run = printing_to(closed_pipe, "matrix", "safe.json", "-o", "a.md", "-o", "b.md", stderr=subprocess.STDOUT)
    assert (run.returncode, Path("b.md").exists()) == (0, True)


def test_a_closed_pipe_does_not_stop_a_fix(closed_pipe):
    run = printing_to(closed_pipe, "fix", "rolls.json", "--runtime-version=1.4.0", "--write")
    assert (run.returncode, "runtimeVersionOverride" in Path("rolls.json").read_text()) == (0, True)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_no_finding():
    with Path("/dev/full").open("wb") as full:
        run = printing_to(full, "matrix", "safe.json")
    assert (run.returncode, run.stderr.count("\n"), "cannot be written" in run.stderr) == (2, 1, True)


def test_a_job_summary_that_cannot_be_written_is_named(monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "gone/summary")
    run = dgdaudit("matrix", "safe.json", *UPGRADE, "--format=github")
    assert (run.code, run.err) == (2, "dgdaudit: gone/summary: No such file or directory\n")


@pytest.mark.parametrize("options", [[], ["--show-values"]])
def test_a_crash_is_no_finding_and_quotes_no_value(monkeypatch, options):
    monkeypatch.setattr("dgdaudit.cli.matrix.read_inputs", lambda *_: int("HUNTER2".lower()))
    run = dgdaudit("matrix", "safe.json", *UPGRADE, *options)
    assert (run.code, "ValueError" in run.err, "hunter2" in run.err) == (2, True, bool(options))


@pytest.mark.parametrize(
    "arguments",
    [
        ["matrix", "safe.json", *UPGRADE, "--set", ""],
        ["matrix", "safe.json", *UPGRADE, "--values="],
        ["matrix", "safe.json", *UPGRADE, "--namespace", ""],
        ["render", "safe.json", "--release=1.5", "--provider=grove", "-n", ""],
        ["cases", "--export", ""],
    ],
)
def test_an_unset_variable_is_refused(arguments):
    run = dgdaudit(*arguments)
    assert (run.code, "is a variable unset?" in run.err) == (2, True)


@pytest.mark.parametrize("command", ["matrix", "plan"])
@pytest.mark.parametrize("option", ["--values", "--to-values", "--config"])
def test_a_report_never_overwrites_values_or_settings(command, option):
    (file := Path("mine.json")).write_text("{}")
    run = dgdaudit(command, "safe.json", *UPGRADE, option, file, "--output", file.absolute())
    assert (run.code, file.read_text()) == (2, "{}")


def test_a_runbook_is_never_written_as_yaml():
    assert (dgdaudit("plan", "safe.json", *UPGRADE, "-o", "other.yaml").code, Path("other.yaml").exists()) == (2, False)


def test_two_reports_never_share_a_file():
    run = dgdaudit("matrix", "safe.json", *UPGRADE, "--format=json", "--format=html", "-o", "r", "-o", "./r")
    assert (run.code, Path("r").exists()) == (2, False)


def test_an_export_is_never_written_as_yaml(monkeypatch):
    monkeypatch.setenv("KUBECONFIG", "none")
    assert "could overwrite a manifest" in dgdaudit("export", "-o", "dgd.yaml").err
