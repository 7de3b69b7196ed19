"""What is audited when no PATH is given."""

from dataclasses import replace
from pathlib import Path

from dgdaudit.audit import rules
from dgdaudit.audit.results import Report
from dgdaudit.catalog.folders import CASES
from dgdaudit.cli.config import Config
from dgdaudit.manifests.reader import Inputs, read_inputs

_NOTICE = "No PATH was given: these are the three published example DGDs, not yours."


def with_example_upgrade(config: Config) -> Config:
    return replace(config, old=config.old or "1.2.0", new=config.new or "1.5.0")


def read_examples() -> Inputs:
    inputs = read_inputs([CASES / "published"])
    inputs.manifests = [replace(it, file=f"cases/published/{Path(it.file).name}") for it in inputs.manifests]
    return inputs


def marked_as_examples(finished: Report) -> Report:
    """After the waivers, so that none can wave it through."""
    findings = (*finished.findings, rules.EXAMPLES_ONLY.finding())
    return replace(finished, notices=(_NOTICE, *finished.notices), findings=findings)
