"""A difference as people read it: where, what it was, and what it becomes."""

import re
from functools import lru_cache
from itertools import groupby
from typing import Any

from dgdaudit.audit.results import ABSENT, Difference, Finding
from dgdaudit.report.view.words import shorten, value_text

Sides = tuple[str, str]

# Each kind of workload keeps its pod template somewhere else. Without the way there, their findings are the same.
_POD_TEMPLATE = re.compile(
    r"spec\.template\.cliques\[[^\]]*\]\.(?:spec\.podSpec|(?=labels|annotations))"
    r"|spec\.(?:template|leaderWorkerTemplate\.(?:leader|worker)Template)\.(?:spec|metadata)"
)
_HASHED_NAME = re.compile(r'(?<![\w.-])(?:[\w.-]*-)?[0-9a-f]{8}(?:-[\w-]+)?(?=")')
_WORD = re.compile(r"[^ ,]+[ ,]*")
_RUN = 3
_LONG = 300


def sides_of(source: Finding | Difference) -> Sides | None:
    if source.old is ABSENT and source.new is ABSENT:
        return None
    return _side(source.old, source.path), _side(source.new, source.path)


def _side(value: Any, path: str | None) -> str:
    named_by_path = type(value) is dict and path and path.endswith(f"[{value.get('name')}]")
    return value_text(value["value"] if named_by_path and value.keys() == {"name", "value"} else value)


@lru_cache(maxsize=4096)
def short_path(path: str, kind: str) -> str:
    match = _POD_TEMPLATE.match(path)
    return f"pod {path[match.end() :].lstrip('.')}".rstrip() if match else f"{kind} {path}".lstrip()


def gist(sides: Sides | None) -> Sides | None:
    """Equal for differences that make the same edit, whatever each DGD's own hash and the rest of its command."""
    if sides is None:
        return None
    old, new = _edits(sides) if max(map(len, sides)) > _LONG else sides
    return _HASHED_NAME.sub("", old), _HASHED_NAME.sub("", new)


def focused(sides: Sides, limit: int) -> Sides:
    """Long values give up what they share before they are cut, so that the difference itself shows."""
    old, new = _edits(sides) if max(map(len, sides)) > min(limit, _LONG) else sides
    return shorten(old, limit), shorten(new, limit)


def _edits(sides: Sides) -> Sides:
    """Keeps each run of words that the other side lacks. Unlike an alignment, this takes linear time."""
    words = [_WORD.findall(side) for side in sides]
    runs = [list(zip(*(side[offset:] for offset in range(_RUN)), strict=False)) for side in words]
    if not all(runs):
        return sides
    old, new = (_around(words[own], runs[own], set(runs[1 - own])) for own in (0, 1))
    return sides if old == new else (old, new)


def _around(words: list[str], runs: list[tuple[str, ...]], others: set[tuple[str, ...]]) -> str:
    kept = {start + offset for start, run in enumerate(runs) if run not in others for offset in range(_RUN)}
    stretches = groupby(enumerate(words), key=lambda word: word[0] in kept)
    return "".join("".join(word for _, word in stretch) if keep else "... " for keep, stretch in stretches).rstrip()
