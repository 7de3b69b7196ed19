"""`dgdaudit handoff`: the operators themselves, one after the other, on a real API server."""

import sys
from dataclasses import replace

from dgdaudit.audit.results import Report, Result
from dgdaudit.cli import handoff_options as own
from dgdaudit.cli import options
from dgdaudit.cli.examples import marked_as_examples, read_examples, with_example_upgrade
from dgdaudit.cli.output import Output
from dgdaudit.cli.request import configured, settings_among
from dgdaudit.handoff.choice import OperatorChoice
from dgdaudit.manifests.reader import read_inputs
from dgdaudit.model.errors import UserError


def handoff(
    paths: options.Paths = None,
    old: options.From = None,
    new: options.To = None,
    direct: options.Direct = False,
    origin: options.Origin = None,
    namespace: options.Namespace = None,
    choice: own.Choice = OperatorChoice.AUTO,
    from_manager: own.FromManager = None,
    from_source: own.FromSource = None,
    to_manager: own.ToManager = None,
    to_source: own.ToSource = None,
    from_image: own.FromImage = None,
    to_image: own.ToImage = None,
    from_chart: own.FromChart = None,
    to_chart: own.ToChart = None,
    tilt: own.Tilt = None,
    subject_file: own.SubjectFile = None,
    kind: own.Kind = False,
    context: own.Context = None,
    any_cluster: own.AnyCluster = False,
    keep: own.Keep = False,
    timeout: own.Timeout = None,
    provider: options.ProviderOption = None,
    values: options.Values = None,
    from_values: options.FromValues = None,
    to_values: options.ToValues = None,
    assignments: options.Assignments = None,
    pull_secrets: options.PullSecrets = None,
    formats: options.Formats = None,
    outputs: options.Outputs = None,
    bundle: own.Bundle = None,
    fail_on: options.FailOnOption = None,
    allow_unknown: options.AllowUnknown = False,
    show_values: options.ShowValues = False,
    show_input: options.ShowInput = False,
    config_file: options.ConfigFile = None,
    offline: options.Offline = False,
) -> None:
    """Prove what an upgrade does: run the old operator and then the new one on a real API server, and compare."""
    # Imported here, so that `dgdaudit --help` does not pay for them.
    from dgdaudit.bundle.archive import check_free
    from dgdaudit.bundle.write import write_bundle
    from dgdaudit.cli.handoff_plan import dynamo_plan
    from dgdaudit.cli.handoff_run import carry_out, masking_errors
    from dgdaudit.handoff.operators import Wanted
    from dgdaudit.handoff.plan import Place, subject_plan

    config = configured(config_file, **settings_among(locals()))
    output = Output.chosen(config, formats, outputs, fail_on, allow_unknown, show_values)
    place = Place(kind, context, any_cluster, keep, offline)
    ends = (
        Wanted(old or "", from_manager, from_source, from_image, from_chart),
        Wanted(new or "", to_manager, to_source, to_image, to_chart),
    )
    if bundle:
        check_free(bundle)
    if subject_file:
        dynamos = origin, provider, values, from_values, to_values, assignments, pull_secrets, tilt
        if any(dynamos) or choice is not OperatorChoice.AUTO:
            raise UserError(
                "--subject takes none of Dynamo's options: --operator, --tilt, --origin, --provider, values"
            )
        plan, inputs = subject_plan(subject_file, options.checked(paths), config.namespace, ends, place)
    else:
        if not paths:
            example = with_example_upgrade(config)
            config = replace(example, new=config.new) if tilt else example
        inputs = read_inputs(options.checked(paths), config.namespace) if paths else read_examples()
        inputs.require_manifests()
        inputs.require_distinct()
        plan = dynamo_plan(config, inputs, ends, choice, place, direct=direct, tilt_folder=tilt)

    with masking_errors(plan, inputs, show_values):
        evidence = carry_out(plan, inputs, place, timeout)
    report = output.finished(evidence.report(with_hash_inputs=show_input or bundle is not None))
    if not paths:
        report = marked_as_examples(report)
    if bundle:
        write_bundle(bundle, report, evidence.snapshots, evidence.logs(), show_values=show_values)
        print(f"Wrote {bundle}", file=sys.stderr)
    output.emit(report if show_input else _without_hash_inputs(report))


def _without_hash_inputs(report: Report) -> Report:
    def bare(result: Result) -> Result:
        return replace(result, hashes={name: replace(cell, hashed=None) for name, cell in result.hashes.items()})

    return replace(report, results=tuple(map(bare, report.results)))
