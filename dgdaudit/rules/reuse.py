"""Does each piece of work once within the audit of one DGD. Nothing is kept from one DGD to the next.

An audit admits, converts and renders the same components many times over: under each release, for each attempted
write, and in each replay. Arguments are told apart by their JSON, which costs a fraction of any of that.
"""

from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from functools import wraps
from types import MappingProxyType
from typing import Any, TypeVar, cast

import orjson

from dgdaudit.catalog import layouts
from dgdaudit.model.release import Release
from dgdaudit.rules.operator import Operator

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")

BULKY = ("core.PodSpec", "core.PodSpec~2", "v1alpha1.ExtraPodSpec", "podSpec")
"""The types that make up most of a DGD, and that most writes and most releases leave alone."""

_known: dict[Hashable, Any] | None = None


@contextmanager
def reusing() -> Iterator[None]:
    """Outside this block, nothing is reused. An inner block carries on with the outer one's results."""
    global _known
    outer, _known = _known, {} if _known is None else _known
    try:
        yield
    finally:
        _known = outer


def by_content(compute: Callable[[Any], T], meaning: Hashable) -> Callable[[Any], T]:
    """For a function of one JSON value and nothing else. Functions with the same `meaning` share their results."""

    def run(value: Any) -> T:
        if (known := _known) is None or (text := _text(value)) is None:
            return compute(value)
        result: T | None = known.get((meaning, text))
        if result is None:
            result = known[meaning, text] = compute(value)
        return result

    return run


def reused(compute: F) -> F:
    """For a function of JSON values and, last, a release or an operator. Nobody may change what it returns.

    A result serves every release that agrees on the changes consulted for it, and counts as consulting them again.
    Once a layout has been looked up for it, it serves only its own release and the replays of that.
    """

    @wraps(compute)
    def run(*arguments: Any) -> Any:
        if (known := _known) is None or (text := _text(arguments[:-1])) is None:
            return compute(*arguments)
        release, installed = _apart(arguments[-1])
        candidates = known.setdefault((compute, installed, text), [])
        switches, asked = release.switches, release.asked
        for answers, only_for, result, _ in candidates:
            if only_for in (None, release.name) and answers.items() <= switches.items():
                asked.update(answers)
                layouts.look_ups += only_for is not None
                return result
        earlier, look_ups = asked.copy(), layouts.look_ups
        asked.clear()
        try:
            result = compute(*arguments)
            only_for = None if layouts.look_ups == look_ups else release.name
            candidates.append(({change: switches[change] for change in asked}, only_for, result, arguments))
        finally:
            asked |= earlier
        return result

    return cast(F, run)


def by_identity(objects: Mapping[str, T]) -> Mapping[str, T]:
    """An argument too large to be worth spelling out. A result holds on to its arguments, so no id is used twice."""
    return MappingProxyType(dict(objects))


def _apart(actor: Release | Operator) -> tuple[Release, Hashable]:
    """Its release, and how it is installed. Settings that do not tell their source are taken to be like no others."""
    if isinstance(actor, Release):
        return actor, None
    return actor.release, (actor.provider, actor.pull_secrets, getattr(actor.settings, "source", actor))


def _text(value: object) -> bytes | None:
    """None for what JSON cannot hold, such as an integer beyond 64 bits."""
    try:
        return orjson.dumps(value, default=_stand_in, option=orjson.OPT_SORT_KEYS)
    except orjson.JSONEncodeError:
        return None


def _stand_in(value: object) -> object:
    if isinstance(value, tuple):
        return list(value)
    if isinstance(value, MappingProxyType):
        return [(key, id(item)) for key, item in value.items()]
    raise TypeError
