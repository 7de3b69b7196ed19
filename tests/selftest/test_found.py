"""Small DGDs on which a selftest once disagreed, each with the real operators' answer."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from dgdaudit.selftest.records import read_record
from dgdaudit.selftest.trial import AGREEING, Outcome, Trial

FOUND = sorted(path for path in (Path(__file__).parent / "found").glob("*.json") if ".answer" not in path.suffixes)
# A refusal or a failure is compared only on that fact.
RECONCILED = [path for path in FOUND if any(it.dgd and not it.failed for it in read_record(path).real)]


@pytest.mark.parametrize("manifest", FOUND, ids=lambda path: path.stem)
def test_the_rules_agree_with_the_real_operators(manifest):
    trial = read_record(manifest)
    assert not any(trial.differences)
    assert set(trial.outcomes) <= set(AGREEING)


@pytest.mark.parametrize("manifest", RECONCILED, ids=lambda path: path.stem)
def test_no_race_excuses_other_pods(manifest):
    trial = read_record(manifest)
    other = json.loads(json.dumps(trial.case.dgd).replace("runtime:", "other:").replace('"x1"', '"x2"', 1))
    assert replace(trial, case=replace(trial.case, dgd=other)).kind


def test_a_missing_model_service_is_excused_only_where_its_workers_were_replaced():
    trial = read_record(FOUND[0].with_name("model-service-goes-with-old-workers.json"))
    created = trial.real[0]
    kept = [obj for obj in created.objects if not obj["metadata"]["name"].startswith("dynamo-model-")]
    restart = replace(trial.setup, releases=trial.setup.releases[:1] * 2)
    assert Trial(restart, trial.case, [created, replace(created, objects=kept)]).kind == "1.4-ref under lws: Service"


def test_the_rules_do_not_guess_which_pods_an_overtaken_restart_reaches():
    trial = read_record(FOUND[0].parent / "unsupported" / "restart-meets-a-rollout.json")
    assert trial.outcomes == [Outcome.FAILED, Outcome.UNSUPPORTED]
    assert "unfinished restart" in trial.predicted[1].unsupported


def test_the_rules_do_not_take_a_stalled_restart_for_finished():
    trial = read_record(FOUND[0].parent / "unsupported" / "restart-in-sequence-stalls.json")
    restarted = {obj["kind"]: "restartAt" in json.dumps(obj.get("spec")) for obj in trial.real[0].objects}
    assert (restarted["LeaderWorkerSet"], restarted["Deployment"]) == (True, False)
    assert "restart in sequence" in trial.predicted[0].unsupported
