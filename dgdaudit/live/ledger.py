"""What an operator has proved so far. A reconcile that never ran looks just like one that changed nothing."""

import re
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from dgdaudit.live.reconciles import Reconcile

CONFLICT = re.compile(r"the object has been modified|Operation cannot be fulfilled")
PERSISTENT_ATTEMPTS = 3
PERSISTENT_SECONDS = 2.0
UNRETRIED_SECONDS = 5.0


@dataclass(slots=True)
class _Streak:
    """The latest result, and for how long results have been of that sort."""

    last: Reconcile
    began: float
    ended: float
    count: int = 1


class Ledger:
    def __init__(self, passed_over: Iterable[str] = (), clock: Callable[[], float] = time.monotonic) -> None:
        self._harmless, self._clock = tuple(passed_over), clock
        self._streaks: dict[tuple[str, str], _Streak] = {}
        self._running: dict[str, set[str]] = defaultdict(set)
        self._active: dict[str, float] = {}
        self._since_mark: dict[str, Counter[str]] = defaultdict(Counter)
        self.passed_over: set[str] = set()
        self.entries = 0

    def record(self, reconciles: Iterable[Reconcile]) -> None:
        for reconcile in reconciles:
            self.entries += 1
            self._active[reconcile.kind] = self._clock()
            if reconcile.finished:
                self._running[reconcile.kind].discard(reconcile.key)
                self._since_mark[reconcile.kind][reconcile.key] += 1
                self._finish(reconcile)
            else:
                self._running[reconcile.kind].add(reconcile.key)

    def _finish(self, reconcile: Reconcile) -> None:
        if harmless := {pattern for pattern in self._harmless if re.search(pattern, reconcile.error or "")}:
            self.passed_over |= harmless
            reconcile = Reconcile(reconcile.kind, reconcile.key)
        now, streak = self._clock(), self._streaks.get((reconcile.kind, reconcile.key))
        if streak and _sort(streak.last) == _sort(reconcile):
            streak.last, streak.ended, streak.count = reconcile, now, streak.count + 1
        else:
            self._streaks[reconcile.kind, reconcile.key] = _Streak(reconcile, now, now)

    def latest(self, kind: str, key: str) -> Reconcile | None:
        streak = self._streaks.get((kind, key))
        return streak.last if streak else None

    def proof(self, kind: str, key: str) -> Reconcile | None:
        """The latest reconcile, if it succeeded or if there is no hope that trying again will end otherwise."""
        streak = self._streaks.get((kind, key))
        if streak is None or _sort(streak.last) == "conflict":
            return None
        if _sort(streak.last) == "done" or streak.last.final:
            return streak.last
        persistent = streak.count >= PERSISTENT_ATTEMPTS and streak.ended - streak.began >= PERSISTENT_SECONDS
        return streak.last if persistent or self._is_idle(kind, UNRETRIED_SECONDS) else None

    def mark(self) -> None:
        self._since_mark.clear()

    def is_drained(self, quiet: float) -> bool:
        """Whether each controller has dealt with all that it had queued at the last mark.

        One that retries for ever is never idle. But a retry joins the back of the queue, so three visits show a lap.
        """
        return all(
            self._is_idle(kind, quiet) or max(self._since_mark[kind].values(), default=0) >= 3 for kind in self._active
        )

    def _is_idle(self, kind: str, seconds: float) -> bool:
        return not self._running[kind] and self._clock() - self._active[kind] >= seconds


def _sort(reconcile: Reconcile) -> str:
    if reconcile.error:
        return "conflict" if CONFLICT.search(reconcile.error) else "failed"
    return "unfinished" if reconcile.again else "done"
