"""Progress on stderr."""

import sys
import time

_PATIENCE = 2.0
_TERMINAL_INTERVAL, _LOG_INTERVAL = 0.1, 10.0
_ERASE_LINE = "\x1b[K"


class Progress:
    """Once a run is slow, a terminal gets one line that is rewritten and then erased, and a log a line now and then."""

    def __init__(self) -> None:
        self._due = time.monotonic() + _PATIENCE
        self._on_screen = False

    def __call__(self, label: str, done: int, total: int) -> None:
        if done >= total:
            self._erase()
        elif (now := time.monotonic()) >= self._due:
            terminal = self._on_screen = sys.stderr.isatty()
            ending = f"{_ERASE_LINE}\r" if terminal else "\n"
            print(f"{label}: {done:,} of {total:,}", end=ending, file=sys.stderr, flush=True)
            self._due = now + (_TERMINAL_INTERVAL if terminal else _LOG_INTERVAL)

    def _erase(self) -> None:
        if self._on_screen:
            print(_ERASE_LINE, end="", file=sys.stderr, flush=True)
            self._on_screen = False


class Stages:
    """Each stage of a handoff, with a count while it lasts."""

    def __init__(self, label: str = "") -> None:
        self._label, self._stage = label, ""
        self._terminal = sys.stderr.isatty()
        self._began = self._shown = time.monotonic()

    def __call__(self, stage: str, done: int, total: int) -> None:
        now = time.monotonic()
        if stage != self._stage:
            self._stage = stage
            self._write(f"[{now - self._began:5.1f} s] {self._label}{stage}\n")
        elif now - self._shown >= (_TERMINAL_INTERVAL if self._terminal else _LOG_INTERVAL) and total:
            self._write(f"{'':10}{done:,} of {total:,}" + ("\r" if self._terminal else "\n"))

    def _write(self, text: str) -> None:
        self._shown = time.monotonic()
        print(_ERASE_LINE * self._terminal + text, end="", file=sys.stderr, flush=True)
