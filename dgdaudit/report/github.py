"""Workflow commands for GitHub Actions: an annotation on each DGD's line.

GitHub shows ten annotations of each level for a step, so a DGD gets one, and the worst come first.
"""

from collections.abc import Iterable, Iterator
from pathlib import PurePath

from dgdaudit.audit.results import Report, Verdict
from dgdaudit.report.formats import Options
from dgdaudit.report.view.groups import group_findings
from dgdaudit.report.view.lines import deciding, group_lines, standing
from dgdaudit.report.view.matrix import Matrix
from dgdaudit.report.view.sections import closing
from dgdaudit.report.view.summary import summarize
from dgdaudit.report.view.words import printable, shorten

_MESSAGE_LIMIT = 4000
"""The runner cuts a message at 4,096 characters, without a word."""
_PROPERTY = str.maketrans({"%": "%25", ":": "%3A", ",": "%2C"})


def render(report: Report, options: Options) -> str:
    return "".join(f"{command}\n" for command in _commands(report, options))


def _commands(report: Report, options: Options) -> Iterator[str]:
    summary, matrix = summarize(report), Matrix(report)
    prefix = "simulated, " if report.simulated else ""
    about = [f"{section.title}: {item}" for section in closing(report, matrix) for item in section.items[:5]]
    yield _command("notice", f"{summary.title}: {prefix}{summary.verdict}", [*summary.notices, *summary.lines, *about])
    for error in report.unreadable:
        yield _command("error", "Could not be read", [str(error)], error.file, error.line)
    for group in group_findings(report.findings, ()):
        if group.verdict is not Verdict.SAFE:
            level = _level({group.verdict} if group.waived is None else set(), options)
            yield _command(level, f"{prefix}{group.verdict}: {group.title}", group_lines([group]))
    for row in matrix.rows:
        if row.verdict is Verdict.SAFE:
            continue
        findings = [finding for upgrade in row.result.upgrades for finding in upgrade.findings]
        groups = [group for group in group_findings((), [row]) if group.verdict is not Verdict.SAFE]
        cost = [f"Restarts {row.restarts}."] if row.restarts.dgds else []
        manifest = row.result.manifest
        yield _command(
            _level(standing(findings), options),
            f"{prefix}{row.verdict}: {manifest.key}",
            [f"{row.label}: {row.verdict}.", *cost, *group_lines(groups)],
            manifest.file,
            manifest.line,
        )
    for skipped in report.skipped:
        level = _level({Verdict.UNKNOWN}, options)
        yield _command(level, "Not checked", [f"{skipped.what}: {skipped.why}"], skipped.file, skipped.line)


def _level(verdicts: set[Verdict], options: Options) -> str:
    verdict = deciding(verdicts, options.failing)
    if verdict in options.failing:
        return "error"
    return "notice" if verdict is Verdict.SAFE else "warning"


def _command(level: str, title: str, lines: Iterable[str], file: str | None = None, line: int | None = None) -> str:
    properties = {"file": file and PurePath(file).as_posix(), "line": line, "title": title}
    listed = ",".join(
        f"{name}={printable(str(value)).translate(_PROPERTY)}" for name, value in properties.items() if value
    )
    message = shorten("\n".join(map(printable, lines)), _MESSAGE_LIMIT)
    return f"::{level} {listed}::" + message.replace("%", "%25").replace("\n", "%0A")
