import io
import json
import re
import subprocess
import sys
from dataclasses import replace
from importlib.resources import files
from xml.etree import ElementTree

import jsonschema
import pytest

from dgdaudit.audit.results import Column, Finding, HashCell, Verdict
from dgdaudit.model.inputs import Skipped
from dgdaudit.report.formats import Format, Options, render, terminal_options
from tests.report.reports import dgd, everything, fleet, health_check, report, result, upgrade

SCHEMA = json.loads(files("dgdaudit.report").joinpath("report.schema.json").read_text())
HOSTILE = "x\x1b[2J\r\n::error::y ##[error] [bold]</td><b>&\x00\u202e%0A,"
UNKNOWN = Finding("unchecked", Verdict.UNKNOWN, "Cannot tell.")


def as_json(source):
    return json.loads(render(source, Format.JSON))


def closed(schema):
    """The schema lets readers meet later fields. What is written today must be all described."""
    if not isinstance(schema, dict):
        return schema
    inner = {key: closed(value) for key, value in schema.items()}
    return inner | {"additionalProperties": False} if "required" in schema else inner


@pytest.mark.parametrize("source", [everything(), fleet(3), report()])
def test_json_follows_its_schema(source):
    jsonschema.validate(as_json(source), closed(SCHEMA))


def test_json_has_the_fixed_interface_and_tells_null_from_absent():
    document = as_json(everything())
    (entry,) = document["results"]
    assert (entry["namespace"], entry["name"]) == ("plain", "plain")
    assert entry["hashes"] == {"1.4.0": None, "1.5.0": "e332eabb"}
    (hop,) = entry["upgrades"]
    assert [hop[key] for key in ("from", "to", "provider", "verdict")] == ["1.4.0", "1.5.0", "grove", "breaks"]
    assert hop["findings"][0]["old"] is None
    assert "old" not in document["findings"][0]
    assert hop["findings"][1]["changes"][0]["link"] == "https://github.com/ai-dynamo/dynamo/pull/11083"


def test_a_pod_counts_once_over_hops_and_providers_are_not_added_up():
    hops = [
        upgrade(health_check(), old="1.3.0", new="1.4.0", restarts=[("Frontend", 1, 0), ("Decode", 2, 8)]),
        upgrade(health_check(), restarts=[("Decode", 2, 8), ("Prefill", 1, 4)]),
        upgrade(health_check("lws"), provider="lws"),
    ]
    source = report(result(dgd(), *hops))
    summary = as_json(source)["summary"]
    assert summary["restarts"] == {"dgds": 1, "components": 3, "pods": 4, "gpus": 12}
    assert summary["restartsByProvider"]["lws"]["gpus"] == 8
    table = render(source, Format.TABLE)
    assert "Restarts under grove: 12 GPUs, 4 pods, 3 components in 1 DGD." in table
    assert "Restarts under lws: 8 GPUs" in table


def test_what_was_not_checked_is_never_headed_safe():
    assert as_json(report(result(dgd())))["verdict"] == "safe"
    assert as_json(report(result(dgd()), skipped=(Skipped("request", "no result yet"),)))["verdict"] == "unknown"


@pytest.mark.parametrize("format", Format)
def test_every_format_tells_all_of_a_handoff(format):
    text = render(everything(), format)
    parts = ["notice", "refused", "general", "waiver", "unreadable", "skipped", "assumed", "outage", "missing", "note"]
    assert [part for part in parts if f"{part}: plain" not in text] == []
    assert [part for part in ("Simulated", "c" * 64, "replica-set-2", "pull/11083") if part not in text] == []


@pytest.mark.parametrize("format", Format)
def test_no_control_character_reaches_a_reader(format):
    assert not re.search("[\x00-\x09\x0b-\x1f]", render(everything(HOSTILE), format))


@pytest.mark.parametrize("format", Format)
def test_a_file_name_that_is_not_utf8_can_be_written(format):
    name = b"caf\xe9.yaml".decode(errors="surrogateescape")
    source = report(result(dgd(), upgrade(health_check()), file=name), result(dgd()), arguments=("matrix", name))
    assert b"udce9.yaml" in render(source, format).encode()


def test_the_table_starts_with_notices_and_then_the_cost():
    lines = render(replace(fleet(3), notices=("No PATH.",)), Format.TABLE).splitlines()
    assert lines[:3] == ["! No PATH.", "", "ROLLS  Dynamo operator 1.4.0 to 1.5.0"]
    assert lines[4].strip() == "Restarts: 16 GPUs, 4 pods, 2 components in 2 DGDs."


def test_the_table_marks_changes_without_colour_and_shows_a_shared_finding_once():
    table = render(fleet(3), Format.TABLE)
    assert re.search(r"team-1/model-1 +0000001a +0000001b\* +rolls +8\n", table)
    assert re.search(r"prod/steady +7be83b1f +7be83b1f +safe\n", table)
    assert 'Decode.runtimeVersion: (absent) -> "1.5.0"' in table
    assert table.count("DYN_HEALTH_CHECK_ENABLED") == 1
    assert "under" not in table


def test_the_table_says_which_provider_a_finding_needs():
    table = render(report(result(dgd(), upgrade(health_check()), upgrade(provider="lws"))), Format.TABLE)
    assert "(1.4.0 to 1.5.0, 1 DGD, only under grove)" in table


def test_a_long_value_is_cut_around_the_difference():
    old, new = ([f"{'before ' * 200}{middle}{' after' * 200}"] for middle in ("--old", "--new --more"))
    table = render(report(result(dgd(), upgrade(health_check(old=old, new=new)))), Format.TABLE)
    assert "before --old after" in table
    assert "before --new --more after" in table
    assert table.count("before") < 12


def test_dgds_of_one_name_are_told_apart_by_file():
    table = render(
        report(result(dgd(), file="x/a.yaml"), *(result(dgd(), file="x/b.yaml", line=n) for n in (1, 9))), Format.TABLE
    )
    assert "prod/llama (a.yaml)" in table
    assert "prod/llama (x/b.yaml:9)" in table


def test_long_names_and_many_releases_fit_80_columns_with_every_hash_whole():
    hashes = {f"1.{minor}.0": HashCell(f"abcdef0{minor}", "v1" if minor < 2 else "v2") for minor in range(9)}
    columns = tuple(Column(name, "close") for name in hashes)
    table = render(report(result(dgd("n" * 63), hashes=hashes), releases=columns), Format.TABLE)
    assert max(map(len, table.splitlines())) <= 80
    assert all(cell.value in table for cell in hashes.values())
    assert "n" * 63 in table


def test_a_large_fleet_has_every_row_and_ends_with_its_verdict():
    table = render(fleet(1000), Format.TABLE)
    assert len(re.findall(r"^\S+ +\w{8} +\w{8}", table, re.MULTILINE)) == 1000
    assert table.count("\n") < 1070
    assert "and 996 more" in table
    assert table.endswith("Restarts: 7,992 GPUs, 1,998 pods, 999 components in 999 DGDs.\n")


def test_colour_changes_nothing_but_colour():
    coloured = render(everything(), Format.TABLE, Options(color=True))
    assert "\x1b[" in coloured
    assert re.sub(r"\x1b\[[\d;]+m", "", coloured) == render(everything(), Format.TABLE)


def test_colour_needs_a_terminal_and_no_objection(monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    for name in ("NO_COLOR", "FORCE_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "132")
    assert terminal_options(Terminal()) == Options(132, color=True)
    assert terminal_options(io.StringIO()) == Options(80, color=False)
    monkeypatch.setenv("NO_COLOR", "1")
    assert not terminal_options(Terminal()).color


def test_a_table_in_a_ci_log_gives_the_runner_no_command():
    table = render(everything(HOSTILE), Format.TABLE)
    assert not re.search(r"^\s*::|##\[", table, re.MULTILINE)
    assert "[bold]" in table


def test_the_table_imports_nothing_heavy():
    script = "import sys, dgdaudit.report.table, dgdaudit.report.masking; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "dgdaudit.report.table" in loaded
    assert not {"dgdaudit.report.html", "xml.etree", "rich.table", "rich.console"} & set(loaded)


@pytest.mark.parametrize(
    ("findings", "failing", "junit", "github"),
    [
        ([], Options().failing, None, None),
        ([health_check()], Options().failing, "failure", "error"),
        ([health_check()], {Verdict.BREAKS}, None, "warning"),
        ([health_check(waived="Planned.")], Options().failing, None, "notice"),
        ([UNKNOWN], Options().failing, "error", "error"),
        ([UNKNOWN], {Verdict.ROLLS}, "skipped", "warning"),
        ([health_check(), UNKNOWN], {Verdict.BREAKS, Verdict.UNKNOWN}, "error", "error"),
    ],
)
def test_ci_formats_fail_when_the_run_does(findings, failing, junit, github):
    source, options = report(result(dgd(), upgrade(*findings), line=12)), Options(failing=frozenset(failing))
    suite = ElementTree.fromstring(render(source, Format.JUNIT, options))[0]
    assert [child.tag for child in suite.find("testcase") if child.tag != "system-out"] == ([junit] if junit else [])
    assert (suite.get("tests"), suite.get("failures")) == ("1", "1" if junit == "failure" else "0")
    annotations = re.findall(r"^::(\w+) file=fleet.yaml,line=12,", render(source, Format.GITHUB, options), re.MULTILINE)
    assert annotations == ([github] if github else [])


def test_junit_stays_xml():
    root = ElementTree.fromstring(render(everything(HOSTILE), Format.JUNIT))
    assert "</td><b>&" in root.find("testsuite/testcase/failure").text


def test_each_line_for_github_is_one_whole_command():
    lines = render(everything(HOSTILE), Format.GITHUB).splitlines()
    assert len(lines) == 5
    assert all(re.fullmatch(r"::(error|warning|notice) (\w+=[^:,]+,?)+::.+", line) for line in lines)
    assert "%250A%2C.yaml,line=1" in lines[3]
