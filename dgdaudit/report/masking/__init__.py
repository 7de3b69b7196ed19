"""Reports get posted in public, so what the user wrote is replaced by tokens. What the operator added is the finding,
and stays."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar

import orjson

from dgdaudit.audit import rules
from dgdaudit.audit.results import Difference, Finding, HashCell, Report, Result, Witness
from dgdaudit.model.errors import FileError
from dgdaudit.model.objects import Json
from dgdaudit.report.masking.objects import Masker, StrictMasker
from dgdaudit.report.masking.tokens import Tokens
from dgdaudit.report.masking.written import Written, text_of

_SET_OPTION = re.compile(r"--((from|to)-)?set(-[a-z]+)?")
_ASSIGNED = re.compile(r"=(.*?)(?=(?<!\\),[\w./\\\[\]-]+=|\Z)", re.DOTALL)
_UNEXPLAINED = frozenset({rules.NOT_REPRODUCED.id, rules.MID_ROLLOUT.id})
_Shown = TypeVar("_Shown", Finding, Difference)


def mask(report: Report) -> Report:
    """The report without private values. Its manifests' bodies are left as they are: no format prints them."""
    return ReportMasker(report).masked()


def mask_text(text: str, manifests: Iterable[Json] = (), values: Iterable[Json] = ()) -> str:
    """For an error or a log line outside a report."""
    return Masker(Written(manifests, values), Tokens()).prose(text)


class ReportMasker:
    """One set of tokens for a report and for whatever is published with it."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self._tokens = Tokens()
        self._helm = self.masker_for(())

    def masker_for(self, bodies: Iterable[Json]) -> Masker:
        return Masker(Written(bodies, self._report.values), self._tokens)

    @cached_property
    def fleet(self) -> Masker:
        """For text that may speak of any DGD. Slow on a large fleet, and so made only when there is such text."""
        return self.masker_for(result.manifest.body for result in self._report.results)

    @property
    def _ran_operators(self) -> bool:
        return self._report.command != "matrix"

    def masked(self) -> Report:
        report = self._report
        general = self.fleet if self._ran_operators else self._helm
        return replace(
            report,
            masked=True,
            results=tuple(map(self._result, report.results)),
            findings=tuple(self._finding(finding, self.fleet) for finding in report.findings),
            releases=tuple(replace(column, operator=_prose(self._helm, column.operator)) for column in report.releases),
            notices=tuple(map(general.prose, report.notices)),
            assumptions=tuple(map(general.prose, report.assumptions)),
            skipped=tuple(replace(skipped, why=general.prose(skipped.why)) for skipped in report.skipped),
            unreadable=tuple(FileError(e.file, e.line, general.prose(e.cause)) for e in report.unreadable),
            outages=tuple(replace(outage, error=_prose(self.fleet, outage.error)) for outage in report.outages),
            witnesses=tuple(map(self._witness, report.witnesses)),
            arguments=tuple(self._arguments()),
            values=(),
        )

    def _result(self, result: Result) -> Result:
        cells = result.hashes.values()
        if not (
            result.notes
            or result.manifest.hints
            or any(upgrade.findings for upgrade in result.upgrades)
            or any(cell.differences or cell.hashed or cell.missing for cell in cells)
        ):
            return result
        masker = self.masker_for([result.manifest.body])
        findings = (finding for upgrade in result.upgrades for finding in upgrade.findings)
        if any(finding.rule in _UNEXPLAINED for finding in findings):
            masker = StrictMasker(masker.written, self._tokens)
        hints = tuple(map(masker.prose, result.manifest.hints))
        return replace(
            result,
            manifest=replace(result.manifest, hints=hints) if hints else result.manifest,
            hashes={release: _cell(cell, masker) for release, cell in result.hashes.items()},
            upgrades=tuple(
                replace(upgrade, findings=tuple(self._finding(finding, masker) for finding in upgrade.findings))
                for upgrade in result.upgrades
            ),
            notes=tuple(map(masker.prose, result.notes)),
        )

    def _finding(self, finding: Finding, masker: Masker) -> Finding:
        # A real operator's log, which a message may quote, is about every DGD at once.
        reader = self.fleet if self._ran_operators else masker
        message, remedy = reader.prose(finding.message), _prose(masker, finding.remedy)
        if message != finding.message or remedy != finding.remedy:
            finding = replace(finding, message=message, remedy=remedy)
        return _sides(finding, masker, finding.component)

    def every_value(self, value: Json) -> Any:
        return _each_leaf(value, lambda leaf: self._tokens.of(text_of(leaf)))

    def _witness(self, witness: Witness) -> Witness:
        """It is anonymised already, and must keep the plain values that make it show its finding."""
        dgd = _each_leaf(witness.dgd, lambda leaf: self.fleet.scrub(leaf) if isinstance(leaf, str) else leaf)
        return replace(witness, dgd=dgd)

    def _arguments(self) -> Iterator[str]:
        arguments = self._report.arguments
        for previous, argument in zip(("", *arguments), arguments, strict=False):
            option, equals, assignments = argument.partition("=")
            if _SET_OPTION.fullmatch(previous):
                yield self._assignments(argument)
            elif _SET_OPTION.fullmatch(option):
                yield option + equals + self._assignments(assignments)
            else:
                yield self._tokens.in_urls(argument)

    def _assignments(self, text: str) -> str:
        return _ASSIGNED.sub(lambda match: "=" + self._tokens.of(match[1]), text)


def _each_leaf(value: Any, change: Callable[[Any], Any]) -> Any:
    if isinstance(value, dict):
        return {key: _each_leaf(item, change) for key, item in value.items()}
    return [_each_leaf(item, change) for item in value] if isinstance(value, list) else change(value)


def _prose(masker: Masker, text: str | None) -> str | None:
    return text and masker.prose(text)


def _sides(shown: _Shown, masker: Masker, component: str | None = None) -> _Shown:
    old, new = masker.at(shown.path, shown.old, component), masker.at(shown.path, shown.new, component)
    return shown if old == shown.old and new == shown.new else replace(shown, old=old, new=new)


def _cell(cell: HashCell, masker: Masker) -> HashCell:
    if not (cell.differences or cell.hashed or cell.missing):
        return cell
    return replace(
        cell,
        missing=_prose(masker, cell.missing),
        differences=tuple(_sides(difference, masker) for difference in cell.differences),
        hashed=cell.hashed and _hash_input(cell.hashed, masker),
    )


def _hash_input(hashed: str, masker: Masker) -> str:
    """Stays byte for byte what was hashed, unless it holds something to mask."""
    parsed = orjson.loads(hashed)
    masked = masker.at("", parsed)
    return hashed if masked == parsed else orjson.dumps(masked).decode()
