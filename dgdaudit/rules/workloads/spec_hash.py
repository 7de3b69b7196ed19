"""The hash by which the operator decides whether an object needs an update. It ignores the order of most lists."""

import hashlib
from functools import cmp_to_key
from operator import itemgetter
from typing import Any

from dgdaudit.model.objects import Json
from dgdaudit.rules.wire import encode


def spec_hash(spec: Json) -> str:
    return hashlib.sha256(encode(_in_hashing_order(spec), sort_keys=True)).hexdigest()


def same_but_for_order(old: Any, new: Any) -> bool:
    """Whether the two would hash alike. Only the subtrees that differ are visited."""
    if old == new:
        return True
    if isinstance(old, dict) and isinstance(new, dict):
        return old.keys() == new.keys() and all(same_but_for_order(value, new[key]) for key, value in old.items())
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(same_but_for_order, _sorted(old), _sorted(new)))
    return False


def _in_hashing_order(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _in_hashing_order(child) for key, child in value.items()}
    if isinstance(value, list):
        return [_in_hashing_order(item) for item in _sorted(value)]
    return value


def _sorted(items: list[Any]) -> list[Any]:
    if len(items) < 2 or not isinstance(items[0], dict):
        return items
    try:
        return sorted(items, key=itemgetter("name"))
    except KeyError:
        return sorted(items, key=cmp_to_key(_compare))


def _compare(left: Json, right: Json) -> int:
    """By name, or failing that by the alphabetically first key."""
    if isinstance(left.get("name"), str) and isinstance(right.get("name"), str):
        return -1 if left["name"] < right["name"] else 0
    return -1 if left and right and min(left) < min(right) else 0
