"""The time and memory of one command line, its child processes included."""

import resource
import subprocess
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from statistics import median
from typing import NamedTuple

import psutil

_LONGEST_PAUSE = 0.2
_LONG_RUN = 20.0
# 1 and 3 are verdicts.
_FINISHED = (0, 1, 3)


class Measurement(NamedTuple):
    wall: float
    cpu: float
    memory: int
    """The peak, in bytes."""


class CommandFailed(Exception):
    pass


def measure(command: Sequence[str], repeats: int) -> Measurement:
    """Medians. A first run warms the caches and is watched for memory; it is the only one if it takes long."""
    first = _run(command, watch_memory=True)
    runs = [_run(command, watch_memory=False) for _ in range(repeats if first.wall < _LONG_RUN else 0)] or [first]
    return Measurement(median(run.wall for run in runs), median(run.cpu for run in runs), first.memory)


def _run(command: Sequence[str], *, watch_memory: bool) -> Measurement:
    with tempfile.TemporaryFile() as errors:
        peak, cpu, started = 0, _cpu_of_children(), time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=errors) as process:
            while watch_memory and process.poll() is None:
                peak = max(peak, _memory_of_tree(process.pid))
                # Often enough for a short run, and seldom enough not to slow a long one, which is timed as it is.
                time.sleep(min((time.perf_counter() - started) / 50, _LONGEST_PAUSE))
        measured = Measurement(time.perf_counter() - started, _cpu_of_children() - cpu, peak)
        errors.seek(0)
        said = errors.read().decode(errors="replace")
    if process.returncode not in _FINISHED or "Traceback" in said:
        raise CommandFailed(f"{' '.join(command)} exited {process.returncode}:\n{said[-2000:]}")
    return measured


def _cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _memory_of_tree(pid: int) -> int:
    """Pages that forked processes share count once, where the system tells (PSS)."""
    total = 0
    with suppress(psutil.Error):
        root = psutil.Process(pid)
        for process in (root, *root.children(recursive=True)):
            memory = process.memory_full_info()
            total += getattr(memory, "pss", memory.rss)
    return total
