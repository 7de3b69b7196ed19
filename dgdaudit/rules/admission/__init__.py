"""The write path of a DGD, in the API server's order: decode, mutate, check the schema, validate, store.

Objects that a DGD refers to (a Grove cluster topology, the InferencePool API) are taken to exist.
"""

from dgdaudit.model.objects import ALPHA, BETA, Json, without
from dgdaudit.rules.admission.cel import cel_problems
from dgdaudit.rules.admission.component_checks import component_problems
from dgdaudit.rules.admission.forms import Forms
from dgdaudit.rules.admission.graph_checks import graph_problems
from dgdaudit.rules.admission.mutation import mutated
from dgdaudit.rules.admission.request import Request
from dgdaudit.rules.admission.update_checks import update_problems
from dgdaudit.rules.operator import Operator
from dgdaudit.rules.outcomes import Refused
from dgdaudit.rules.reuse import reused
from dgdaudit.rules.schema import accept, defaulted, validate

__all__ = ["admit_create", "admit_update", "check_create", "check_update"]


def admit_create(dgd: Json, operator: Operator) -> Json:
    """The DGD as stored, in the release's storage version. Raises Refused or Unsupported."""
    return _stored(_admitted(dgd, None, operator))


def admit_update(old: Json, new: Json, operator: Operator, by_operator: bool = False) -> Json:
    """As `admit_create`. The request is made in `new`'s API version; `old` may be in either."""
    return _updated(old, new, old is new, by_operator, operator)


def check_create(dgd: Json, operator: Operator) -> None:
    """A dry run, which spares the conversion for storage."""
    _admitted(dgd, None, operator)


def check_update(old: Json, new: Json, operator: Operator, by_operator: bool = False) -> None:
    _admitted(new, old, operator, by_operator)


@reused
def _updated(old: Json, new: Json, unchanged: bool, by_operator: bool, operator: Operator) -> Json:
    return _stored(_admitted(new, new if unchanged else old, operator, by_operator))


def _admitted(dgd: Json, stored: Json | None, operator: Operator, by_operator: bool = False) -> Forms:
    release = operator.release
    if stored is None and "status" in dgd:
        dgd = without(dgd, "status")
    sent = Forms(accept(release, dgd), release)
    old = None if stored is None else sent if stored is dgd else Forms(stored, release)
    new = mutated(sent, operator, creating=old is None)

    if new is not old:
        previous = old.served_as(new.version) if old else None
        validate(release, new.body, previous)
        _refuse(list(cel_problems(new.body, previous, release)))

    # The webhook waves through whatever lets a deletion finish.
    if old is None or not new.body["metadata"].get("deletionTimestamp"):
        request = Request(new, operator, new.version, Request(old, operator, new.version) if old else None)
        _refuse([*graph_problems(request), *component_problems(request), *update_problems(request, by_operator)])
    return new


def _stored(dgd: Forms) -> Json:
    storage = BETA if dgd.release.has("stored-as-v1beta1") else ALPHA
    return defaulted(dgd.release, dgd.served_as(storage)).body


def _refuse(problems: list[str]) -> None:
    if problems:
        raise Refused("; ".join(problems))
