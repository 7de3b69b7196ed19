"""The report for a bug issue, a pull request or a job summary."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Final, TypeVar

import yaml

from dgdaudit import __version__
from dgdaudit.audit.results import Report, Verdict
from dgdaudit.model.release import Change
from dgdaudit.model.words import count, some
from dgdaudit.report.formats import Options
from dgdaudit.report.gfm import code, fenced, folded, prose, table
from dgdaudit.report.masking.tokens import TOKEN
from dgdaudit.report.view.groups import Group, by_message, group_findings
from dgdaudit.report.view.matrix import Matrix
from dgdaudit.report.view.sections import INEXACT, MASKED, Section, closing, problems
from dgdaudit.report.view.sides import Sides, focused
from dgdaudit.report.view.summary import MEANING, summarize
from dgdaudit.report.view.words import repeat_command, shorten

LIMIT: Final = 65_536
"""GitHub's, for the body of an issue or a comment."""
_UNFOLDED_ROWS = 15
_CAUSES_ON_TOP = 8
_T = TypeVar("_T")


@dataclass(frozen=True, slots=True)
class _Budget:
    rows: int
    groups: int
    items: int
    names: int
    characters: int


_BUDGETS: Final = (
    _Budget(rows=300, groups=100, items=50, names=20, characters=20_000),
    _Budget(rows=200, groups=60, items=10, names=5, characters=4000),
    _Budget(rows=100, groups=40, items=5, names=3, characters=2000),
    _Budget(rows=40, groups=40, items=3, names=2, characters=1000),
    _Budget(rows=30, groups=20, items=3, names=2, characters=1000),
    _Budget(rows=15, groups=10, items=2, names=1, characters=400),
    _Budget(rows=5, groups=3, items=1, names=1, characters=80),
)


def render(report: Report, options: Options) -> str:
    issue = _Issue(report)
    for budget in _BUDGETS:
        text = issue.within(budget)
        if len(text.encode()) <= LIMIT:
            break
    return text


class _Issue:
    def __init__(self, report: Report) -> None:
        self.report, self.summary, self.matrix = report, summarize(report), Matrix(report)
        self.groups = group_findings(report.findings, self.matrix.rows)
        self.input_changes = self.matrix.input_changes()
        self.sections = closing(report, self.matrix)
        self.budget = _BUDGETS[0]
        self.cut: dict[str, int] = {}

    def within(self, budget: _Budget) -> str:
        self.budget, self.cut = budget, {}
        body = [
            *(block for section in problems(self.report) for block in (f"### {section.title}", self._list(section))),
            *self._matrix(),
            *self._findings(),
            *self._witnesses(),
            *self._about(),
        ]
        text = "\n\n".join([*self._top(), *self._what_was_cut(), *body])
        masking = f"\n\n{prose(MASKED)}" if self.report.masked and TOKEN.search(text) else ""
        return f"{text}{masking}\n"

    def _first(self, items: Sequence[_T], limit: int, noun: str) -> Sequence[_T]:
        if len(items) > limit:
            self.cut[noun] = self.cut.get(noun, 0) + len(items) - limit
        return items[:limit]

    def _short(self, text: str) -> str:
        return shorten(text, self.budget.characters)

    def _prose(self, text: str) -> str:
        return prose(self._short(text))

    def _code(self, text: str) -> str:
        return code(self._short(text))

    def _focused(self, sides: Sides) -> Sides:
        return focused(sides, self.budget.characters // 4)

    def _names(self, names: Iterable[str]) -> str:
        return some([*map(self._code, names)], self.budget.names)

    def _top(self) -> Iterator[str]:
        summary = self.summary
        for notice in self._first(summary.notices, self.budget.items + 2, "notice"):
            yield f"> **Note:** {self._prose(notice)}"
        meaning = "" if summary.verdict is Verdict.SAFE else f" ({MEANING[summary.verdict]})"
        yield f"## {self._prose(summary.title)}: {summary.verdict}{meaning}"
        if summary.lines:
            yield "\n".join(f"- **{prose(line)}**" for line in summary.lines)
        causes = [group for group in self.groups if group.verdict is not Verdict.SAFE]
        shown = causes[: min(_CAUSES_ON_TOP, self.budget.groups)]
        if shown:
            yield table(
                ["Verdict", "Cause", "Where", "What changed"],
                ([group.label, self._code(group.title), self._prose(group.scope), self._why(group)] for group in shown),
            )
        if len(causes) > len(shown):
            yield f"And {count(len(causes) - len(shown), 'lesser cause')}."

    def _why(self, group: Group) -> str:
        causes = [f"{self._prose(change.summary)} {_reference(change)}" for change in group.changes[:3]]
        return " ".join(causes) or prose(
            shorten(next(iter(group.variants.values())).message, min(300, self.budget.characters))
        )

    def _what_was_cut(self) -> Iterator[str]:
        if self.cut:
            left_out = ", ".join(count(number, noun) for noun, number in self.cut.items())
            yield f"Cut to fit an issue: {left_out}. `--format html` and `--format json` hold everything."

    def _matrix(self) -> Iterator[str]:
        matrix = self.matrix
        if not matrix.rows:
            return
        yield f"### {matrix.title}"
        columns = range(len(matrix.releases))
        releases = [
            self._prose(f"{name} ({matrix.algorithm(column)})" if matrix.algorithms[column] else name)
            for column, name in enumerate(matrix.releases)
        ]
        header = ["DGD", *releases, "Verdict", "GPUs", "Pods"]
        rows = [
            [
                self._code(row.label),
                *(("**{}**" if row.cells[c].changed else "{}").format(code(matrix.text(row, c))) for c in columns),
                row.verdict,
                str(row.restarts.gpus),
                str(row.restarts.pods),
            ]
            for row in self._first(matrix.rows, self.budget.rows, "matrix row")
        ]
        yield table(header, rows[:_UNFOLDED_ROWS])
        if more := rows[_UNFOLDED_ROWS:]:
            yield folded(f"The next {count(len(more), 'DGD')}", [table(header, more)])
        yield prose(f"{matrix.legend} GPUs and pods are those that restart.")
        if changes := self._first(self.input_changes, self.budget.items, "hash-input difference"):
            differences = (
                [
                    self._prose(change.step),
                    *map(self._code, (change.path, *self._focused(change.sides))),
                    self._names(change.labels),
                ]
                for change in changes
            )
            yield folded("What differs in the hash input", [table(["Step", "Path", "Old", "New", "DGDs"], differences)])
        if inputs := self._first(matrix.hash_inputs(), self.budget.items, "hash input"):
            yield folded("Hash inputs", (block for heading, text in inputs for block in self._input(heading, text)))

    def _input(self, heading: str, hashed: str) -> Iterator[str]:
        yield self._code(heading) + (f" {INEXACT}" if self.report.masked and TOKEN.search(hashed) else "")
        yield fenced(self._short(hashed), "json")

    def _findings(self) -> Iterator[str]:
        if self.groups:
            yield "### Findings"
        for group in self._first(self.groups, self.budget.groups, "finding group"):
            yield f"#### {group.label}: {self._code(group.title)}" + (
                f" ({self._prose(group.scope)})" if group.scope else ""
            )
            facts = [
                *([] if group.waived is None else [f"**Waived:** {self._prose(group.waived)}"]),
                *(
                    f"**Cause:** {self._prose(change.summary)} {_reference(change)}"
                    for change in self._first(group.changes, self.budget.items + 2, "cause")
                ),
                *([f"**DGDs:** {self._names(group.affected)}"] if group.affected else []),
                *(f"**Remedy:** {self._prose(text)}" for text in self._first(group.advice, self.budget.names, "hint")),
            ]
            if facts:
                yield "\n".join(f"- {fact}" for fact in facts)
            yield folded("Details", self._details(group))

    def _details(self, group: Group) -> Iterator[str]:
        shown = self._first(group.distinct(), self.budget.items, "detail")
        for (rule, message), variants in by_message(shown).items():
            yield f"{code(rule)}: {self._prose(message)}"
            for variant in variants:
                lines = [f"@@ {self._short(variant.path)} @@"] if variant.path else []
                if variant.sides:
                    lines += map("{} {}".format, "-+", self._focused(variant.sides))
                if lines:
                    yield fenced("\n".join(lines), "diff")
                if where := variant.places.named(self.budget.names):
                    example = " The values shown are those of the first." if variant.is_example else ""
                    yield f"In {self._prose('; '.join(where))}.{example}"

    def _witnesses(self) -> Iterator[str]:
        shows: dict[str, list[str]] = {}
        for witness in self.report.witnesses:
            names = ", ".join(map(code, (witness.rule, *witness.changes)))
            line = f"{names}: {self._prose(f'{witness.old} to {witness.new} under {witness.provider}')}"
            shows.setdefault(yaml.safe_dump(witness.dgd, sort_keys=False), []).append(line)
        # Half a manifest is of no use, so one that is too long is left out whole.
        fitting = sum(len(text) <= 4 * self.budget.characters for text in shows)
        shown = self._first(sorted(shows, key=len), min(fitting, self.budget.groups), "manifest")
        if shown:
            yield "### Smallest DGDs that show it"
        for text in shown:
            yield "\n".join(f"- {line}" for line in self._first(shows[text], self.budget.groups, "line"))
            yield folded("Manifest", [fenced(text, "yaml")])

    def _list(self, section: Section) -> str:
        return "\n".join(f"- {self._prose(item)}" for item in self._first(section.items, self.budget.groups, "line"))

    def _about(self) -> Iterator[str]:
        yield "### About this run"
        for section in self.sections:
            items = self._list(section)
            yield folded(section.title, [items]) if len(section.items) > 10 else f"**{section.title}**\n\n{items}"
        yield f"Made by dgdaudit {__version__}." + (" To repeat it:" if self.report.arguments else "")
        if self.report.arguments:
            yield fenced(self._short(repeat_command(self.report)), "sh")


def _reference(change: Change) -> str:
    return f"([PR {change.pr}]({change.link}))" if change.link else ""
