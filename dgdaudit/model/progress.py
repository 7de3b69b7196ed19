"""Long loops say how far they have come. Whether anyone is told is up to the command line."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")
Watcher = Callable[[str, int, int], None]
"""Takes what is counted, how many are done, and how many there are."""

_watchers: list[Watcher] = []


@contextmanager
def watched(watcher: Watcher) -> Iterator[None]:
    _watchers.append(watcher)
    try:
        yield
    finally:
        _watchers.remove(watcher)


def advance(label: str, done: int, total: int) -> None:
    for watcher in _watchers:
        watcher(label, done, total)


def tracked(items: Iterable[T], total: int, label: str) -> Iterator[T]:
    for done, item in enumerate(items, 1):
        advance(label, done, total)
        yield item
