"""The report as a test run: a test for each DGD, which fails when that DGD fails the audit."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from dgdaudit.audit.results import Finding, Report, Verdict
from dgdaudit.model.words import located
from dgdaudit.report.formats import Options
from dgdaudit.report.view.groups import group_findings
from dgdaudit.report.view.lines import deciding, group_lines, standing
from dgdaudit.report.view.matrix import Matrix
from dgdaudit.report.view.sections import closing
from dgdaudit.report.view.summary import summarize
from dgdaudit.report.view.words import printable


def render(report: Report, options: Options) -> str:
    summary, matrix = summarize(report), Matrix(report)
    root = Element("testsuites", name="dgdaudit")
    suite = _add(root, "testsuite", name=summary.title + (" (simulated)" if report.simulated else ""))
    properties = _add(suite, "properties")
    facts = {"verdict": summary.verdict, "simulated": str(report.simulated).lower(), "gpus": summary.restarts.gpus}
    for name, value in facts.items():
        _add(properties, "property", name=name, value=value)

    if report.findings or not report.results:
        case = _add(suite, "testcase", classname="upgrade", name=summary.title)
        _outcome(case, report.findings, group_lines(group_findings(report.findings, ())), "", options)
    for row in matrix.rows:
        manifest = row.result.manifest
        namespace = manifest.body["metadata"]["namespace"]
        case = _add(suite, "testcase", classname=namespace, name=row.label, file=manifest.file, line=manifest.line)
        hashes = ", ".join(f"{name} {matrix.text(row, column)}" for column, name in enumerate(matrix.releases))
        findings = [finding for upgrade in row.result.upgrades for finding in upgrade.findings]
        lines = [f"{matrix.title}: {hashes}", *group_lines(group_findings((), [row]))]
        _outcome(case, findings, lines, f"; restarts {row.restarts}" if row.restarts.dgds else "", options)
    for skipped in report.skipped:
        case = _add(suite, "testcase", classname="not checked", name=skipped.what, file=skipped.file, line=skipped.line)
        _add(case, "error" if Verdict.UNKNOWN in options.failing else "skipped", message=skipped.why)
    for error in report.unreadable:
        case = _add(suite, "testcase", classname="unreadable", name=located(error.file, error.line), file=error.file)
        _add(case, "error", message=error.cause)

    about = [f"{section.title}: {item}" for section in closing(report, matrix) for item in section.items]
    _add(suite, "system-out").text = _text([*summary.notices, *summary.lines, *about])
    tags = {"tests": "testcase", "failures": "testcase/failure", "errors": "testcase/error"}
    totals = {name: str(len(suite.findall(path))) for name, path in tags.items()}
    root.attrib |= totals
    suite.attrib |= totals | {"skipped": str(len(suite.findall("testcase/skipped")))}
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _outcome(case: Element, findings: Iterable[Finding], lines: Iterable[str], cost: str, options: Options) -> None:
    findings = list(findings)
    verdict = deciding(standing(findings), options.failing)
    rules = dict.fromkeys(item.rule for item in findings if item.verdict is verdict and item.waived is None)
    message = f"{verdict}: {', '.join(rules)}{cost}"
    if verdict in options.failing:
        details = _add(case, "error" if verdict is Verdict.UNKNOWN else "failure", type=verdict, message=message)
    else:
        if verdict is Verdict.UNKNOWN:  # Allowed, but never shown as passed.
            _add(case, "skipped", message=message)
        details = _add(case, "system-out")
    details.text = _text(lines)


def _add(parent: Element, tag: str, **attributes: object) -> Element:
    return SubElement(
        parent, tag, {name: printable(str(value)) for name, value in attributes.items() if value is not None}
    )


def _text(lines: Iterable[str]) -> str:
    return "\n".join(map(printable, lines))
