"""Spreads a fleet over the cores."""

import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace

from dgdaudit.audit.results import Result
from dgdaudit.forecast.forecaster import Forecaster
from dgdaudit.model.inputs import Manifest

_BATCH = 25
_WORTH_A_PROCESS = 50
_MOST_PROCESSES = 8
_NOT_SENT_BACK = Manifest({}, "")

_work: tuple[Forecaster, Sequence[Manifest]]


def results(forecaster: Forecaster, manifests: Sequence[Manifest]) -> Iterator[Result]:
    """In the order given."""
    # Only fork shares the fleet without copying it, and only Linux forks safely.
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else 1
    processes = min(cores, len(manifests) // _WORTH_A_PROCESS, _MOST_PROCESSES)
    if processes < 2:
        yield from map(forecaster.result, manifests)
        return

    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    global _work
    _work = forecaster, manifests
    # The first one compiles the encoders, which every process then inherits.
    yield forecaster.result(manifests[0])
    pool = ProcessPoolExecutor(processes, get_context("fork"))
    try:
        found = pool.map(_result_at, range(1, len(manifests)), chunksize=_BATCH)
        for manifest, result in zip(manifests[1:], found, strict=True):
            yield replace(result, manifest=manifest)
    finally:
        pool.shutdown(cancel_futures=True)


def _result_at(position: int) -> Result:
    forecaster, manifests = _work
    return replace(forecaster.result(manifests[position]), manifest=_NOT_SENT_BACK)
