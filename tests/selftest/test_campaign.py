"""The rules with one change switched off stand in for a real operator that behaves otherwise than they say."""

from dataclasses import replace
from itertools import islice

import pytest

from dgdaudit.catalog.releases import catalog
from dgdaudit.model.inputs import Installation, Provider, PullSecret
from dgdaudit.model.snapshot import Snapshot
from dgdaudit.rules.settings import operator_for
from dgdaudit.rules.wire import encode
from dgdaudit.selftest.campaign import Row, Tally, batches
from dgdaudit.selftest.conditions import Case, helm_values
from dgdaudit.selftest.records import read_record, write_record
from dgdaudit.selftest.shrinking import shrunk
from dgdaudit.selftest.summary import count_lines, difference_lines
from dgdaudit.selftest.trial import Outcome, Setup, Trial
from tests.commands import graph, worker
from tests.live.stand_ins import dgd

OLD, NEW = catalog().release("1.4-ref"), catalog().release("1.5-ref")
BOTH = (Provider.GROVE, Provider.LWS)
SETUP = Setup((OLD, NEW), Installation(Provider.GROVE))


def bench_of(*releases):
    def bench(setup, cases):
        assert len({case.dgd["metadata"]["namespace"] for case in cases}) == len(cases)
        real = replace(setup, releases=releases[: len(setup.releases)])
        return [Trial(setup, case, real.predict(case)) for case in cases]

    return bench


WAYWARD = bench_of(OLD, NEW.toggled("nats-off-by-default"))


def tally_of(trials):
    tally = Tally()
    for trial in trials:
        tally.add(trial)
    return tally


def campaign(bench, providers=BOTH):
    return tally_of(trial for batch in batches((OLD, NEW), providers, 0, 21, 11) for trial in bench(*batch))


def test_every_dgd_is_counted_once_under_each_release():
    tally = campaign(bench_of(OLD, NEW))
    assert {row: counts.total() for row, counts in tally.counts.items()} == {
        **{Row("1.4-ref", Provider.GROVE, None): 11, Row("1.5-ref", Provider.GROVE, "1.4-ref"): 11},
        **{Row("1.4-ref", Provider.LWS, None): 10, Row("1.5-ref", Provider.LWS, "1.4-ref"): 10},
    }
    assert not tally.kinds
    assert not tally.uncompared


def test_a_takeover_that_goes_otherwise_is_counted_against_the_new_release_alone():
    tally = campaign(WAYWARD, [Provider.GROVE])
    created, taken = tally.counts.values()
    assert not created[Outcome.DISAGREE]
    assert taken[Outcome.DISAGREE] == tally.kinds.total() > 5
    assert set(tally.kinds) == {"1.5-ref under grove: PodCliqueSet.spec.template.cliques.spec.podSpec.containers.env"}


@pytest.mark.parametrize("name", ["1.0.2", "1.5-ref"])
def test_sixteen_batches_try_every_combination_of_settings(name):
    release, seen = catalog().release(name), set()
    for values in islice(helm_values(5), 16):
        settings = operator_for(
            release, Setup((), Installation(Provider.GROVE, values)).installation_of(release)
        ).settings
        keys = ("infrastructure.natsAddress", "discovery.backend", "orchestrators.kaiScheduler.enabled")
        seen.add(tuple(map(settings.get, keys)))
    assert len(seen) == 3 * 2 * 2


def test_pull_secrets_vary_within_a_batch():
    ((_, cases),) = batches((OLD,), [Provider.LWS], 0, 30, 30)
    assert {len(case.pull_secrets) for case in cases} == {0, 1, 2, 4}


def test_what_an_engine_cannot_tell_is_no_agreement():
    silent = Trial(SETUP, Case(graph()), [Snapshot(each.name, unsupported="it crashed") for each in (OLD, NEW)])
    lost = Case(graph())
    lost.dgd["spec"]["experimental"] = {"kvTransferPolicy": {"clusterTopologyName": "racks", "domain": "rack"}}
    tally = tally_of([silent, Trial(SETUP, lost, SETUP.predict(Case(graph())))])
    assert len(tally.uncompared) == 2
    _, created, *rest = count_lines(tally)
    assert created.split() == ["1.4-ref", "grove", "create", "0", "0", "0", "1", "1", "0"]
    assert "1 no proof: it crashed" in rest


def test_a_refusal_agrees_only_with_a_refusal():
    refusal = [Snapshot(each.name, refused="not today") for each in (OLD, NEW)]
    assert Trial(SETUP, Case(graph(worker(replicas=-1))), refusal).outcomes == [Outcome.REFUSED] * 2
    surprise = Trial(SETUP, Case(graph()), refusal)
    assert surprise.kind == "1.4-ref under grove: predicted reconciled, really refused"
    assert "    real   refused: not today" in difference_lines(surprise)


@pytest.mark.parametrize(("name", "outcome"), [("1.1.1", Outcome.RECONCILED), ("1.2.0", Outcome.DISAGREE)])
def test_a_missing_pull_secret_is_a_race_only_where_the_operator_has_it(name, outcome):
    setup = Setup((catalog().release(name),), Installation(Provider.LWS))
    case = Case(dgd("a"), (PullSecret("s", ("images.invalid",)),))
    assert Trial(setup, case, setup.predict(Case(dgd("a")))).outcomes == [outcome]


def test_a_disagreement_shrinks_to_a_record_that_still_shows_it(tmp_path):
    (trial,) = campaign(WAYWARD, [Provider.GROVE]).smallest.values()
    small = shrunk(trial, WAYWARD, seconds=3600)
    assert len(encode(small.case.dgd["spec"])) < min(250, len(encode(trial.case.dgd["spec"])))
    replayed = read_record(write_record(tmp_path, small))
    assert replayed.kind == trial.kind
    assert replayed.case == small.case
    assert replayed.differences == small.differences


def test_shrinking_asks_nothing_more_once_its_time_is_up():
    (trial,) = campaign(WAYWARD, [Provider.GROVE]).smallest.values()
    asked = []

    def bench(setup, cases):
        asked.append(cases)
        return WAYWARD(setup, cases)

    assert shrunk(trial, bench, seconds=0).case == trial.case
    assert shrunk(trial, bench, seconds=3, clock=lambda: len(asked)).kind == trial.kind
    assert len(asked) == 3
