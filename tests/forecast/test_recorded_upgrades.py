"""Verdicts against what the real operators did on each recorded upgrade."""

import json
import lzma

import pytest

from dgdaudit.audit.results import Verdict
from dgdaudit.catalog.releases import catalog
from dgdaudit.forecast.forecaster import Forecaster
from dgdaudit.forecast.scenario import Scenario, Sides
from dgdaudit.model.inputs import Installation, Manifest, Provider
from tests.shared import SHARED, needs_shared

RECORDINGS = SHARED / "reference" / "recordings"
NAMES = sorted(path.name.removesuffix(".json.xz") for path in RECORDINGS.glob("*.xz"))
UPGRADES = [name for name in NAMES if name.rpartition("--")[0] in NAMES]
KINDS = ("PodCliqueSet", "LeaderWorkerSet", "Deployment", "Service", "InferencePool")


def recorded(name):
    return json.loads(lzma.decompress((RECORDINGS / f"{name}.json.xz").read_bytes()))["cases"]


def templates(state):
    found = {}
    for obj in state["objects"]:
        spec, name = obj["spec"], obj["metadata"]["name"]
        if obj["kind"] == "PodCliqueSet":
            for clique in spec["template"]["cliques"]:
                found[name, clique["name"]] = clique.get("labels"), clique.get("annotations"), clique["spec"]["podSpec"]
        elif obj["kind"] in ("Deployment", "LeaderWorkerSet"):
            found[name, obj["kind"]] = spec.get("template") or spec["leaderWorkerTemplate"]
    return found


def others(state):
    """All but the templates, as far as it is the same in every run."""
    specs = {(obj["kind"], obj["metadata"]["name"]): obj["spec"] for obj in state["objects"] if obj["kind"] in KINDS}
    return {key: sorted(json.dumps(spec, sort_keys=True)) for key, spec in specs.items()}


@needs_shared
@pytest.mark.parametrize("name", UPGRADES)
def test_no_false_safe_and_no_false_alarm(name):
    provider, *releases = name.split("--")
    before, after = recorded(name.rpartition("--")[0]), recorded(name)
    dgds = {case["id"]: case["dgd"] for case in json.loads((SHARED / "reference" / "cases.json").read_text())}
    installation = Installation(Provider(provider))
    forecaster = Forecaster(Scenario(tuple(map(catalog().release, releases)), Sides(installation, installation)))

    wrong, unknown, judged = [], 0, 0
    for case in after.keys() & before.keys():
        old, new = before[case], after[case]
        if "refused" in old or old.get("failed"):
            continue
        verdict = forecaster.result(Manifest(dgds[case], case)).upgrades[len(releases) - 2].verdict
        judged += 1
        unknown += verdict is Verdict.UNKNOWN
        alarm = verdict in (Verdict.ROLLS, Verdict.BREAKS)
        if new.get("failed") or templates(old) != templates(new):
            wrong += [(case, "false safe", verdict)] * (not alarm)
        elif others(old) == others(new):
            wrong += [(case, "false alarm", verdict)] * alarm

    assert wrong == []
    assert unknown <= 0.02 * judged > 0
