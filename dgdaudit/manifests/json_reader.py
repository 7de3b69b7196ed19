"""Reads a stream of JSON values, as `kubectl get -o json` and `jq` write them."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import orjson

from dgdaudit.manifests import limits
from dgdaudit.manifests.scalars import json_number
from dgdaudit.model.errors import FileError

_SPACE = re.compile(r"\s*")
_SEPARATOR = re.compile(r"[\s,]*")
_ITEMS = re.compile(r'"items"\s*:\s*\[')


def _integer(text: str) -> int | float:
    return int(text) if len(text) < 19 or (len(text) < 21 and -(2**63) <= int(text) < 2**64) else json_number(text)


_DECODER = json.JSONDecoder(parse_float=json_number, parse_constant=json_number, parse_int=_integer)


def read_json(text: str, file: str, lines: dict[int, int]) -> Iterator[Any]:
    """Yields each value, and records in `lines`, by id, where it and the items of a List start.

    Raises JSONDecodeError for text that is not JSON, and FileError for JSON that cannot be used.
    """
    if text.count(",") + text.count("{") + text.count("[") > limits.MAX_VALUES:
        raise FileError(file, None, limits.TOO_MANY)
    end, line = 0, 1
    while (start := _after(_SPACE, text, end)) < len(text):
        line += text.count("\n", end, start)
        try:
            value, end = _DECODER.raw_decode(text, start)
            _check_depth(value)
            orjson.dumps(value)
        except json.JSONDecodeError:
            raise
        except RecursionError:
            raise FileError(file, line, limits.TOO_DEEP) from None
        except orjson.JSONEncodeError:
            raise FileError(file, line, "a \\u escape is half of a surrogate pair") from None
        except ValueError as error:
            raise FileError(file, line, str(error)) from None
        lines[id(value)] = line
        if isinstance(value, dict) and isinstance(value.get("items"), list):
            _locate_items(value["items"], text[start:end], line, lines)
        yield value
        line += text.count("\n", start, end)


def _after(pattern: re.Pattern[str], text: str, position: int) -> int:
    match = pattern.match(text, position)
    return match.end() if match else position


def _check_depth(value: Any) -> None:
    level = [value]
    for _ in range(limits.MAX_DEPTH + 1):
        level = limits.next_level(level)
    if level:
        raise ValueError(limits.TOO_DEEP)


def _locate_items(items: list[Any], text: str, line: int, lines: dict[int, int]) -> None:
    """The json module keeps no positions, so the items are stepped over a second time."""
    opening = _ITEMS.search(text)
    previous, end = 0, opening.end() if opening else len(text)
    with suppress(json.JSONDecodeError):
        for item in items:
            start = _after(_SEPARATOR, text, end)
            line += text.count("\n", previous, start)
            previous, end = start, _DECODER.raw_decode(text, start)[1]
            lines[id(item)] = line
