import json
import lzma

from dgdaudit.audit.compare import compare
from dgdaudit.model.snapshot import Snapshot
from dgdaudit.report.masking import ReportMasker
from tests.report.reports import report
from tests.shared import SHARED, needs_shared


def recorded(name):
    with lzma.open(SHARED / f"reference/recordings/{name}.json.xz") as stream:
        return {key: case for key, case in json.load(stream)["cases"].items() if "dgd" in case}


def judged(cases, shown):
    comparison = compare(*(Snapshot("", shown(case["dgd"]), tuple(map(shown, case["objects"]))) for case in cases))
    return [(finding.rule, finding.verdict, finding.path) for finding in comparison.findings], comparison.cost


@needs_shared
def test_masking_what_real_operators_stored_changes_no_finding():
    manifests = {case["id"]: case["dgd"] for case in json.loads((SHARED / "reference/cases.json").read_text())}
    before, after = recorded("lws--1.3-ref"), recorded("lws--1.3-ref--1.4-ref")
    keys = sorted(before.keys() & after.keys())
    assert len(keys) > 50
    for key in keys:
        masker, cases = ReportMasker(report()).masker_for([manifests[key]]), (before[key], after[key])
        assert judged(cases, masker.object) == judged(cases, lambda obj: obj), key
