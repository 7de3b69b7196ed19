import json

import pytest

from dgdaudit.live.ledger import Ledger
from dgdaudit.live.logs import LogFile
from dgdaudit.live.reconciles import Reconcile, controller_runtime_reconciles

KIND, KEY = "Widget", "shop/a"


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


def ledger_of(*timeline, passed_over=()):
    """Each entry is a time, with the facts of a reconcile or with nothing."""
    clock = Clock()
    ledger = Ledger(passed_over, clock)
    for clock.now, *facts in timeline:
        ledger.record(Reconcile(KIND, **{"key": KEY, **each}) for each in facts)
    return ledger


BEGAN, DONE, AGAIN = {"finished": False}, {}, {"again": True}
FAILED, CONFLICT = (
    {"error": "no"},
    {"error": 'Operation cannot be fulfilled on widgets "a": the object has been modified'},
)


@pytest.mark.parametrize(
    ("timeline", "outcome"),
    [
        pytest.param([(99,)], None, id="never reconciled"),
        pytest.param([(0, BEGAN), (99,)], None, id="never finished"),
        pytest.param([(0, {"key": "shop/b"}), (99,)], None, id="only another was"),
        pytest.param([(0, BEGAN, DONE)], "done", id="finished"),
        pytest.param([(0, DONE, FAILED)], None, id="a later failure takes the proof back"),
        pytest.param([(0, FAILED, FAILED, FAILED, FAILED)], None, id="quick failures may be a lagging cache"),
        pytest.param([(0, FAILED), (1, FAILED), (3, FAILED)], "no", id="keeps failing"),
        pytest.param([(0, FAILED), (1, FAILED), (3, FAILED, DONE)], "done", id="recovers"),
        pytest.param([(0, FAILED), (9,)], "no", id="fails and is not tried again"),
        pytest.param([(0, FAILED, BEGAN), (9,)], None, id="fails and is being tried again"),
        pytest.param([(0, FAILED | {"final": True})], "no", id="terminal"),
        pytest.param([(0, CONFLICT), (5, CONFLICT), (9, CONFLICT), (99,)], None, id="conflicts prove nothing"),
        pytest.param([(0, AGAIN)], None, id="has more to do"),
        pytest.param([(0, AGAIN), (1, AGAIN), (2, AGAIN)], "done", id="polls for ever"),
    ],
)
def test_proof(timeline, outcome):
    proof = ledger_of(*timeline).proof(KIND, KEY)
    assert (proof and (proof.error or "done")) == outcome


def test_only_the_named_error_is_passed_over():
    ledger = ledger_of(
        (0, {"error": "status: harmless"}, FAILED | {"key": "shop/b"}), passed_over=["harmless", "other"]
    )
    assert ledger.proof(KIND, KEY).error is None
    assert ledger.proof(KIND, "shop/b") is None
    assert ledger.passed_over == {"harmless"}


def test_drained_once_idle():
    assert not ledger_of((0, DONE), (0.5,)).is_drained(1)
    assert not ledger_of((0, BEGAN), (9,)).is_drained(1)
    assert ledger_of((0, BEGAN, DONE), (1,)).is_drained(1)


def test_a_controller_that_never_rests_is_drained_after_a_lap_since_the_mark():
    ledger = ledger_of((0, FAILED, FAILED, FAILED))
    assert ledger.is_drained(1)
    ledger.mark()
    assert not ledger.is_drained(1)


@pytest.mark.parametrize(
    ("entry", "facts"),
    [
        ({"msg": "Reconciling"}, BEGAN),
        ({"msg": "Reconcile successful"}, DONE),
        ({"msg": "Reconcile done, requeueing"}, AGAIN),
        ({"msg": "Reconcile done, requeueing after 500ms"}, AGAIN),
        ({"msg": "Reconcile done, requeueing after 1m0s"}, DONE),
        ({"msg": "Reconciler error", "error": "no"}, FAILED),
        ({"msg": "Reconciler error", "error": "terminal error: no"}, {"error": "terminal error: no", "final": True}),
        ({"msg": "Reconciling Grove resources"}, None),
        ({"msg": "Reconciliation done"}, None),
        ({"msg": "Reconcile successful", "namespace": ""}, None),
    ],
)
def test_controller_runtime_log(entry, facts):
    line = json.dumps({"controllerKind": KIND, "namespace": "shop", "name": "a", **entry}, separators=(",", ":"))
    found = list(controller_runtime_reconciles(['panic: "msg":"Reconciling"', line]))
    assert found == ([] if facts is None else [Reconcile(KIND, KEY, **facts)])


def test_a_line_is_read_only_once_it_is_whole(tmp_path):
    log = LogFile(tmp_path / "log")
    log.path.write_text("one\nsynced shop/a")
    assert log.new_lines() == ["one"]
    assert log.new_lines() == []
    log.path.write_text("one\nsynced shop/ab\n")
    assert log.new_lines() == ["synced shop/ab"]
