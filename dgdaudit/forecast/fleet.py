"""Spreads a fleet over the cores."""

import gc
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from dgdaudit.audit.results import Result
from dgdaudit.forecast.forecaster import Forecaster
from dgdaudit.model.inputs import Manifest
from dgdaudit.model.progress import tracked

T = TypeVar("T")
R = TypeVar("R")

_BATCH = 10
_WORTH_A_PROCESS = 50
_MOST_PROCESSES = 8
_NOT_SENT_BACK = Manifest({}, "")

_work: tuple[Callable[[Any], Any], Sequence[Any]]


def results(forecaster: Forecaster, manifests: Sequence[Manifest], label: str = "DGDs audited") -> list[Result]:
    found = spread(lambda it: replace(forecaster.result(it), manifest=_NOT_SENT_BACK), manifests, label)
    return [replace(result, manifest=manifest) for result, manifest in zip(found, manifests, strict=True)]


def spread(work: Callable[[T], R], items: Sequence[T], label: str) -> Iterator[R]:
    """As `map`, with progress. `work` may run in another process, so only what it returns counts."""
    # Only fork shares the fleet without copying it, and only Linux forks safely.
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else 1
    processes = min(cores, len(items) // _WORTH_A_PROCESS, _MOST_PROCESSES)
    return tracked(_forked(work, items, processes) if processes > 1 else map(work, items), len(items), label)


def _forked(work: Callable[[T], R], items: Sequence[T], processes: int) -> Iterator[R]:
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    global _work
    _work = work, items
    # The first one compiles the encoders, which every process then inherits.
    yield work(items[0])
    gc.freeze()  # A process that collected the inherited objects would copy every page of them.
    pool = ProcessPoolExecutor(processes, get_context("fork"))
    try:
        yield from pool.map(_work_on, range(1, len(items)), chunksize=_BATCH)
    finally:
        pool.shutdown(cancel_futures=True)


def _work_on(position: int) -> Any:
    work, items = _work
    return work(items[position])
