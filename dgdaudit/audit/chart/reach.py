"""Whether a change to a schema reaches one object."""

import re
from collections.abc import Iterator
from typing import Any

from dgdaudit.audit.chart.schemas import CEL, ITEM, LIST_TYPE, PRESERVE, VALUE, Edit, SchemaChange, Steps
from dgdaudit.audit.results import ABSENT
from dgdaudit.model.objects import Json, dig

# What can be tried on a value from the keyword alone.
TESTABLE = re.compile(r"type|enum|pattern|multipleOf|uniqueItems|(any|one|all)Of|not|(min|max).*")


def reaches(change: SchemaChange, dgd: Json) -> bool:
    found = list(_at(dgd, change.steps))
    omitted = len(found) < sum(isinstance(parent, dict) for parent in _at(dgd, change.steps[:-1]))
    if change.edit is Edit.DEFAULT or change.keyword == "required":
        return omitted
    if not change.keyword:  # A removed field. Its old default was stored in every object that left it out.
        return bool(found) or (omitted and change.old is not ABSENT)
    return any(_refused(change, value) for value in found)


def _at(value: Any, steps: Steps) -> Iterator[Any]:
    if value is None:
        return
    if not steps:
        yield value
    elif isinstance(value, list) and steps[0] == ITEM:
        for item in value:
            yield from _at(item, steps[1:])
    elif isinstance(value, dict):
        for child in value.values() if steps[0] == VALUE else [value.get(steps[0])]:
            yield from _at(child, steps[1:])


def _refused(change: SchemaChange, value: Any) -> bool:
    """True also where that cannot be told."""
    if change.keyword == PRESERVE:
        return isinstance(value, dict) and bool(value.keys() - set(change.new))
    if change.keyword == LIST_TYPE and isinstance(value, list):
        identities = [repr(item if change.new == "set" else [dig(item, key) for key in change.new]) for item in value]
        return len(set(identities)) < len(identities)
    if change.keyword == CEL:
        return not _holds(change.new["rule"], _defaulted(value, change.schema))
    if not TESTABLE.fullmatch(change.keyword):
        return True
    from jsonschema import Draft4Validator

    try:
        return not Draft4Validator({change.keyword: change.new}).is_valid(value)
    except re.error:  # Go's patterns have classes that Python's lack.
        return True


def _holds(rule: str, value: Any) -> bool:
    """On creating the object, and on an update that changes nothing."""
    import cel

    names = {"self": value, "oldSelf": value, "lowerAscii": str.lower}
    try:
        return cel.evaluate(rule.replace("oldSelf.hasValue()", "false"), names) is True
    except Exception:  # Kubernetes adds functions that plain CEL lacks, and the library's errors share no base class.
        return False


def _defaulted(value: Any, schema: Json) -> Any:
    """As a rule sees it: with defaults, and without nulls."""
    if isinstance(value, list):
        return [_defaulted(item, schema.get("items") or {}) for item in value]
    if not isinstance(value, dict):
        return value
    fields, others = schema.get("properties") or {}, schema.get("additionalProperties")
    defaults = {name: child["default"] for name, child in fields.items() if "default" in child}
    filled = defaults | {name: child for name, child in value.items() if child is not None}
    others = others if isinstance(others, dict) else {}
    return {name: _defaulted(child, fields.get(name, others)) for name, child in filled.items()}
