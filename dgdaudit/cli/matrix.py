"""`dgdaudit matrix`: the verdict by the rules alone."""

from dataclasses import replace
from typing import Annotated

import typer

from dgdaudit.cli import options
from dgdaudit.cli.examples import marked_as_examples, read_examples, with_example_upgrade
from dgdaudit.cli.output import Output
from dgdaudit.cli.request import configured, scenario_of, settings_among
from dgdaudit.forecast.fleet import results
from dgdaudit.forecast.forecaster import Forecaster
from dgdaudit.forecast.summary import matrix_report
from dgdaudit.manifests.reader import read_inputs
from dgdaudit.model.errors import UserError


def matrix(
    paths: options.Paths = None,
    old: options.From = None,
    new: options.To = None,
    direct: options.Direct = False,
    origin: options.Origin = None,
    namespace: options.Namespace = None,
    cluster: Annotated[
        bool,
        typer.Option(
            "--cluster", help="Read the DGDs from a cluster, in place of PATH.", rich_help_panel=options.CLUSTER
        ),
    ] = False,
    context: options.Context = None,
    all_namespaces: options.AllNamespaces = False,
    selector: options.Selector = None,
    provider: options.ProviderOption = None,
    values: options.Values = None,
    from_values: options.FromValues = None,
    to_values: options.ToValues = None,
    assignments: options.Assignments = None,
    pull_secrets: options.PullSecrets = None,
    formats: options.Formats = None,
    outputs: options.Outputs = None,
    fail_on: options.FailOnOption = None,
    allow_unknown: options.AllowUnknown = False,
    show_values: options.ShowValues = False,
    show_input: options.ShowInput = False,
    minimize: Annotated[
        bool,
        typer.Option(
            "--minimize",
            help="Add the smallest anonymised DGD for each kind of finding.",
            rich_help_panel=options.OUTPUT,
        ),
    ] = False,
    config_file: options.ConfigFile = None,
    _offline: options.Offline = False,
) -> None:
    """Predict what an upgrade does to each DGD: its hashes, what restarts or breaks, and why."""
    config = configured(config_file, **settings_among(locals()))
    output = Output.chosen(config, formats, outputs, fail_on, allow_unknown, show_values)
    examples = not paths and not cluster
    if cluster:
        if paths:
            raise UserError("--cluster reads the DGDs from the cluster, so give no PATH")
        from dgdaudit.cli.export import cluster_inputs

        inputs = cluster_inputs(context, namespace, all_namespaces, selector)
    elif context or all_namespaces or selector:
        raise UserError("--context, --all-namespaces and --selector need --cluster")
    elif examples:
        config = with_example_upgrade(config)
        inputs = read_examples()
    else:
        inputs = read_inputs(options.checked(paths), config.namespace)
    inputs.require_manifests()
    scenario = scenario_of(config, inputs, direct=direct, show_input=show_input)

    found = results(Forecaster(scenario), inputs.manifests)
    report = output.finished(matrix_report(inputs, scenario, tuple(found)))
    if minimize:
        from dgdaudit.forecast.witnesses import witnesses

        report = replace(report, witnesses=tuple(witnesses(report.results, scenario)))
    if examples:
        report = marked_as_examples(report)
    output.emit(report)
