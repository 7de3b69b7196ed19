"""Cuts a DGD down to the few fields that matter, by removing parts for as long as it stays interesting."""

from collections.abc import Callable, Iterator
from typing import Any

from dgdaudit.model.objects import Json

_Path = tuple[str | int, ...]
_IDENTITY = {("apiVersion",), ("kind",), ("metadata",), ("spec",), ("metadata", "name"), ("metadata", "namespace")}


def shrink(dgd: Json, still_interesting: Callable[[Json], bool]) -> Json:
    """No single key or list item can be removed from the result. The DGD keeps its kind, name and namespace."""
    while True:
        before, depth = dgd, 1
        while paths := _paths(dgd, depth):
            # Last first, so that removing a list item leaves the other paths valid.
            for path in reversed(paths):
                if path not in _IDENTITY and still_interesting(smaller := _without(dgd, [path])):
                    dgd = smaller
            depth += 1
        if dgd is before:
            return dgd


def shrink_in_batches(dgd: Json, which: Callable[[list[Json]], list[bool]]) -> Json:
    """The same, for a test that costs little more for many candidates than for one, such as a real operator."""
    while True:
        before, depth = dgd, 1
        while paths := _paths(dgd, depth):
            dgd = _without_most(dgd, [path for path in paths if path not in _IDENTITY], which)
            depth += 1
        if dgd is before:
            return dgd


def _without_most(dgd: Json, paths: list[_Path], which: Callable[[list[Json]], list[bool]]) -> Json:
    removed: list[_Path] = []
    while paths:
        # Each alone, and then longer and longer runs of those that could go alone.
        alone = which([_without(dgd, [*removed, path]) for path in paths])
        paths = [path for path, spare in zip(paths, alone, strict=True) if spare]
        runs = [_without(dgd, removed + paths[:length]) for length in range(2, len(paths) + 1)]
        together = [True, *(which(runs) if runs else [])]
        length = len(together) - together[::-1].index(True)
        removed, paths = removed + paths[:length], paths[length:]
    return _without(dgd, removed) if removed else dgd


def _paths(value: Any, depth: int) -> list[_Path]:
    if not depth:
        return [()]
    return [(step, *rest) for step, item in _entries(value) for rest in _paths(item, depth - 1)]


def _entries(value: Any) -> Iterator[tuple[str | int, Any]]:
    yield from value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()


def _without(value: Any, paths: list[_Path]) -> Any:
    if not paths:
        return value
    kept = {
        step: _without(item, [path[1:] for path in paths if path[0] == step])
        for step, item in _entries(value)
        if (step,) not in paths
    }
    return kept if isinstance(value, dict) else list(kept.values())
