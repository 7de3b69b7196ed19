"""Lines for a terminal. Rich's own layout costs a millisecond a row, so it is asked only for styles and widths."""

import re
import textwrap
from functools import lru_cache

from dgdaudit.report.formats import Options
from dgdaudit.report.view.words import printable

# A CI runner reads these as commands, wherever in the log they come from.
_RUNNER_COMMAND = re.compile(r"^( *):(?=:)|##(?=\[|vso\[)", re.MULTILINE)
_WIDEST = 120


class Page:
    def __init__(self, options: Options) -> None:
        self.width = max(options.width, 40)
        self._color = options.color
        self._lines: list[str] = []

    def paint(self, text: str, style: str) -> str:
        return _styled(text, style) if self._color and style else text

    def cell(self, text: str, width: int, style: str = "", *, right: bool = False) -> str:
        text = printable(text)
        padding = " " * (width - width_of(text))
        return padding + self.paint(text, style) if right else self.paint(text, style) + padding

    def line(self, painted: str = "") -> None:
        self._lines.append(painted.rstrip())

    def heading(self, text: str) -> None:
        self.line()
        self.say(text, style="bold underline")

    def say(self, text: str, indent: int = 0, style: str = "", *, lead: str = "", lead_style: str = "") -> None:
        """Wraps at blanks only, so that a hash, a name or a link can always be copied whole."""
        margin = " " * indent + self.paint(lead, lead_style or style)
        for paragraph in text.split("\n"):
            for line in _wrapped(printable(paragraph), min(self.width, _WIDEST) - indent - len(lead)):
                self.line(margin + self.paint(line, style))
                margin = " " * (indent + len(lead))

    def verbatim(self, text: str) -> None:
        self._lines.append(printable(text))

    def __str__(self) -> str:
        text = "\n".join(self._lines).lstrip("\n") + "\n"
        return _RUNNER_COMMAND.sub(lambda match: match[0] + "\\", text)


def width_of(text: str) -> int:
    if text.isascii():
        return len(text)

    from rich.cells import cell_len

    return cell_len(text)


def _styled(text: str, style: str) -> str:
    from rich.color import ColorSystem
    from rich.style import Style

    return Style.parse(style).render(text, color_system=ColorSystem.STANDARD)


@lru_cache(maxsize=1024)
def _wrapped(text: str, width: int) -> list[str]:
    if len(text) <= width:
        return [text]
    return textwrap.wrap(text, max(width, 20), break_long_words=False, break_on_hyphens=False)
