"""An edit as a unified diff. difflib is quadratic, so it sees only the lines around each change."""

import difflib
import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, islice

from dgdaudit.manifests.editing import Edit, Insertion, spliced

_MARGIN = 4
"""A hunk's three lines of context, and one to spare."""
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_FIRST_LINES = re.compile(r"@@ -(\d+)(\S*) \+(\d+)")


def unified_diff(edit: Edit) -> str:
    if not edit.insertions:
        return ""
    lines = _LINE.findall(edit.before)
    starts = [0, *accumulate(map(len, lines))]
    name = f"{edit.path}\t" if " " in str(edit.path) else edit.path  # `patch` would end it at the space.
    diff, gained = [f"--- {name}\n+++ {name}\n"], 0
    for first, end, insertions in _windows(edit, starts):
        old = lines[first:end]
        new = _LINE.findall(spliced("".join(old), [(at - starts[first], text) for at, text in insertions]))
        for line in islice(difflib.unified_diff(old, new), 2, None):
            if hunk := _FIRST_LINES.match(line):
                line = f"@@ -{int(hunk[1]) + first}{hunk[2]} +{int(hunk[3]) + first + gained}{line[hunk.end() :]}"
            diff.append(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n")
        gained += len(new) - len(old)
    return "".join(diff)


def _windows(edit: Edit, starts: list[int]) -> Iterator[tuple[int, int, list[Insertion]]]:
    """Ranges of lines that do not overlap, each with the insertions in it."""
    first = end = 0
    held: list[Insertion] = []
    for insertion in edit.insertions:
        line = bisect_right(starts, insertion[0]) - 1
        if held and line - _MARGIN >= end:
            yield first, end, held
            held = []
        if not held:
            first = max(line - _MARGIN, 0)
        held.append(insertion)
        end = line + _MARGIN + 1
    yield first, end, held
