"""`dgdaudit chart`: what an upgrade does outside the DGDs."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from dgdaudit.chart.report import chart_report
from dgdaudit.chart.sides import SideRequest
from dgdaudit.cli import options
from dgdaudit.cli.output import Output
from dgdaudit.cli.request import both_ends, configured
from dgdaudit.live.tilt import read_tilt
from dgdaudit.manifests.reader import Inputs, read_inputs
from dgdaudit.manifests.values import load_values, merge_values
from dgdaudit.model.errors import UserError
from dgdaudit.model.names import HELM_NAMESPACE, HELM_RELEASE

_CHART = "a version, a chart folder, a checkout, a .tgz, or an https:// or oci:// URL."
_CRDS = "A folder of CRDs, or the operator's image, where the chart has none."


def chart(
    paths: options.Paths = None,
    old: Annotated[str | None, typer.Option("--from", metavar="CHART", help=f"What is installed: {_CHART}")] = None,
    new: Annotated[str | None, typer.Option("--to", metavar="CHART", help="What to move to, in the same ways.")] = None,
    tilt: Annotated[
        Path | None, typer.Option(metavar="DIR", help="In place of --to: a checkout, with its Tilt settings.")
    ] = None,
    old_crds: Annotated[str | None, typer.Option("--from-crds", metavar="DIR|IMAGE", help=_CRDS)] = None,
    new_crds: Annotated[str | None, typer.Option("--to-crds", metavar="DIR|IMAGE", help=_CRDS)] = None,
    helm_release: Annotated[str, typer.Option(metavar="NAME", help="The name of the Helm release.")] = HELM_RELEASE,
    helm_namespace: Annotated[
        str | None, typer.Option(metavar="NAME", help=f"Its namespace. Default: {HELM_NAMESPACE}.")
    ] = None,
    namespace: options.Namespace = None,
    values: options.Values = None,
    old_values: options.FromValues = None,
    new_values: options.ToValues = None,
    assignments: options.Assignments = None,
    formats: options.Formats = None,
    outputs: options.Outputs = None,
    fail_on: options.FailOnOption = None,
    allow_unknown: options.AllowUnknown = False,
    show_values: options.ShowValues = False,
    offline: options.Offline = False,
    config_file: options.ConfigFile = None,
) -> None:
    """Audit the Helm chart and the CRDs of an upgrade. With PATHs, name the DGDs that each finding affects."""
    if tilt and new:
        raise UserError("--tilt names the candidate, so leave out --to")
    candidate = read_tilt(tilt) if tilt else None
    config = configured(
        config_file,
        old=old,
        new=str(candidate.source) if candidate else new,
        namespace=namespace,
        values=values,
        from_values=old_values,
        to_values=new_values,
        assignments=assignments,
    )
    output = Output.chosen(config, formats, outputs, fail_on, allow_unknown, show_values)
    old, new = both_ends(config)
    inputs = Inputs()
    if paths:
        inputs = read_inputs(options.checked(paths), config.namespace)
        inputs.require_manifests()

    def request(source: str, own: Sequence[Path], crds: str | None) -> SideRequest:
        given = load_values([*config.values, *own], config.assignments)
        # Both sides get Tilt's values, so that only the chart differs.
        given = merge_values(candidate.values, given) if candidate else given
        where = helm_namespace or (candidate.namespace if candidate else HELM_NAMESPACE)
        return SideRequest(source, given, crds, helm_release, where)

    sides = request(old, config.from_values, old_crds), request(new, config.to_values, new_crds)
    report = chart_report(*sides, inputs.manifests, offline=offline)
    report = replace(
        report,
        notices=candidate.notices if candidate else (),
        skipped=tuple(inputs.skipped),
        unreadable=tuple(inputs.unreadable),
    )
    output.emit(output.finished(report))
