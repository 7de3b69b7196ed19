"""OpenAPI validation, from checkers that are compiled as they are needed and cost little on a valid value."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from dgdaudit.catalog.layouts import Layout, digest
from dgdaudit.model.objects import Json
from dgdaudit.rules.reuse import BULKY, by_content
from dgdaudit.rules.wire import encode


class Problem(NamedTuple):
    message: str
    path: tuple[str | int, ...] = ()
    """To the value that was judged. A missing field is its parent's problem."""
    missing: str | None = None
    duplicate: bool = False
    choice: bool = False

    def __str__(self) -> str:
        steps = (*self.path, self.missing) if self.missing else self.path
        path = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps)
        return f"{path.removeprefix('.')}: {self.message}"


_Check = Callable[[Any], Sequence[Problem]]
_NAMES = {str: "string", bool: "boolean", int: "integer", float: "number", list: "array", dict: "object"}
_TYPES = {name: (kind,) for kind, name in _NAMES.items()} | {"number": (int, float), "integer,string": (int, str)}
_SIZES = {"Length": "characters", "Items": "items", "Properties": "entries"}


def problems(layout: Layout, root: str, value: Json) -> Sequence[Problem]:
    return _properties(layout, root)(value)


def _checker(layout: Layout, schema: Json) -> _Check:
    wanted = "object" if "$ref" in schema else "integer,string" if "anyOf" in schema else schema.get("type")
    if not wanted:
        return lambda _: ()
    kinds, checks = _TYPES[wanted], [*_contents(layout, schema), *_constraints(schema)]
    only = checks[0] if len(checks) == 1 else None

    def run(value: Any) -> Sequence[Problem]:
        if type(value) not in kinds and not (int in kinds and type(value) is float and value.is_integer()):
            return [Problem(f'Invalid value: "{_NAMES.get(type(value), "null")}": must be of type {wanted}')]
        if only:
            return only(value)
        found: list[Problem] = []
        for check in checks:
            found += check(value)
        return found

    return run


def _plain(schema: Json) -> type | None:
    """The type that is all that a schema asks for, so that most values need no call."""
    kinds = _TYPES.get(schema.get("type", ""))
    return kinds[0] if kinds and schema.keys() <= {"type", "default", "format"} else None


def _within(step: str | int, found: Sequence[Problem]) -> list[Problem]:
    return [problem._replace(path=(step, *problem.path)) for problem in found]


@cache
def _properties(layout: Layout, name: str) -> _Check:
    properties, required = layout.schemas[name]["properties"], layout.schemas[name].get("required", ())
    checkers: dict[str, tuple[type | None, _Check]] = {}

    def run(value: Json) -> list[Problem]:
        found = []
        for key in required:
            if key not in value:
                found.append(Problem("Required value", missing=key))
        for key, item in value.items():
            try:
                plain, check = checkers[key]
            except KeyError:
                if key not in properties:
                    continue
                plain, check = checkers[key] = _plain(properties[key]), _checker(layout, properties[key])
            if type(item) is not plain and (inner := check(item)):
                found += _within(key, inner)
        return found

    if name not in BULKY:
        return run
    is_valid = by_content(lambda value: not run(value), (problems, digest(layout, "schemas", name)))
    return lambda value: () if is_valid(value) else run(value)


def _contents(layout: Layout, schema: Json) -> Iterator[_Check]:
    if "$ref" in schema:
        yield _properties(layout, schema["$ref"])
    if element := schema.get("items") or schema.get("additionalProperties"):
        plain, check = _plain(element), _checker(layout, element)
        entries: Callable[[Any], Any] = enumerate if "items" in schema else dict.items

        def run(value: Any) -> list[Problem]:
            found = []
            for step, item in entries(value):
                if type(item) is not plain and (inner := check(item)):
                    found += _within(step, inner)
            return found

        yield run
    if schema.get("x-kubernetes-list-type") in ("set", "map"):
        keys = schema.get("x-kubernetes-list-map-keys")
        yield lambda items: _duplicates(items, keys) if len(items) > 1 else ()


def identity(item: Any, keys: list[str] | None) -> Any:
    return [item.get(key) for key in keys] if keys and isinstance(item, dict) else item


def _duplicates(items: list[Any], keys: list[str] | None) -> list[Problem]:
    seen, found = set(), []
    for index, item in enumerate(items):
        if (text := repr(identity(item, keys))) in seen:
            shown = {key: item[key] for key in keys if key in item} if keys and isinstance(item, dict) else item
            found.append(Problem(f"Duplicate value: {encode(shown).decode()}", (index,), duplicate=True))
        seen.add(text)
    return found


def _constraints(schema: Json) -> Iterator[_Check]:
    if choices := schema.get("enum"):
        supported = ", ".join(f'"{choice}"' for choice in choices)
        unsupported = f"supported values: {supported}"
        yield lambda v: () if v in choices else [Problem(f'Unsupported value: "{v}": {unsupported}', choice=True)]
    if pattern := schema.get("pattern"):
        # Go's "$" does not match before a final newline.
        search = re.compile(re.sub(r"(?<!\\)\$(?=$|[|)])", r"\\Z", pattern), re.ASCII).search
        yield _rule(lambda value: type(value) is not str or search(value), f"should match '{pattern}'")
    if "minimum" in schema:
        yield _rule(lambda value: value >= schema["minimum"], f"should be greater than or equal to {schema['minimum']}")
    if "maximum" in schema:
        yield _rule(lambda value: value <= schema["maximum"], f"should be less than or equal to {schema['maximum']}")
    for size, unit in _SIZES.items():
        if f"min{size}" in schema or f"max{size}" in schema:
            yield _size(schema.get(f"min{size}", 0), schema.get(f"max{size}", float("inf")), unit)


def _rule(holds: Callable[[Any], object], complaint: str) -> _Check:
    return lambda value: () if holds(value) else [Problem(f"Invalid value: {value!r}: {complaint}")]


def _size(least: int, most: float, unit: str) -> _Check:
    short = [Problem(f"Too short: must have at least {least} {unit}")]
    long = [Problem(f"Too long: must have at most {most} {unit}")]
    return lambda value: short if len(value) < least else long if len(value) > most else ()
