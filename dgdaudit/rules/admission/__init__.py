"""The write path of a DGD, in the API server's order: decode, mutate, check the schema, validate, store.

Objects that a DGD refers to (a Grove cluster topology, the InferencePool API) are taken to exist.
"""

from dgdaudit.model.objects import ALPHA, BETA, Json
from dgdaudit.rules.admission.cel import cel_problems
from dgdaudit.rules.admission.component_checks import component_problems
from dgdaudit.rules.admission.forms import Forms
from dgdaudit.rules.admission.graph_checks import graph_problems
from dgdaudit.rules.admission.mutation import mutated
from dgdaudit.rules.admission.request import Request
from dgdaudit.rules.admission.update_checks import update_problems
from dgdaudit.rules.operator import Operator
from dgdaudit.rules.outcomes import Refused
from dgdaudit.rules.schema import accept, defaulted, validate

__all__ = ["admit_create", "admit_update"]


def admit_create(dgd: Json, operator: Operator) -> Json:
    """The DGD as stored, in the release's storage version. Raises Refused or Unsupported."""
    return _write({key: value for key, value in dgd.items() if key != "status"}, None, operator, by_operator=False)


def admit_update(old: Json, new: Json, operator: Operator, by_operator: bool = False) -> Json:
    """As `admit_create`. The request is made in `new`'s API version; `old` may be in either."""
    return _write(new, Forms(old, operator.release), operator, by_operator)


def _write(dgd: Json, old: Forms | None, operator: Operator, by_operator: bool) -> Json:
    release = operator.release
    new = mutated(Forms(accept(release, dgd), release), operator, creating=old is None)

    previous = old.served_as(new.version) if old else None
    validate(release, new.body, previous)
    _refuse(list(cel_problems(new.body, previous, release)))

    # The webhook waves through whatever lets a deletion finish.
    if old is None or not new.body["metadata"].get("deletionTimestamp"):
        request = Request(new, operator, new.version, Request(old, operator, new.version) if old else None)
        _refuse([*graph_problems(request), *component_problems(request), *update_problems(request, by_operator)])

    storage = BETA if release.has("stored-as-v1beta1") else ALPHA
    return new.body if new.version == storage else defaulted(release, new.served_as(storage)).body


def _refuse(problems: list[str]) -> None:
    if problems:
        raise Refused("; ".join(problems))
