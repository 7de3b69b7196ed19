"""Values and commands as plain text."""

import shlex
from typing import Any

import orjson

from dgdaudit.audit.results import ABSENT, Report, Upgrade
from dgdaudit.model.words import count


def printable(text: str) -> str:
    """Spells out what a terminal, an XML parser or a reader would otherwise act on, bidirectional marks included."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else char.encode("unicode_escape").decode() for char in text)


def value_text(value: Any) -> str:
    """As JSON, so that "1" and 1, or "" and null, can be told apart."""
    if value is ABSENT:
        return "(absent)"
    return orjson.dumps(value).decode()


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[:limit]} [{count(len(text) - limit, 'character')} cut]"


def step(upgrade: Upgrade) -> str:
    return f"{upgrade.old} to {upgrade.new}{' directly' if upgrade.direct else ''}"


def repeat_command(report: Report) -> str:
    return shlex.join(("dgdaudit", *report.arguments))
