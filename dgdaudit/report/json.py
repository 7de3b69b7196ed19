"""The report for programs, described by report.schema.json.

Reports are kept for years, so a field is never renamed, removed or given another meaning under one format version.
"""

from typing import Any, Final

import orjson

from dgdaudit import __version__
from dgdaudit.audit.results import ABSENT, Difference, Finding, HashCell, Report, Result, Upgrade
from dgdaudit.model.errors import FileError
from dgdaudit.model.inputs import Manifest, Skipped
from dgdaudit.model.objects import Json
from dgdaudit.model.release import Change
from dgdaudit.report.formats import Options
from dgdaudit.report.view.sections import notes_of
from dgdaudit.report.view.summary import Restarts, summarize

FORMAT_VERSION: Final = 1


def render(report: Report, options: Options) -> str:
    return orjson.dumps(document(report), option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE).decode()


def document(report: Report) -> Json:
    summary = summarize(report)
    changes = {change.name: change for finding in report.all_findings() for change in finding.changes}
    return {
        "format": "dgdaudit-report",
        "formatVersion": FORMAT_VERSION,
        "dgdaudit": __version__,
        "command": report.command,
        "arguments": list(map(_unicode, report.arguments)),
        "notices": summary.notices,
        "simulated": report.simulated,
        "masked": report.masked,
        "verdict": summary.verdict,
        "summary": {
            "dgds": len(report.results),
            "verdicts": {str(verdict): number for verdict, number in summary.counts.items()},
            "restarts": _restarts(summary.restarts),
            "restartsByProvider": {str(provider): _restarts(cost) for provider, cost in summary.by_provider.items()},
            "waived": summary.waived,
        },
        "releases": [_present(column, "name", "evidence", "commit", "operator") for column in report.releases],
        "hashKind": report.hash_kind,
        "findings": list(map(_finding, report.findings)),
        "results": list(map(_result, report.results)),
        "changes": {name: _change(change) for name, change in changes.items()},
        "outages": [
            {"from": outage.old, "to": outage.new} | _present(outage, "during", "seconds", "refused", "sent", "error")
            for outage in report.outages
        ],
        "witnesses": [
            {"from": witness.old, "to": witness.new} | _present(witness, "provider", "rule", "changes", "dgd")
            for witness in report.witnesses
        ],
        "assumptions": report.assumptions,
        "skipped": [_present(skipped, "what", "why") | _located(skipped) for skipped in report.skipped],
        "unreadable": [_located(error) | {"cause": error.cause} for error in report.unreadable],
        "otherKinds": report.other_kinds,
    }


def _present(source: object, *names: str) -> Json:
    return {name: value for name in names if (value := getattr(source, name)) is not None}


def _unicode(text: str) -> str:
    """A file's name need not be UTF-8, but JSON must be."""
    return text.encode(errors="backslashreplace").decode()


def _located(source: Manifest | Skipped | FileError) -> Json:
    return {"file": _unicode(source.file), **_present(source, "line")} if source.file else {}


def _restarts(cost: Restarts) -> Json:
    return _present(cost, "dgds", "components", "pods", "gpus")


def _change(change: Change) -> Json:
    values = {"remedyValues": dict(change.remedy_values)} if change.remedy_values else {}
    return _present(change, "since", "summary", "affects", "evidence", "pr", "link", "remedy") | values


def _result(result: Result) -> Json:
    metadata = result.manifest.body["metadata"]
    return {
        "namespace": metadata["namespace"],
        "name": metadata["name"],
        **_located(result.manifest),
        "namespaceAssumed": result.manifest.namespace_assumed,
        "verdict": result.verdict,
        "hashes": {release: cell.value for release, cell in result.hashes.items()},
        "hashDetails": {release: _cell(cell) for release, cell in result.hashes.items()},
        "upgrades": list(map(_upgrade, result.upgrades)),
        "notes": notes_of(result),
    }


def _cell(cell: HashCell) -> Json:
    details = _present(cell, "algorithm", "changed", "missing")
    if cell.differences:
        details["differences"] = [
            _with_sides(_present(difference, "path", "reordered"), difference) for difference in cell.differences
        ]
    if cell.hashed is not None:
        details["input"] = cell.hashed
    return details


def _upgrade(upgrade: Upgrade) -> Json:
    cost = upgrade.cost
    described: Json = {
        "from": upgrade.old,
        "to": upgrade.new,
        "provider": upgrade.provider,
        "direct": upgrade.direct,
        "verdict": upgrade.verdict,
        "cost": {"components": cost.components, "pods": cost.pods, "gpus": cost.gpus},
        "findings": list(map(_finding, upgrade.findings)),
    }
    if upgrade.workloads:
        described["workloads"] = [
            {
                "object": workload.object,
                "generationBefore": workload.generation_before,
                "generationAfter": workload.generation_after,
                "newReplicaSets": workload.new_replica_sets,
            }
            for workload in upgrade.workloads
        ]
    return described


def _finding(finding: Finding) -> Json:
    described = _with_sides(_present(finding, "rule", "verdict", "message", "component", "object", "path"), finding)
    described["changes"] = [_present(change, "name", "pr", "link") for change in finding.changes]
    if finding.affected:
        described["affected"] = finding.affected
    return described | _present(finding, "remedy", "waived")


def _with_sides(described: dict[str, Any], source: Finding | Difference) -> Json:
    """A side that is absent has no key, since null is a value."""
    if source.old is not ABSENT:
        described["old"] = source.old
    if source.new is not ABSENT:
        described["new"] = source.new
    return described
