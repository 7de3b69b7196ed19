"""The formats. Each is a module with `render(report, options)`, imported only when asked for."""

import os
from dataclasses import dataclass
from enum import StrEnum
from importlib import import_module
from typing import Final, TextIO

from dgdaudit.audit.results import Report, Verdict


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"
    MARKDOWN = "markdown"
    HTML = "html"
    JUNIT = "junit"
    GITHUB = "github"


SUFFIXES: Final = {
    ".txt": Format.TABLE,
    ".json": Format.JSON,
    ".md": Format.MARKDOWN,
    ".html": Format.HTML,
    ".xml": Format.JUNIT,
}
_FORCING_A_TERMINAL = ("FORCE_COLOR", "TTY_COMPATIBLE")


@dataclass(frozen=True, slots=True)
class Options:
    width: int = 80
    color: bool = False
    failing: frozenset[Verdict] = frozenset({Verdict.BREAKS, Verdict.ROLLS, Verdict.UNKNOWN})
    """The verdicts that fail the run, and so are JUnit's failures and GitHub's errors."""


def terminal_options(stream: TextIO) -> Options:
    if not stream.isatty() and os.environ.keys().isdisjoint(_FORCING_A_TERMINAL):
        return Options()

    from rich.console import Console

    console = Console(file=stream)
    if not console.is_terminal:
        return Options()
    color = console.color_system is not None and not console.no_color and not console.legacy_windows
    return Options(width=console.width, color=color)


def render(report: Report, format: Format, options: Options = Options()) -> str:
    text: str = import_module(f"dgdaudit.report.{format}").render(report, options)
    return text
