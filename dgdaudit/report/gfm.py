"""Text that stays text in GitHub's markdown: no markup, links, mentions or references come of it."""

import re
from collections.abc import Iterable

from dgdaudit.report.view.words import printable

_BACKTICKS = re.compile(r"`+")
_INLINE_MARKUP = re.compile(r"[\\`*_\[\]<>&~$]")
_OPENS_A_BLOCK = re.compile(r"^[-+=#]|(?<=\d)[.)]$")
# GitHub finds these after parsing, so a backslash does not stop it. Only code does.
_LINKED = re.compile(r"@|#\d|://|www\.|:[\w+-]+:|\bGH-\d", re.IGNORECASE)
_SPAN_OR_WORD = re.compile(r"(?<!\S)`([^`]+)`(?=[.,;:)]?(?!\S))|\S+")


def code(text: str) -> str:
    text = printable(text) or " "
    ticks = "`" * (_longest_run(text) + 1)
    padding = " " if len(ticks) > 1 else ""
    return f"{ticks}{padding}{text}{padding}{ticks}"


def prose(text: str) -> str:
    def escaped(match: re.Match[str]) -> str:
        word = match[0]
        if match[1]:
            return code(match[1])
        if _LINKED.search(word):
            return code(word)
        word = _INLINE_MARKUP.sub(r"\\\g<0>", word)
        return word if match.start() else _OPENS_A_BLOCK.sub(r"\\\g<0>", word)

    return _SPAN_OR_WORD.sub(escaped, printable(" ".join(text.split())))


def fenced(text: str, language: str) -> str:
    fence = "`" * max(3, _longest_run(text) + 1)
    return "\n".join([fence + language, *map(printable, text.rstrip("\n").split("\n")), fence])


def table(header: list[str], rows: Iterable[list[str]]) -> str:
    """Of cells that are markdown already. A bar ends a cell even inside code."""
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |" for line in lines)


def folded(title: str, blocks: Iterable[str]) -> str:
    """The title is HTML, and so never the user's text."""
    return "\n\n".join([f"<details><summary>{title}</summary>", *blocks, "</details>"])


def _longest_run(text: str) -> int:
    return max(map(len, _BACKTICKS.findall(text)), default=0)
