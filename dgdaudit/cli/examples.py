"""What is audited when no PATH is given."""

from dataclasses import replace
from pathlib import Path

from dgdaudit.catalog.folders import CASES
from dgdaudit.manifests.reader import Inputs, read_inputs

EXAMPLE_UPGRADE = ("1.2.0", "1.5.0")
EXAMPLES_NOTICE = "No PATH was given: these are the three published example DGDs, not yours."


def read_examples() -> Inputs:
    inputs = read_inputs([CASES / "published"])
    inputs.manifests = [replace(it, file=f"cases/published/{Path(it.file).name}") for it in inputs.manifests]
    return inputs
