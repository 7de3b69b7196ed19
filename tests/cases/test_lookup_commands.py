import shlex

import pytest

from dgdaudit.audit.catalogue import ALL_RULES
from dgdaudit.catalog.cases import cases
from dgdaudit.catalog.releases import catalog
from tests.commands import dgdaudit


def test_cases_lists_each_with_its_verdict():
    run = dgdaudit("cases")
    assert run.code == 0
    assert all(f"{case.name}: {case.verdict} ({case.rule}" in run.out for case in cases())


def test_the_commands_printed_for_an_export_run_as_printed(tmp_path):
    folder = tmp_path / "my cases"
    run = dgdaudit("cases", "grove-installed", "--export", folder)
    assert [path.name for path in folder.iterdir()] == ["grove-installed"]
    commands = [shlex.split(line.partition("dgdaudit ")[2]) for line in run.out.splitlines() if "dgdaudit m" in line]
    assert str(folder / "grove-installed" / "with-grove.yaml") in commands[0]
    assert [dgdaudit(*command, "--format", "json").verdicts for command in commands] == [["rolls"], ["safe"]]


def test_an_export_replaces_nothing(tmp_path):
    mine = tmp_path / "nats-off" / "dgd.yaml"
    mine.parent.mkdir()
    mine.write_text("mine")
    run = dgdaudit("cases", "--export", tmp_path)
    assert (run.code, mine.read_text(), list(tmp_path.iterdir())) == (2, "mine", [mine.parent])
    assert "exists already" in run.err


def test_an_export_into_a_file_is_bad_usage(tmp_path):
    (tmp_path / "file").touch()
    run = dgdaudit("cases", "--export", tmp_path / "file")
    assert run.code == 2
    assert "cannot be written" in run.err


def test_an_unknown_case_gets_the_known_ones():
    run = dgdaudit("cases", "nats")
    assert run.code == 2
    assert "nats-off" in run.err


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("nats-off-by-default", ["1.4.0", "/pull/11951", "global.nats.install=true", "nats-off (see"]),
        ("selector-mismatch", ["(breaks)", "InferencePool", "inference-pool-selector (see"]),
        ("object-added", ["(note)"]),
    ],
)
def test_explain(name, expected):
    run = dgdaudit("explain", name)
    assert run.code == 0
    assert [text for text in expected if text not in run.out] == []


def test_explain_lists_every_name_once():
    listed = [line.split()[0] for line in dgdaudit("explain").out.splitlines() if line.startswith(" ")]
    assert sorted(listed) == sorted({*ALL_RULES, *catalog().changes})


def test_explain_suggests_a_close_name():
    run = dgdaudit("explain", "nats-of-by-default")
    assert run.code == 2
    assert "Did you mean nats-off-by-default" in run.err
