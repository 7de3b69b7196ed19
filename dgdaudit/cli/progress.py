"""Progress on stderr, once a run has taken long enough for someone to wonder."""

import sys
import time

_PATIENCE = 2.0
_TERMINAL_INTERVAL, _LOG_INTERVAL = 0.1, 10.0
_ERASE_LINE = "\x1b[K"


class Progress:
    """A terminal gets one line that is rewritten and then erased; a log gets a line now and then."""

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
