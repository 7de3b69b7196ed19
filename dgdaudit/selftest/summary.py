"""What a selftest prints."""

import textwrap
from collections.abc import Iterator

import orjson

from dgdaudit.selftest.campaign import Tally
from dgdaudit.selftest.trial import AGREEING, Outcome, Trial

_HEADINGS = ("release", "provider", "step", "agree", "(refused", "failed)", "unsupported", "no proof", "disagree")
_COUNTED = (Outcome.REFUSED, Outcome.FAILED, Outcome.UNSUPPORTED, Outcome.NO_PROOF, Outcome.DISAGREE)
_TEXT_COLUMNS = 3
_MOST_REASONS, _MOST_DIFFERENCES, _LONGEST_VALUE = 5, 3, 300


def count_lines(tally: Tally) -> Iterator[str]:
    rows: list[tuple[str, ...]] = [_HEADINGS]
    for row, counts in tally.counts.items():
        numbers = (sum(counts[outcome] for outcome in AGREEING), *(counts[outcome] for outcome in _COUNTED))
        step = f"from {row.taken_from}" if row.taken_from else "create"
        rows.append((row.release, row.provider, step, *map(str, numbers)))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for cells in rows:
        yield "  ".join(
            cell.ljust(width) if column < _TEXT_COLUMNS else cell.rjust(width)
            for column, (cell, width) in enumerate(zip(cells, widths, strict=True))
        )
    yield "\nRefused and failed count among those that agree: both engines said so."
    for (outcome, reason), count in tally.reasons.most_common(_MOST_REASONS):
        yield f"{count} {outcome}: " + textwrap.indent(reason, "  ").lstrip()
    if (more := len(tally.reasons) - _MOST_REASONS) > 0:
        yield f"... and {more} more reasons"


def difference_lines(trial: Trial) -> Iterator[str]:
    position = trial.first_disagreeing or 0
    for difference in trial.differences[position][:_MOST_DIFFERENCES]:
        yield f"  {difference.path}"
        sides = ("rules", difference.old, trial.predicted[position]), ("real", difference.new, trial.real[position])
        for engine, value, snapshot in sides:
            why = snapshot.refused or snapshot.failed
            text = f"{value}: {why}" if why else orjson.dumps(value, default=str).decode()
            yield f"    {engine:5}  {textwrap.shorten(text, _LONGEST_VALUE) if why else text[:_LONGEST_VALUE]}"
