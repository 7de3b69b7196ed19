"""The runbook as markdown."""

import shlex
from collections.abc import Callable, Iterator
from dataclasses import replace

import yaml

from dgdaudit.audit.chart.rules import WEBHOOK_OUTAGE
from dgdaudit.audit.results import Finding, Report, Result, Upgrade, Verdict
from dgdaudit.audit.rules import GROVE_UPGRADE_NEEDED
from dgdaudit.audit.runbook import Runbook, Stage
from dgdaudit.model.words import count, some
from dgdaudit.report.gfm import code, fenced, prose, table
from dgdaudit.report.view.summary import summarize
from dgdaudit.report.view.words import repeat_command

_LISTED = 10


def render_runbook(runbook: Runbook) -> str:
    return "\n\n".join(_blocks(runbook)) + "\n"


def _blocks(runbook: Runbook) -> Iterator[str]:
    report, stages = runbook.report, runbook.stages
    summary = summarize(report)
    yield f"# Upgrading the Dynamo operator from {stages[0].old} to {stages[-1].new}"
    tally = ", ".join(f"{number} {verdict}" for verdict, number in summary.counts.items() if number)
    yield f"With step 1 done: **{summary.verdict}**. Restarts: {summary.restarts}. DGDs: {tally}."
    yield _point_of_no_return(stages)
    yield from (f"**{prose(notice)}**" for notice in report.notices)
    yield "## 1. Before the upgrade"
    yield from _preparations(runbook)
    for number, stage in enumerate(stages, 2):
        yield f"## {number}. Upgrade from {stage.old} to {stage.new}"
        yield from _stage(stage, _during(report, stage))
    yield "## Assumed"
    yield _bullets([*map(prose, report.assumptions), f"Made with {code(repeat_command(report))}."])


def _point_of_no_return(stages: tuple[Stage, ...]) -> str:
    for stage in stages:
        if stage.rollback_blockers or stage.rollback_doubts:
            outcome = "does not work" if stage.rollback_blockers else "could not be checked"
            return f"**Last point from which a rollback works: {stage.old}.** Going back from {stage.new} {outcome}."
    return f"**Last point from which a rollback works: {stages[-1].new}**, one hop back at a time."


def _preparations(runbook: Runbook) -> Iterator[str]:
    report = runbook.report
    yield "Save the DGDs, and let every rollout finish:"
    yield fenced("kubectl get dynamographdeployments --all-namespaces -o yaml > dgds-before.yaml", "sh")
    if runbook.values:
        yield f"Save these Helm values as {code(runbook.values_file)}. The commands below use them."
        yield fenced(yaml.safe_dump(runbook.values), "yaml")
    if runbook.preparations:
        yield _bullets(
            [f"{code(it.dgd)} ({code(it.place)}): {prose(' '.join(it.sentences))}" for it in runbook.preparations]
        )
    if runbook.fix_command:
        yield "Make those edits, and apply the edited manifests:"
        yield fenced(shlex.join(runbook.fix_command), "sh")
    unchecked = [*map(str, report.unreadable), *(f"{skipped.what}: {skipped.why}" for skipped in report.skipped)]
    if unchecked:
        yield "Not checked:"
        yield _bullets(list(map(prose, unchecked)))


def _during(report: Report, stage: Stage) -> Report:
    def within(result: Result) -> Result:
        return replace(
            result, upgrades=tuple(up for up in result.upgrades if (up.old, up.new) == (stage.old, stage.new))
        )

    return replace(report, results=tuple(map(within, report.results)))


def _stage(stage: Stage, report: Report) -> Iterator[str]:
    upgrades = [(result.manifest.key, upgrade) for result in report.results for upgrade in result.upgrades]
    for verdict, lead in ((Verdict.BREAKS, "**Stop: settle these first.**"), (Verdict.UNKNOWN, "**Not known:**")):
        if lines := _findings(upgrades, verdict):
            yield from (lead, _bullets(lines))
    if stage.grove:
        old, new = stage.grove
        if old == new:
            yield f"Grove stays at {new}."
        else:
            how = "the chart upgrades it" if stage.grove_bundled else "upgrade it and its CRDs with this hop"
            yield f"Grove moves from {old} to {new}: {how}."
    if lines := _findings(upgrades, Verdict.WARNS, lambda rule: rule == GROVE_UPGRADE_NEEDED.id):
        yield from ("**Upgrading Grove restarts pods:**", _bullets(lines))
    yield fenced(shlex.join(stage.command), "sh")
    yield from _restarts(upgrades, report)
    yield from _chart(stage.chart_findings)
    if lines := _findings(upgrades, Verdict.WARNS, lambda rule: rule != GROVE_UPGRADE_NEEDED.id):
        yield from ("**Afterwards:**", _bullets(lines))
    yield from _rollback(stage)


def _restarts(upgrades: list[tuple[str, Upgrade]], report: Report) -> Iterator[str]:
    rolling = sorted(((dgd, up) for dgd, up in upgrades if up.cost.restarts), key=lambda pair: -pair[1].cost.gpus)
    if not rolling:
        unknown = any(upgrade.verdict is Verdict.UNKNOWN for _, upgrade in upgrades)
        yield "**Restarts:** none that is known." if unknown else "**Restarts:** none."
        return
    yield f"**Restarts:** {summarize(report).restarts}. Wait until every DGD is ready again."
    providers: dict[tuple[str, ...], list[str]] = {}
    for dgd, upgrade in rolling:
        cost = upgrade.cost
        causes = {change.name for it in upgrade.findings if it.verdict is Verdict.ROLLS for change in it.changes}
        row = (
            code(dgd),
            str(cost.gpus),
            str(cost.pods),
            ", ".join(map(code, sorted(cost.components))),
            ", ".join(sorted(causes)),
        )
        providers.setdefault(row, []).append(upgrade.provider)
    rows = ([*row, ", ".join(dict.fromkeys(under))] for row, under in providers.items())
    yield table(["DGD", "GPUs", "Pods", "Components", "Cause", "Under"], rows)


def _chart(findings: tuple[Finding, ...] | None) -> Iterator[str]:
    if findings is None:
        yield (
            "**Write outage:** expect DGD writes to be refused while the operator restarts, as with the chart's default"
            " of one replica, Recreate and fail-closed webhooks. Pause GitOps syncs and autoscalers. `--charts` checks"
            " your values, and `dgdaudit handoff` measures it."
        )
        return
    outages = [finding for finding in findings if finding.rule == WEBHOOK_OUTAGE.id]
    yield "**Write outage:** " + (" ".join(prose(it.message) for it in outages) or "none expected with these values.")
    others = [it for it in findings if it.rule != WEBHOOK_OUTAGE.id and it.verdict is not Verdict.SAFE]
    if others:
        yield "**The chart:**"
        yield _bullets(list(dict.fromkeys(f"{it.verdict}, {code(it.rule)}: {prose(it.message)}" for it in others)))


def _rollback(stage: Stage) -> Iterator[str]:
    if reasons := stage.rollback_blockers or stage.rollback_doubts:
        yield f"**Rollback to {stage.old}:** " + ("does not work." if stage.rollback_blockers else "not known.")
        yield _bullets([*map(prose, reasons[:_LISTED]), *["And more."] * (len(reasons) > _LISTED)])
    else:
        cost = f"replaces pods of {count(stage.rollback_rolls, 'DGD')}" if stage.rollback_rolls else "replaces no pod"
        yield f"**Rollback to {stage.old}:** works by the rules, and {cost}."


def _findings(
    upgrades: list[tuple[str, Upgrade]], verdict: Verdict, wanted: Callable[[str], bool] = lambda _: True
) -> list[str]:
    dgds: dict[tuple[str, str, str | None], dict[str, None]] = {}
    for dgd, upgrade in upgrades:
        for finding in upgrade.findings:
            if finding.verdict is verdict and not finding.waived and wanted(finding.rule):
                dgds.setdefault((finding.rule, finding.message, finding.remedy), {})[code(dgd)] = None
    return [
        f"{code(rule)} in {some(list(names), _LISTED)}: {prose(message.rstrip('.'))}. {prose(remedy or '')}".rstrip()
        for (rule, message, remedy), names in dgds.items()
    ]


def _bullets(lines: list[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)
