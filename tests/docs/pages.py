"""The manual's pages, and what they show."""

import os
import shlex
from itertools import groupby
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
SHELL_OPERATORS = {"|", "||", "&&", ";", ">", ">>", "<"}


def tokens(page):
    for token in MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8")):
        yield token
        yield from token.children or ()


def blocks(page, *languages):
    return [token.content for token in tokens(page) if token.type == "fence" and token.info in languages]


def commands_in(script):
    """Each simple command of a shell script, as words."""
    for line in script.replace("\\\n", " ").splitlines():
        for is_operator, words in groupby(shlex.split(line, comments=True), SHELL_OPERATORS.__contains__):
            if not is_operator:
                yield list(words)


def commands_of(page):
    """Those of `sh` blocks, those after a prompt, and those that are items of a CI script."""
    lines = [line.strip() for block in blocks(page, "console", "yaml") for line in block.splitlines()]
    scripts = [*blocks(page, "sh"), *(line[2:] for line in lines if line.startswith(("$ ", "- dgdaudit ")))]
    return [command for script in scripts for command in commands_in(script)]


def assert_current(page, text):
    if os.environ.get("UPDATE_SAMPLES"):
        page.write_text(text, encoding="utf-8")
    assert page.read_text(encoding="utf-8") == text, "run `make docs`"
