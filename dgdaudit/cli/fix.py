"""`dgdaudit fix`: the edits that a replay shows to help, as a diff or in place."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer
import yaml

from dgdaudit.audit.gate import ExitCode
from dgdaudit.audit.results import Verdict
from dgdaudit.cli import options
from dgdaudit.cli.output import print_text
from dgdaudit.cli.request import configured, scenario_of, settings_among
from dgdaudit.manifests.editing import Addition, edited
from dgdaudit.manifests.patches import unified_diff
from dgdaudit.manifests.reader import read_inputs
from dgdaudit.model.errors import FileError, UserError
from dgdaudit.model.words import count
from dgdaudit.remedies.overrides import FIELD
from dgdaudit.remedies.proposal import Proposal, propose
from dgdaudit.report.view.words import printable


def fix(
    paths: options.RequiredPaths,
    old: options.From = None,
    new: options.To = None,
    runtime_version: options.RuntimeVersion = None,
    write: Annotated[bool, typer.Option("--write", help="Edit the files in place.")] = False,
    direct: options.Direct = False,
    origin: options.Origin = None,
    namespace: options.Namespace = None,
    provider: options.ProviderOption = None,
    values: options.Values = None,
    from_values: options.FromValues = None,
    to_values: options.ToValues = None,
    assignments: options.Assignments = None,
    pull_secrets: options.PullSecrets = None,
    config_file: options.ConfigFile = None,
    _offline: options.Offline = False,
) -> None:
    """Propose edits and Helm values that avoid findings. The diff is not masked: it is for `patch`, not for posting."""
    config = configured(config_file, **settings_among(locals()))
    if "-" in paths:
        raise UserError("fix edits files, so it cannot read standard input")
    inputs = read_inputs(options.checked(paths), config.namespace)
    scenario = scenario_of(config, inputs, direct=direct)
    inputs.require_manifests()

    proposal = propose(inputs.manifests, scenario, runtime_version)
    print_text("".join(f"# {printable(line)}".rstrip() + "\n" for line in _commentary(proposal)))
    errors = list(inputs.unreadable)
    for file, additions in _additions(proposal).items():
        try:
            edit = edited(Path(file), additions)
            print_text(unified_diff(edit))
            if write:
                edit.write()
                print(f"Wrote {printable(file)}", file=sys.stderr)
        except FileError as error:
            errors.append(error)
    for problem in errors:
        print(f"dgdaudit: {printable(str(problem))}", file=sys.stderr)
    raise typer.Exit(ExitCode.BAD_INPUT if errors else ExitCode.PASSED)


def _commentary(proposal: Proposal) -> Iterator[str]:
    if proposal.values.values:
        yield f"Add these Helm values to the upgrade; they undo {', '.join(it.name for it in proposal.values.changes)}:"
        yield from (f"  {line}" for line in yaml.safe_dump(proposal.values.values).splitlines())
        yield ""
    for advice in proposal.advice:
        if advice.before.verdict is not Verdict.SAFE:
            yield f"{advice.before.manifest.key} ({advice.before.manifest.place}): {advice.before.verdict}"
            yield from (f"  {it}" for it in list(advice.sentences()) or ["No edit helps; `dgdaudit matrix` says why."])
    edits = sum(1 for advice in proposal.advice if advice.edit)
    yield f"{count(len(proposal.advice), 'DGD')}, {edits or 'nothing'} to edit."


def _additions(proposal: Proposal) -> dict[str, list[Addition]]:
    by_file: dict[str, list[Addition]] = {}
    for advice in proposal.advice:
        if edit := advice.edit:
            manifest = advice.before.manifest
            addition = Addition(manifest.line, manifest.body["metadata"]["name"], edit.components, FIELD, edit.version)
            by_file.setdefault(manifest.file, []).append(addition)
    return by_file
