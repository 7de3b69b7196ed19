"""A difference as people read it: where, what it was, and what it becomes."""

import re
from functools import lru_cache
from os.path import commonprefix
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
_CONTEXT = 30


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


def without_hashes(sides: Sides | None) -> Sides | None:
    """Equal for differences that are the same but for each DGD's own hash."""
    return sides and (_HASHED_NAME.sub("", sides[0]), _HASHED_NAME.sub("", sides[1]))


def focused(sides: Sides, limit: int) -> Sides:
    """Long values give up what they share first, so that a cut never hides the difference itself."""
    old, new = sides
    if max(len(old), len(new)) <= limit:
        return sides
    start = _shared_start(old, new)
    end = _shared_start(old[start:][::-1], new[start:][::-1])
    start, end = max(0, start - _CONTEXT), max(0, end - _CONTEXT)
    old, new = (
        f"{'... ' if start else ''}{shorten(side[start : len(side) - end], limit)}{' ...' if end else ''}"
        for side in sides
    )
    return old, new


def _shared_start(old: str, new: str) -> int:
    return len(commonprefix([old, new]))  # noqa: RUF071
