"""The vocabulary of Kubernetes' validation. A check yields `path: what is wrong`, and nothing for a valid value."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import Any

import orjson

from dgdaudit.model.objects import Json
from dgdaudit.rules.schema.names import metadata_errors

Errors = Iterator[str]

_INTEGER = re.compile(r"0|-?[1-9][0-9]*")
_MOST_REMEMBERED = 4096
_MAX_ID = 2**31 - 1


def remembering(check: Callable[..., Errors]) -> Callable[..., Iterable[str]]:
    """For a check of `(value, path, *context)`. Most parts of a pod recur, and one that passed will pass again."""
    passed: set[bytes] = set()

    def run(value: Any, path: str, *context: Any) -> Iterable[str]:
        key = orjson.dumps((value, context))
        if key in passed:
            return ()
        errors = list(check(value, path, *context))
        if not errors and len(passed) < _MOST_REMEMBERED:
            passed.add(key)
        return errors

    return run


def required(parent: Json, path: str, *keys: str) -> Errors:
    for key in keys:
        if not parent.get(key):
            yield f"{path}.{key}: Required value"


def one_of(parent: Json, path: str, key: str, allowed: Collection[str]) -> Errors:
    if key in parent and parent[key] not in allowed:
        yield f'{path}.{key}: Unsupported value: "{parent[key]}"'


def well_formed(parent: Json, path: str, key: str, test: Callable[[Any], bool]) -> Errors:
    if key in parent and not test(parent[key]):
        yield f'{path}.{key}: Invalid value: "{parent[key]}"'


def within(parent: Json, path: str, key: str, lowest: int, highest: int = _MAX_ID) -> Errors:
    if key in parent and not lowest <= parent[key] <= highest:
        yield f"{path}.{key}: Invalid value: {parent[key]}: must be between {lowest} and {highest}"


def exactly_one(parent: Json, path: str, keys: frozenset[str], what: str) -> Errors:
    count = len(keys.intersection(parent))
    if count == 0:
        yield f"{path}: Required value: must specify a {what}"
    elif count > 1:
        yield f"{path}: Forbidden: may not specify more than 1 {what}"


def unique(values: list[Any], path: str, key: str) -> Errors:
    if len(set(values)) < len(values):
        index = next(index for index, value in enumerate(values) if value in values[:index])
        yield f'{path}[{index}].{key}: Duplicate value: "{values[index]}"'


def each(parent: Json, path: str, key: str) -> Iterable[tuple[Any, str]]:
    items = parent.get(key)
    return [(item, f"{path}.{key}[{index}]") for index, item in enumerate(items)] if items else ()


def climbs(file_path: str) -> bool:
    return ".." in file_path.split("/")


def is_relative(file_path: str) -> bool:
    return not file_path.startswith("/") and not climbs(file_path)


def label_errors(labels: Mapping[str, str] | None, path: str) -> list[str]:
    errors = metadata_errors({"labels": labels}, "") if labels else []
    return [path + error.removeprefix(".labels") for error in errors]


def is_int32(text: str) -> bool:
    return bool(_INTEGER.fullmatch(text)) and -_MAX_ID - 1 <= int(text) <= _MAX_ID
