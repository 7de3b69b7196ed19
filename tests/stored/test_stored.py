"""Files as released versions wrote or read them. They are never regenerated: every later version must open them."""

import json
from importlib.resources import files
from pathlib import Path

import jsonschema

from tests.commands import dgdaudit

V1 = Path(__file__).parent / "v1"


def test_a_bundle_verifies():
    assert dgdaudit("verify", V1 / "bundle").code == 0


def test_a_report_fits_the_schema():
    schema = json.loads((files("dgdaudit.report") / "report.schema.json").read_text())
    report = json.loads((V1 / "bundle/report.json").read_text())
    assert list(jsonschema.Draft202012Validator(schema).iter_errors(report)) == []


def test_an_export_is_audited_and_a_config_waives_its_findings():
    run = dgdaudit("matrix", V1 / "export.json", "--config", V1 / "dgdaudit.yaml", "--format", "json")
    assert (run.code, run.verdicts) == (0, ["rolls"])
    assert "not-reproduced" not in run.rules
