"""Helm values, merged and typed as `helm --values FILE --set K=V` would have them."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from dgdaudit.manifests.documents import read_mapping
from dgdaudit.model.errors import UserError
from dgdaudit.model.objects import Json

MAX_INDEX = 65536
MAX_DEPTH = 30

_NAME = r"(?:\\.|[^\\.=,\[])+"
_STEP = re.compile(rf"(?P<name>{_NAME})|\[(?P<index>\d{{1,9}})\]", re.DOTALL)
_ASSIGNMENT = re.compile(
    rf"(?P<key>{_NAME}(?:\.{_NAME}|\[\d{{1,9}}\])*)="
    r"(?:\{(?P<items>(?:\\.|[^\\}])*)\},?|(?!\{)(?P<scalar>(?:\\.|[^\\,])*)(?:,|\\?\Z))",
    re.DOTALL,
)
_ITEM = re.compile(r"((?:\\.|[^\\,])*),", re.DOTALL)
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_INTEGER = re.compile(r"0|[1-9][0-9]{0,18}|[+-][0-9]{1,19}")
_WORDS = {"true": True, "false": False, "null": None}

Key = list[str | int]


def load_values(files: Sequence[Path], assignments: Sequence[str] = ()) -> Json:
    """Later files win, and assignments win over files. A null is kept: it removes the chart's default."""
    values: Json = {}
    for file in files:
        values = merge_values(values, read_mapping(file))
    for text in assignments:
        for key, value in _parse(text):
            values = _assigned(values, key, value, text)
    return values


def merge_values(lower: Json, higher: Json) -> Json:
    merged = dict(lower)
    for key, value in higher.items():
        below = merged.get(key)
        merged[key] = merge_values(below, value) if isinstance(below, dict) and isinstance(value, dict) else value
    return merged


def with_placeholders(assignments: str, placeholder: str) -> str:
    """The argument of a valid --set, with every key and none of the values."""
    return ",".join(f"{match['key']}={placeholder}" for match in _ASSIGNMENT.finditer(assignments))


def _parse(text: str) -> Iterator[tuple[Key, Any]]:
    position = 0
    while position < len(text):
        match = _ASSIGNMENT.match(text, position)
        if not match:
            raise UserError(
                f"{_named(text)}: expected KEY=VALUE at character {position + 1}. "
                "Commas separate assignments; write a comma inside a value as \\,"
            )
        key: Key = [
            _unescaped(step["name"]) if step["name"] else int(step["index"]) for step in _STEP.finditer(match["key"])
        ]
        if len(key) > MAX_DEPTH + 1 or any(isinstance(step, int) and step > MAX_INDEX for step in key):
            raise UserError(f"{_named(text)}: Helm allows {MAX_DEPTH} levels of nesting and indexes up to {MAX_INDEX}")
        if match["items"] is None:
            yield key, _typed(match["scalar"])
        else:
            yield key, [_typed(item) for item in _ITEM.findall(match["items"] + ",")]
        position = match.end()


def _named(assignments: str) -> str:
    """Without the values, which may be credentials."""
    key, equals, _ = assignments.partition("=")
    return f"--set {key!r}" if equals else "--set"


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(r"\1", text)


def _typed(written: str) -> Any:
    """Helm knows booleans, null and 64-bit integers without a leading zero. Everything else, 1.5 included, is text."""
    text = _unescaped(written)
    if _INTEGER.fullmatch(text) and -(2**63) <= int(text) < 2**63:
        return int(text)
    return _WORDS.get(text.lower(), text)


def _assigned(parent: Any, key: Key, value: Any, text: str) -> Any:
    if not key:
        return value
    step, *rest = key
    if parent is not None and not isinstance(parent, list if isinstance(step, int) else dict):
        raise UserError(f"{_named(text)}: cannot set {step!r} inside what an earlier value put there")
    if isinstance(step, str):
        parent = parent or {}
        return {**parent, step: _assigned(parent.get(step), rest, value, text)}
    items = list(parent or ())
    items += [None] * (step + 1 - len(items))
    items[step] = _assigned(items[step], rest, value, text)
    return items
