"""Progress on stderr, once a run has taken long enough for someone to wonder."""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

_PATIENCE = 2.0
_LOG_INTERVAL = 10.0


def tracked(items: Iterable[T], total: int, label: str, started: float) -> Iterator[T]:
    """`started` is when the user began to wait, by time.monotonic."""
    terminal = sys.stderr.isatty()
    due, shown = started + _PATIENCE, False
    for done, item in enumerate(items, 1):
        if (now := time.monotonic()) >= due and done < total:
            print(f"{label}: {done:,} of {total:,}", end="\r" if terminal else "\n", file=sys.stderr, flush=True)
            due, shown = now + (0.1 if terminal else _LOG_INTERVAL), True
        yield item
    if shown and terminal:
        print("\x1b[K", end="", file=sys.stderr, flush=True)
