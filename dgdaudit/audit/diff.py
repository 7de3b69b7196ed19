"""Differences between JSON values, with list items paired by name and a change of order as a kind of its own."""

import re
from collections.abc import Iterator
from typing import Any

import orjson

from dgdaudit.audit.results import ABSENT, Difference

_PLAIN_KEY = re.compile(r"[A-Za-z_][A-Za-z0-9_-]*")
_MAPS = ("labels", "annotations")


def same(old: Any, new: Any) -> bool:
    # == alone takes 1 for true.
    return old is new or (old == new and (type(old) is str or _sorted_json(old) == _sorted_json(new)))


def differences(old: Any, new: Any, path: str = "") -> list[Difference]:
    return list(_walk(old, new, path))


def reorderings(old: Any, new: Any, path: str = "") -> Iterator[Difference]:
    """Where two equal values list their keys in another order, which only a hash can tell."""
    if isinstance(old, dict):
        if list(old) != list(new):
            yield Difference(path, list(old), list(new), reordered=True)
        for key in old:
            yield from reorderings(old[key], new[key], _child(path, key))
    elif isinstance(old, list):
        for label, before, after in zip(_by_name(old) or range(len(old)), old, new, strict=True):
            yield from reorderings(before, after, f"{path}[{label}]")


def _sorted_json(value: Any) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_SORT_KEYS)


def _walk(old: Any, new: Any, path: str) -> Iterator[Difference]:
    if same(old, new):
        return
    if path.endswith(_MAPS) and (old or new):
        old, new = ({} if side is ABSENT else side for side in (old, new))
    if isinstance(old, dict) and isinstance(new, dict):
        for key, was, now in _changed_entries(old, new):
            yield from _walk(was, now, _child(path, key))
    elif (before := _by_name(old)) is not None and (after := _by_name(new)) is not None and (before or after):
        for name, was, now in _changed_entries(before, after):
            yield from _walk(was, now, f"{path}[{name}]")
        kept_before = [name for name in before if name in after]
        kept_after = [name for name in after if name in before]
        if kept_before != kept_after:
            yield Difference(path, kept_before, kept_after, reordered=True)
    elif _holds_mappings(old) and _holds_mappings(new):
        yield from _unnamed_items(old, new, path)
    else:
        yield Difference(path, old, new)


def _changed_entries(old: dict[str, Any], new: dict[str, Any]) -> list[tuple[str, Any, Any]]:
    return [
        (key, was, now)
        for key in old | new
        if (was := old.get(key, ABSENT)) is not (now := new.get(key, ABSENT)) and not same(was, now)
    ]


def _child(path: str, key: str) -> str:
    if not _PLAIN_KEY.fullmatch(key):
        return f"{path}[{key}]"
    return f"{path}.{key}" if path else key


def _by_name(items: Any) -> dict[str, Any] | None:
    """None unless every item has a name. A repeated name is numbered: `A`, `A#2`."""
    if items is ABSENT:
        return {}
    if not isinstance(items, list):
        return None
    named: dict[str, Any] = {}
    repeats: dict[str, int] = {}
    for item in items:
        name = item.get("name") if isinstance(item, dict) else None
        if not isinstance(name, str):
            return None
        count = repeats[name] = repeats.get(name, 0) + 1
        named[name if count == 1 else f"{name}#{count}"] = item
    return named if len(named) == len(items) else None


def _holds_mappings(items: Any) -> bool:
    return isinstance(items, list) and bool(items) and all(isinstance(item, dict) for item in items)


def _unnamed_items(old: list[Any], new: list[Any], path: str) -> Iterator[Difference]:
    """Tolerations and the like. DeepDiff aligns them, so that one inserted item does not change all that follow."""
    if len(old) == len(new):
        for index, (before, after) in enumerate(zip(old, new, strict=True)):
            yield from _walk(before, after, f"{path}[{index}]")
        return

    from deepdiff import DeepDiff

    old_texts, new_texts = ([_sorted_json(item).decode() for item in side] for side in (old, new))
    aligned = DeepDiff(old_texts, new_texts, view="tree")
    for level in (level for levels in aligned.values() for level in levels):
        before, after = (orjson.loads(side) if isinstance(side, str) else ABSENT for side in (level.t1, level.t2))
        yield from _walk(before, after, f"{path}[{level.path(output_format='list')[0]}]")
