"""`dgdaudit plan`: an ordered runbook, made from the findings."""

import sys
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Annotated

import typer

from dgdaudit.audit.gate import ExitCode
from dgdaudit.audit.results import Result
from dgdaudit.audit.runbook import Preparation, Runbook
from dgdaudit.cli import options
from dgdaudit.cli.output import Output, check_destination, print_text, refuse_to_overwrite, write_file
from dgdaudit.cli.plan_stages import Planner
from dgdaudit.cli.request import configured, scenario_of, settings_among
from dgdaudit.forecast.forecaster import Forecaster
from dgdaudit.forecast.rollback import rollbacks
from dgdaudit.forecast.summary import matrix_report
from dgdaudit.manifests.reader import read_inputs
from dgdaudit.remedies.proposal import Proposal, propose
from dgdaudit.report.masking import ReportMasker
from dgdaudit.report.runbook import render_runbook

_VALUES_FILE = "dgdaudit-values.yaml"


def plan(
    paths: options.RequiredPaths,
    old: options.From = None,
    new: options.To = None,
    runtime_version: options.RuntimeVersion = None,
    charts: Annotated[bool, typer.Option("--charts", help="Also download and audit each hop's charts.")] = False,
    direct: options.Direct = False,
    origin: options.Origin = None,
    namespace: options.Namespace = None,
    provider: options.ProviderOption = None,
    values: options.Values = None,
    from_values: options.FromValues = None,
    to_values: options.ToValues = None,
    assignments: options.Assignments = None,
    pull_secrets: options.PullSecrets = None,
    file: Annotated[Path | None, typer.Option("--output", "-o", help="Default: standard output.")] = None,
    show_values: options.ShowValues = False,
    config_file: options.ConfigFile = None,
    offline: options.Offline = False,
) -> None:
    """Write a runbook in markdown: what to fix first, each hop's command and restarts, and how far rollback works."""
    config = configured(config_file, **settings_among(locals()))
    if file:
        check_destination(file, config)
    inputs = read_inputs(options.checked(paths), config.namespace)
    asked = scenario_of(config, inputs, direct=direct)
    inputs.require_manifests()

    proposal = propose(inputs.manifests, asked, runtime_version)
    scenario = proposal.values.scenario
    results = tuple(_hop_by_hop(advice.after) for advice in proposal.advice)
    manifests = [result.manifest for result in results]
    report = Output.chosen(config, show_values=show_values).finished(matrix_report(inputs, scenario, results))
    masker = ReportMasker(report)
    planner = Planner(scenario, config, str if show_values else masker.fleet.prose, show_values)
    extra_values = [_VALUES_FILE] * bool(proposal.values.values)
    stages = (
        planner.stage(*hop, back, extra_values, planner.chart_findings(*hop, manifests, offline) if charts else None)
        for hop, back in zip(pairwise(scenario.releases), rollbacks(manifests, Forecaster(scenario)), strict=True)
    )
    fix_command = (
        "dgdaudit",
        "fix",
        *("PATH" if path == "-" else path for path in paths),  # It edits files, so it reads no standard input.
        *planner.audit_options(direct),
        "--runtime-version",
        runtime_version or "",
    )
    runbook = Runbook(
        report if show_values else masker.masked(),
        proposal.values.values,
        _VALUES_FILE,
        tuple(_preparations(proposal)),
        (*fix_command, "--write") if any(advice.edit for advice in proposal.advice) else None,
        tuple(stages),
    )
    if file:
        refuse_to_overwrite(file, report)
        write_file(file, render_runbook(runbook))
    else:
        print_text(render_runbook(runbook))
    for error in runbook.report.unreadable:
        print(f"dgdaudit: {error}", file=sys.stderr)
    raise typer.Exit(ExitCode.BAD_INPUT if inputs.unreadable else ExitCode.PASSED)


def _hop_by_hop(result: Result) -> Result:
    return replace(result, upgrades=tuple(upgrade for upgrade in result.upgrades if not upgrade.direct))


def _preparations(proposal: Proposal) -> Iterator[Preparation]:
    for advice in proposal.advice:
        if advice.override:
            manifest = advice.before.manifest
            yield Preparation(manifest.key, manifest.place, tuple(advice.about_override()))
