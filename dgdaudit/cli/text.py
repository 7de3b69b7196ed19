"""Plain text for the commands that only look things up."""

import shutil
import textwrap

_LABEL_WIDTH = 12


def print_fact(label: str, text: str) -> None:
    width = min(shutil.get_terminal_size().columns, 120)
    indents = label.ljust(_LABEL_WIDTH), " " * _LABEL_WIDTH
    print(textwrap.TextWrapper(width, *indents, break_long_words=False, break_on_hyphens=False).fill(text))
