"""`dgdaudit chart`: what an upgrade does outside the DGDs."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from dgdaudit.audit.chart.audit import audit_charts
from dgdaudit.audit.chart.sides import ChartSide
from dgdaudit.audit.results import Column, Finding, Report, Verdict
from dgdaudit.audit.rules import STEP_REFUSED
from dgdaudit.catalog.releases import catalog
from dgdaudit.cli import options
from dgdaudit.cli.chart_sides import SideRequest, dgds_of, load_side, release_of
from dgdaudit.cli.output import Output
from dgdaudit.cli.request import both_ends, configured
from dgdaudit.live.charts import Chart
from dgdaudit.live.rendering import NAMESPACE, RELEASE
from dgdaudit.live.tilt import SETTINGS_FILE, read_tilt
from dgdaudit.live.tools import KUBERNETES_VERSION
from dgdaudit.manifests.reader import Inputs, read_inputs
from dgdaudit.manifests.values import load_values, merge_values
from dgdaudit.model.errors import UserError
from dgdaudit.model.inputs import Manifest
from dgdaudit.model.objects import Json, dig

_CHART = "a version, a chart folder, a checkout, a .tgz, or an https:// or oci:// URL."
_CRDS = "A folder of CRDs, or the operator's image, where the chart has none."
_NATS_CHANGE, _NATS_PATHS = "nats-off-by-default", ("global.nats.install", "infrastructure.natsAddress")


def chart(
    paths: options.Paths = None,
    old: Annotated[str | None, typer.Option("--from", metavar="CHART", help=f"What is installed: {_CHART}")] = None,
    new: Annotated[str | None, typer.Option("--to", metavar="CHART", help="What to move to, in the same ways.")] = None,
    tilt: Annotated[
        Path | None, typer.Option(metavar="DIR", help="In place of --to: a checkout, with its Tilt settings.")
    ] = None,
    old_crds: Annotated[str | None, typer.Option("--from-crds", metavar="DIR|IMAGE", help=_CRDS)] = None,
    new_crds: Annotated[str | None, typer.Option("--to-crds", metavar="DIR|IMAGE", help=_CRDS)] = None,
    helm_release: Annotated[str, typer.Option(metavar="NAME", help="The name of the Helm release.")] = RELEASE,
    helm_namespace: Annotated[
        str | None, typer.Option(metavar="NAME", help=f"Its namespace. Default: {NAMESPACE}.")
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
        where = helm_namespace or (candidate.namespace if candidate else NAMESPACE)
        return SideRequest(source, given, crds, helm_release, where)

    sides = request(old, config.from_values, old_crds), request(new, config.to_values, new_crds)
    report = chart_report(*sides, inputs.manifests, offline=offline)
    unknown = candidate.unknown_settings if candidate else ()
    report = replace(
        report,
        notices=tuple(f"{SETTINGS_FILE}: {name} is not a setting that dgdaudit knows." for name in unknown),
        skipped=tuple(inputs.skipped),
        unreadable=tuple(inputs.unreadable),
    )
    output.emit(output.finished(report))


def chart_findings(
    old: str, new: str, old_values: Json, new_values: Json, manifests: Sequence[Manifest] = (), offline: bool = False
) -> list[Finding]:
    """Worst first. Raises UserError where a chart or Helm cannot be had."""
    return list(
        chart_report(SideRequest(old, old_values), SideRequest(new, new_values), manifests, offline=offline).findings
    )


def chart_report(
    old: SideRequest, new: SideRequest, manifests: Sequence[Manifest] = (), *, offline: bool = False
) -> Report:
    with ThreadPoolExecutor(2) as pool:
        (old_chart, before), (new_chart, after) = pool.map(load_side, (old, new), (offline, offline))
    if before.refused:
        raise UserError(
            f"Helm cannot render {old_chart.source} with these values, so that is not what is installed: "
            f"{before.refused}\nValues for one side alone go in --from-values and --to-values."
        )
    findings = audit_charts(before, after, dgds_of(manifests, before, after))
    names = (old_chart.version, new_chart.version + " (candidate)" * (new_chart.version == old_chart.version))
    return Report(
        "chart",
        releases=(_column(names[0], old_chart), _column(names[1], new_chart)),
        findings=(*_refused_step(before, after), *(_attributed(finding, before, after) for finding in findings)),
        assumptions=tuple(_assumptions(old, new, len(manifests))),
        values=(old.values, new.values),
    )


def _column(name: str, loaded: Chart) -> Column:
    return Column(
        name, "rendered", operator=f"chart {loaded.name} {loaded.version}, contents sha256:{loaded.digest[:16]}"
    )


def _refused_step(old: ChartSide, new: ChartSide) -> Iterator[Finding]:
    """The chart's preflight is a Job, which rendering does not run."""
    before, after = release_of(old.app_version), release_of(new.app_version)
    if before and after:
        from dgdaudit.rules.policy import refused_step

        for obstacle in refused_step(before, after, new.values):
            if obstacle.rule == "upgrade-path":
                message = f"{obstacle.message[0].upper()}{obstacle.message[1:]}."
                yield STEP_REFUSED.finding(
                    message, remedy=obstacle.remedy, changes=(catalog().changes[obstacle.change],)
                )


def _attributed(finding: Finding, old: ChartSide, new: ChartSide) -> Finding:
    if finding.path not in _NATS_PATHS or finding.verdict is Verdict.SAFE:
        return finding
    before, after = release_of(old.app_version), release_of(new.app_version)
    by_default = dig(new.values, "global", "nats", "install") is None and not dig(
        new.config, "infrastructure", "natsAddress"
    )
    if before and after and by_default and after.has(_NATS_CHANGE) and not before.has(_NATS_CHANGE):
        return replace(finding, changes=(catalog().changes[_NATS_CHANGE],))
    return finding


def _assumptions(old: SideRequest, new: SideRequest, dgds: int) -> Iterator[str]:
    yield f"The Helm release is {new.release} in {new.namespace}, on Kubernetes {KUBERNETES_VERSION}."
    yield "Templates saw no cluster: their lookups found nothing, and no API beyond Kubernetes' own."
    given = "your values" if old.values or new.values else "no values"
    yield f"The upgrade is given {given} and takes the new chart's defaults, as without --reuse-values."
    yield (
        f"Findings were checked against {dgds} DGD{'s' * (dgds > 1)}."
        if dgds
        else "No DGDs were given, so no finding names any."
    )
