"""Audits two charts, and adds what only the catalog of releases knows."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from dgdaudit.audit.chart.audit import audit_charts
from dgdaudit.audit.chart.sides import ChartSide
from dgdaudit.audit.results import Column, Finding, Report, Verdict
from dgdaudit.catalog.releases import catalog
from dgdaudit.chart.sides import SideRequest, dgds_of, load_side, release_of
from dgdaudit.forecast.steps import obstacle_finding
from dgdaudit.live.charts import Chart
from dgdaudit.live.tools import KUBERNETES_VERSION
from dgdaudit.model.errors import UserError
from dgdaudit.model.inputs import Manifest
from dgdaudit.model.objects import Json, dig
from dgdaudit.model.words import count
from dgdaudit.rules.policy import refused_step

_NATS_CHANGE, _NATS_PATHS = "nats-off-by-default", ("global.nats.install", "infrastructure.natsAddress")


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
        obstacles = refused_step(before, after, new.values)
        yield from (obstacle_finding(obstacle) for obstacle in obstacles if obstacle.rule == "upgrade-path")


def _attributed(finding: Finding, old: ChartSide, new: ChartSide) -> Finding:
    if finding.path not in _NATS_PATHS or finding.verdict is Verdict.SAFE:
        return finding
    before, after = release_of(old.app_version), release_of(new.app_version)
    unset = dig(new.values, "global", "nats", "install") is None
    by_default = unset and not dig(new.config, "infrastructure", "natsAddress")
    if before and after and by_default and after.has(_NATS_CHANGE) and not before.has(_NATS_CHANGE):
        return replace(finding, changes=(catalog().changes[_NATS_CHANGE],))
    return finding


def _assumptions(old: SideRequest, new: SideRequest, dgds: int) -> Iterator[str]:
    yield f"The Helm release is {new.release} in {new.namespace}, on Kubernetes {KUBERNETES_VERSION}."
    yield "Templates saw no cluster: their lookups found nothing, and no API beyond Kubernetes' own."
    given = "your values" if old.values or new.values else "no values"
    yield f"The upgrade is given {given} and takes the new chart's defaults, as without --reuse-values."
    yield (
        f"Findings were checked against {count(dgds, 'DGD')}."
        if dgds
        else "No DGDs were given, so no finding names any."
    )
