"""Dry-run writes: which ones an operator admits, and for how long none gets through while it is replaced."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from dgdaudit.live.kube import ApiError, Kube
from dgdaudit.model.objects import Json

WRITES_PER_SECOND = 10
RECOVERY_SECONDS = 30


@dataclass(slots=True)
class Refusals:
    sent: int = 0
    refused: int = 0
    seconds: float = 0
    error: str | None = None
    """The first one."""


@contextmanager
def measuring_outage(kube: Kube, resource: Json) -> Iterator[Refusals]:
    """Writes from before the block until, after it, a write is answered again. A denial is an answer."""
    path, refusals = kube.path(resource), Refusals()
    stop, answered, begun = threading.Event(), threading.Event(), threading.Event()

    def write() -> None:
        down_since = None
        while not stop.is_set():
            sent_at = time.monotonic()
            refusals.sent += 1
            try:
                kube.patch(
                    path, {"metadata": {"annotations": {"dgdaudit/probe": "dry-run"}}}, dryRun="All", timeout="2s"
                )
            except ApiError as error:
                failure = None if error.is_refusal or error.status in (404, 409) else error
            else:
                failure = None
            if failure:
                refusals.refused += 1
                refusals.error = refusals.error or str(failure)
            if failure or down_since:
                now = time.monotonic()
                refusals.seconds += now - (down_since or sent_at)
                down_since = now if failure else None
            (answered.clear if failure else answered.set)()
            begun.set()
            stop.wait(sent_at + 1 / WRITES_PER_SECOND - time.monotonic())

    writer = threading.Thread(target=write, daemon=True)
    writer.start()
    try:
        begun.wait(RECOVERY_SECONDS)
        yield refusals
        answered.clear()
        answered.wait(RECOVERY_SECONDS)
    finally:
        stop.set()
        writer.join()


def denials(kube: Kube, manifest: Json, stored: Json, scaled: Callable[[Json], Json] | None) -> dict[str, str]:
    """Of `update` (which changes nothing), `scale` and `recreate`, those that are denied, with the server's words."""
    path = kube.path(stored)
    attempts: dict[str, Callable[[], Json]] = {"update": lambda: kube.update(path, lambda same: same, dryRun="All")}
    if scaled:
        attempts["scale"] = lambda: kube.update(path, scaled, dryRun="All")
    attempts["recreate"] = lambda: kube.create(manifest, dryRun="All")
    return {name: denial for name, attempt in attempts.items() if (denial := _denial(attempt))}


def _denial(attempt: Callable[[], Json], retries: int = 2) -> str | None:
    """A write that gets no verdict, as when a webhook times out, is an error and not a denial."""
    try:
        attempt()
    except ApiError as error:
        if error.is_refusal or error.status == 404:
            return str(error)
        if error.status == 409:  # The name is found to be taken only once admission has passed.
            return None
        if not retries:
            raise
        return _denial(attempt, retries - 1)
    return None
