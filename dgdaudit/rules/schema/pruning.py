"""Pruning and defaulting in one pass. A value that needs neither comes back as the same object."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from dgdaudit.catalog.layouts import Layout, digest
from dgdaudit.model.objects import Json
from dgdaudit.rules.reuse import BULKY, by_content

# Fields are noted as their object's id and their key. Paths are worked out afterwards, and only if there are any.
_Unknown = set[tuple[int, str]]
_Prune = Callable[[Any, _Unknown], Any]
_PRESERVE = "x-kubernetes-preserve-unknown-fields"


def pruned(layout: Layout, root: str, value: Json) -> tuple[Json, list[str]]:
    unknown: _Unknown = set()
    result = _named(layout, root, preserve=False)(value, unknown)
    return result, [path.removeprefix(".") for path in _paths(value, unknown, "")] if unknown else []


def _paths(value: Any, unknown: _Unknown, path: str) -> Iterator[str]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from [f"{path}.{key}"] if (id(value), key) in unknown else _paths(item, unknown, f"{path}.{key}")
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _paths(item, unknown, f"{path}[{index}]")


def _pruner(layout: Layout, schema: Json) -> _Prune | None:
    """None where there is nothing inside to prune."""
    if "$ref" in schema:
        return _named(layout, schema["$ref"], preserve=_PRESERVE in schema)
    if "items" in schema:
        inner = _pruner(layout, schema["items"])
        return _list(inner) if inner else None
    if "additionalProperties" in schema:
        return _map(_pruner(layout, schema["additionalProperties"]))
    return _object(layout, {}, preserve=False) if schema.get("type") == "object" and _PRESERVE not in schema else None


@cache
def _named(layout: Layout, name: str, preserve: bool) -> _Prune:
    prune = _object(layout, layout.schemas[name]["properties"], preserve)
    if name not in BULKY:
        return prune
    needs_none = by_content(lambda it: prune(it, set()) is it, (pruned, preserve, digest(layout, "schemas", name)))
    return lambda value, unknown: value if needs_none(value) else prune(value, unknown)


def _object(layout: Layout, properties: Json, preserve: bool) -> _Prune:
    defaults = {key: schema["default"] for key, schema in properties.items() if "default" in schema}
    pruners: dict[str, _Prune | None] = {}

    def run(value: Any, unknown: _Unknown) -> Any:
        if not isinstance(value, dict):
            return value
        changes = {}
        for key in defaults:
            if value.get(key) is None:
                prune = _pruner(layout, properties[key])
                changes[key] = prune(defaults[key], unknown) if prune else defaults[key]
        for key, item in value.items():
            try:
                prune = pruners[key]
            except KeyError:
                if key not in properties:
                    if not preserve:
                        unknown.add((id(value), key))
                        changes[key] = None
                    continue
                prune = pruners[key] = _pruner(layout, properties[key])
            if item is None:
                changes.setdefault(key, None)
            elif prune and (result := prune(item, unknown)) is not item:
                changes[key] = result
        return _with(value, changes) if changes else value

    return run


def _map(prune: _Prune | None) -> _Prune:
    def run(value: Any, unknown: _Unknown) -> Any:
        if not isinstance(value, dict):
            return value
        changes: Json = {}
        for key, item in value.items():
            if item is None:
                changes[key] = None
            elif prune and (result := prune(item, unknown)) is not item:
                changes[key] = result
        return _with(value, changes) if changes else value

    return run


def _list(prune: _Prune) -> _Prune:
    def run(value: Any, unknown: _Unknown) -> Any:
        if not isinstance(value, list):
            return value
        copy = None
        for index, item in enumerate(value):
            if (result := prune(item, unknown)) is not item:
                copy = copy or list(value)
                copy[index] = result
        return copy or value

    return run


def _with(value: Json, changes: Json) -> Json:
    """A change to None removes the key."""
    result = value | changes
    for key, item in changes.items():
        if item is None:
            del result[key]
    return result
