"""A fleet that is spread over processes gives what one process gives, and a long run says how far it has come."""

import io
import os
import sys

import pytest

from benchmarks.fleets import originals, varied, write_fleet
from dgdaudit.cli import progress
from dgdaudit.forecast import fleet
from dgdaudit.model.progress import tracked, watched
from dgdaudit.rules.components import components_of
from tests.commands import dgdaudit, graph

UPGRADE = ("--from", "1.4.0", "--to", "1.5.0", "--provider", "grove")
COMMANDS = {
    "matrix": (UPGRADE, "DGDs audited"),
    "fix": ((*UPGRADE, "--runtime-version", "1.4.0"), "DGDs tried with edits"),
    "plan": (UPGRADE, "DGDs rolled back"),
    "render": (("--release", "1.4.0", "--release", "1.5.0", "--provider", "grove"), "DGDs rendered"),
}


@pytest.fixture
def path(tmp_path):
    write_fleet(tmp_path / "fleet.yaml", originals(8, real=False))
    return tmp_path / "fleet.yaml"


@pytest.fixture
def impatient(monkeypatch):
    for name in ("_PATIENCE", "_LOG_INTERVAL", "_TERMINAL_INTERVAL"):
        monkeypatch.setattr(progress, name, 0)


@pytest.fixture
def forking(monkeypatch):
    if sys.platform != "linux":
        pytest.skip("only Linux forks")
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1})
    monkeypatch.setattr(fleet, "_WORTH_A_PROCESS", 2)


@pytest.mark.parametrize("command", COMMANDS)
def test_several_processes_give_what_one_gives(command, path, request):
    arguments = (command, path, *COMMANDS[command][0], *["--show-values"] * (command in ("matrix", "plan")))
    alone = dgdaudit(*arguments)
    request.getfixturevalue("forking")
    spread = dgdaudit(*arguments)
    assert (spread.code, spread.out) == (alone.code, alone.out)
    assert "team-" in alone.out


def test_work_is_done_in_other_processes_and_comes_back_in_order(forking):
    numbers, processes = zip(*fleet.spread(lambda it: (it, os.getpid()), range(100), "Numbers"), strict=True)
    assert list(numbers) == list(range(100))
    assert set(processes) - {os.getpid()}


@pytest.mark.parametrize("command", COMMANDS)
def test_a_long_run_shows_progress_on_stderr(command, path, impatient):
    options, label = COMMANDS[command]
    run = dgdaudit(command, path, *options)
    assert "Lines read: " in run.err
    assert f"{label}: 3 of 8\n" in run.err
    assert label not in run.out


def test_a_short_run_shows_none(path, monkeypatch):
    monkeypatch.setattr(progress, "_PATIENCE", 3600)
    assert dgdaudit("matrix", path, *UPGRADE).err == ""


def test_a_terminal_keeps_no_line_of_progress(impatient, monkeypatch):
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr(sys, "stderr", terminal)
    with watched(progress.Progress()):
        assert list(tracked("abc", 3, "Letters")) == ["a", "b", "c"]
    assert terminal.getvalue() == "Letters: 1 of 3\x1b[K\rLetters: 2 of 3\x1b[K\r\x1b[K"


def test_a_benchmark_repeats_no_component():
    first, second = (components_of(varied(graph(), number)) for number in range(2))
    assert first["Decode"] != second["Decode"]
