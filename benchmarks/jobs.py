"""What is timed. The first job of each group is the yardstick of the others."""

import json
import sys
from pathlib import Path

import yaml

from benchmarks.fleets import SHARED
from dgdaudit.catalog.folders import CASES
from dgdaudit.report.formats import Format

Jobs = dict[str, list[str]]

_DGDAUDIT = [sys.executable, "-m", "dgdaudit"]
_LOAD = "import sys, yaml; list(yaml.load_all(open(sys.argv[1], 'rb'), yaml.CSafeLoader))"
_ONE_HOP = ["--from", "1.4.0", "--to", "1.5.0", "--provider", "grove"]
_THREE_HOPS = ["--from", "1.2.0", "--to", "1.5.0"]
_BUILDS = {"from": ("1.4-ref", "1.4.0"), "to": ("1.5-ref", "1.5.0")}


def startup_jobs() -> Jobs:
    return {
        "import typer, rich.table, yaml": [sys.executable, "-c", "import typer, rich.table, yaml"],
        "matrix-examples": [*_DGDAUDIT, "matrix", *_THREE_HOPS],
        "releases": [*_DGDAUDIT, "releases", "list"],
        "explain": [*_DGDAUDIT, "explain", "hash-runtime-version"],
        "cases": [*_DGDAUDIT, "cases"],
    }


def fleet_jobs(fleet: Path) -> Jobs:
    path, releases = str(fleet), ["--release", "1.4.0", "--release", "1.5.0"]
    return {
        "PyYAML's C loader": [sys.executable, "-c", _LOAD, path],
        **{f"matrix-{it}": [*_DGDAUDIT, "matrix", path, *_ONE_HOP, "--format", it] for it in Format},
        "matrix-three-hops": [*_DGDAUDIT, "matrix", path, *_THREE_HOPS, "--format", "json"],
        "render": [*_DGDAUDIT, "render", path, *releases, "--provider", "grove"],
        "fix": [*_DGDAUDIT, "fix", path, *_ONE_HOP, "--runtime-version", "1.4.0"],
        "plan": [*_DGDAUDIT, "plan", path, *_ONE_HOP],
    }


def handoff_jobs(operators: Path, folder: Path) -> Jobs:
    """The three published DGDs under two real managers. `operators` holds bin/BUILD and BUILD/deploy."""
    published = [yaml.safe_load(path.read_bytes()) for path in sorted((CASES / "published").glob("*.yaml"))]
    for number, dgd in enumerate(published):
        dgd["metadata"]["namespace"] = f"published-{number}"
    dgds, bundle = folder / "published.json", str(folder / "bundle.zip")
    dgds.write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": published}))
    handoff = [*_DGDAUDIT, "handoff", str(dgds), "--provider", "grove", "--offline"]
    for side, (build, _) in _BUILDS.items():
        handoff += [f"--{side}", build, f"--{side}-manager", str(operators / "bin" / build)]
        handoff += [f"--{side}-source", str(operators / build)]
    oracle = [sys.executable, str(SHARED / "reference" / "oracle.py"), str(dgds), *map("=".join, _BUILDS.values())]
    return {
        "oracle.py": ["env", f"OPERATORS={operators}", *oracle],
        "handoff": handoff,
        # A bundle never replaces another, and the last one must stay for `verify`.
        "handoff-bundle": ["sh", "-c", 'rm -f -- "$0" && exec "$@"', bundle, *handoff, "--bundle", bundle],
        "handoff-verify": [*_DGDAUDIT, "verify", bundle],
    }
