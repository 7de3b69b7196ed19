"""reports/ holds what `dgdaudit matrix` prints today. To bring it up to date, run this with UPDATE_SAMPLES=1."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from dgdaudit.report.formats import SUFFIXES, Format

ROOT = Path(__file__).parents[2]
ARGUMENTS = ["matrix", "cases/published", "--from", "1.4.0", "--to", "1.5.0"]
NAMES = {format: f"sample{suffix}" for suffix, format in SUFFIXES.items()} | {Format.GITHUB: "sample.github.txt"}


@pytest.mark.parametrize("format", Format)
def test_the_sample_is_current(format):
    command = [sys.executable, "-m", "dgdaudit", *ARGUMENTS, "--format", format]
    env = {name: value for name, value in os.environ.items() if name not in ("GITHUB_STEP_SUMMARY", "FORCE_COLOR")}
    done = subprocess.run(command, cwd=ROOT, env=env, capture_output=True, encoding="utf-8")
    assert done.returncode == 1, done.stderr
    sample = ROOT / "reports" / NAMES[format]
    if os.environ.get("UPDATE_SAMPLES"):
        sample.write_text(done.stdout, encoding="utf-8")
    assert sample.read_text(encoding="utf-8") == done.stdout, "run UPDATE_SAMPLES=1 pytest tests/report/test_samples.py"
