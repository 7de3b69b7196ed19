import pytest

from dgdaudit.audit.catalogue import ALL_RULES
from dgdaudit.catalog.cases import cases
from dgdaudit.catalog.folders import CASES
from dgdaudit.catalog.releases import catalog
from tests.commands import dgdaudit


def shows(case, run):
    return any(
        finding["rule"] == case.rule and case.change in (None, *(change["name"] for change in finding["changes"]))
        for finding in (*run.findings, *run.json["findings"])
    )


@pytest.mark.parametrize("near_miss", [False, True], ids=["dgd", "near-miss"])
@pytest.mark.parametrize("case", cases(), ids=lambda case: case.name)
def test_the_incident_shows_in_its_dgd_and_not_in_the_near_miss(case, near_miss):
    run = dgdaudit("matrix", *case.arguments(near_miss=near_miss), "--format", "json")
    assert run.json["verdict"] == (case.near_miss_verdict if near_miss else case.verdict)
    assert shows(case, run) is not near_miss


def test_the_index_lists_every_folder_and_names_only_what_exists():
    assert {case.name for case in cases()} == {path.name for path in CASES.iterdir() if path.is_dir()} - {"published"}
    assert {case.rule for case in cases()} <= ALL_RULES.keys()
    assert {case.change for case in cases()} <= {None, *catalog().changes}
