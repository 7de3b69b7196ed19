"""Each stage of a handoff on stderr, with a count while it lasts."""

import sys
import time

_TERMINAL_INTERVAL, _LOG_INTERVAL = 0.1, 10.0


class Stages:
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
        print("\x1b[K" * self._terminal + text, end="", file=sys.stderr, flush=True)
