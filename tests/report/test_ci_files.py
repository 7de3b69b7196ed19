"""Runs the commands of action.yml and .pre-commit-hooks.yaml as their runners would."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[2]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
AWKWARD = "-my $(touch ran) 'dgds'"


@pytest.fixture
def workspace(tmp_path):
    shutil.copytree(ROOT / "cases/published", tmp_path / AWKWARD)
    return tmp_path


def run_action(workspace, inputs):
    step = ACTION["runs"]["steps"][-1]
    given = {name: described.get("default", "") for name, described in ACTION["inputs"].items()} | inputs
    env = {name: given[re.fullmatch(r"\$\{\{ inputs\.(\S+) }}", value)[1]] for name, value in step["env"].items()}
    env |= {name: str(workspace / name) for name in ("RUNNER_TEMP", "GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY")}
    (workspace / "RUNNER_TEMP").mkdir()
    (workspace / "RUNNER_TEMP/dgdaudit").symlink_to(sys.prefix)
    command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
    return subprocess.run(command, cwd=workspace, env=os.environ | env, capture_output=True, text=True)


def test_no_expression_is_expanded_inside_a_script():
    assert [step for step in ACTION["runs"]["steps"] if "${{" in step.get("run", "")] == []


def test_the_action_uses_none_that_needs_node_20():
    """Runners warn of it in the log of whoever uses the action."""
    steps = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"]
    ((name, major),) = (step["uses"].split("@v") for step in steps if "uses" in step)
    assert (name, int(major) >= 6) == ("actions/setup-python", True)


def test_the_action_annotates_summarises_and_fails(workspace):
    done = run_action(workspace, {"paths": f"{AWKWARD}\r\n\n", "from": "1.4.0", "to": "1.5.0", "provider": "grove"})
    assert done.returncode == 1, done.stderr
    assert done.stdout.count(f"::error file={AWKWARD}/") == 2
    assert "1.4.0 to 1.5.0: rolls" in (workspace / "GITHUB_STEP_SUMMARY").read_text()
    outputs = dict(line.split("=", 1) for line in (workspace / "GITHUB_OUTPUT").read_text().splitlines())
    assert outputs["verdict"] == "rolls"
    assert {file.suffix for file in Path(outputs["reports"]).iterdir()} == {".json", ".md", ".html", ".xml"}
    assert not (workspace / "ran").exists()


def test_the_action_can_warn_only(workspace):
    done = run_action(workspace, {"paths": AWKWARD, "fail-on": "breaks", "arguments": "--from=1.4.0\n--to\n1.5.0"})
    assert (done.returncode, done.stdout.count("::warning file=")) == (0, 2)


def test_empty_paths_fail_the_action_whatever_else_is_allowed(workspace):
    assert run_action(workspace, {"paths": " \n", "fail-on": "never"}).returncode == 2


def test_the_hook_takes_its_releases_from_the_configuration(workspace):
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    (workspace / ".dgdaudit.yaml").write_text("from: 1.4.0\nto: 1.5.0\n")
    command = [sys.executable, "-m", *shlex.split(hook["entry"]), f"./{AWKWARD}"]
    done = subprocess.run(command, cwd=workspace, capture_output=True, text=True)
    assert (done.returncode, done.stdout.splitlines()[0]) == (1, "ROLLS  Dynamo operator 1.4.0 to 1.5.0")
