"""Prints a markdown table, a row at a time."""

import compileall
import os
import platform
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

import typer

import dgdaudit
from benchmarks.fleets import REAL_DGDS, originals, write_fleet
from benchmarks.jobs import Jobs, fleet_jobs, handoff_jobs, startup_jobs
from benchmarks.measuring import CommandFailed, measure

_SIZES = (1, 100, 1_000, 10_000)
_HEADER = "| DGDs | Job | Wall (s) | CPU (s) | Peak (MiB) | Against the yardstick |\n|--:|---|--:|--:|--:|--:|"
_OPERATORS = "Also time a handoff beside oracle.py, which needs CONTROL_PLANE and EXTRA_CRDS. Holds bin/1.4-ref etc."


def bench(
    sizes: Annotated[list[int] | None, typer.Option("--size", min=1, help="Default: 1, 100, 1000, 10000.")] = None,
    only: Annotated[list[str] | None, typer.Option(help="Only the jobs whose name starts so, e.g. matrix.")] = None,
    repeats: Annotated[int, typer.Option(min=0, help="Timed runs after the first.")] = 3,
    generated: Annotated[bool, typer.Option("--generated", help="Even if ../shared has real DGDs.")] = False,
    operators: Annotated[Path | None, typer.Option(exists=True, resolve_path=True, help=_OPERATORS)] = None,
) -> None:
    """Time each command and format through the command line, beside a yardstick."""
    real = REAL_DGDS.exists() and not generated
    # As pip does on installing, and as Python has done for the yardstick's libraries.
    compileall.compile_dir(dgdaudit.__path__[0], quiet=1)
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    print(f"{'Real' if real else 'Generated'} DGDs, Python {platform.python_version()}, usable cores: {cores}.\n")
    print(_HEADER, flush=True)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        prefixes = tuple(only or [""])
        needs_fleets = _chosen(fleet_jobs(folder), prefixes)
        groups = _groups(folder, (sizes or _SIZES) if needs_fleets else (), real, operators)
        try:
            rows = sum(_print_rows(label, jobs, prefixes, repeats) for label, jobs in groups)
        except CommandFailed as failure:
            sys.exit(str(failure))
    if not rows:
        sys.exit(f"No such job. There are: {', '.join([*list(startup_jobs())[1:], *list(fleet_jobs(folder))[1:]])}")


def _groups(folder: Path, sizes: Sequence[int], real: bool, operators: Path | None) -> Iterator[tuple[str, Jobs]]:
    yield "", startup_jobs()
    for size in sizes:
        write_fleet(fleet := folder / "fleet.yaml", originals(size, real=real))
        yield f"{size:,}", fleet_jobs(fleet)
    if operators:
        yield "3", handoff_jobs(operators, folder)


def _chosen(jobs: Jobs, prefixes: tuple[str, ...]) -> list[str]:
    return [name for name in list(jobs)[1:] if name.startswith(prefixes)]


def _print_rows(label: str, jobs: Jobs, prefixes: tuple[str, ...], repeats: int) -> int:
    yardstick = next(iter(jobs))
    if not (chosen := _chosen(jobs, prefixes)):
        return 0
    unit = measure(jobs[yardstick], repeats)
    for name in (yardstick, *chosen):
        wall, cpu, memory = unit if name == yardstick else measure(jobs[name], repeats)
        ratio = "yardstick" if name == yardstick else f"{wall / unit.wall:.2f}"
        print(f"| {label} | {name} | {wall:.2f} | {cpu:.2f} | {memory / 2**20:.0f} | {ratio} |", flush=True)
    return len(chosen)


if __name__ == "__main__":
    typer.run(bench)
