"""Runs the commands that the manual shows. Those that need a cluster, a registry or a checkout are only parsed."""

import re
import shlex
from enum import EnumType

import pytest

from tests.commands import dgdaudit
from tests.docs.pages import PAGES, ROOT, commands_of, tokens
from tests.docs.reference import command_line, leaves, value_type

# An allowlist, so that a new command reaches no network from here.
LOCAL_COMMANDS = {
    *("matrix", "fix", "plan", "render", "explain", "cases"),
    *("releases list", "releases show", "releases diff"),
}
REMOTE_OPTIONS = {"cluster", "charts"}
DGD = ROOT / "cases/private-image-numbering/dgd.yaml"
READERS_FILES = {
    "manifests/qwen.yaml": DGD.read_text(),
    "values.yaml": "global: {nats: {install: true}}",
    "new-values.yaml": "global: {grove: {install: true}}",
}
# Only a cluster can make these.
EXPORTS = {"cluster.json"}
COMMAND_LINE = command_line()
COMMANDS = dict(leaves(COMMAND_LINE))


def shown(program):
    for page in PAGES:
        for words in commands_of(page):
            first, *arguments = words[1:] if words[:2] == ["kubectl", "dgdaudit"] else words
            if first == program:
                yield pytest.param(arguments, id=f"{page.name}: {shlex.join(arguments)}")


def named(arguments):
    """The command's name, the command, and what follows its name."""
    for length in (2, 1):
        if (name := " ".join(arguments[:length])) in COMMANDS:
            return name, COMMANDS[name], arguments[length:]
    assert arguments[0].startswith("-"), "no such command"
    return "", COMMAND_LINE, arguments


def parsed(command, arguments):
    """By the real parser, short of looking at files."""
    given, extra, _ = command.make_parser(command.context_class(command)).parse_args(list(arguments))
    assert extra == []
    for parameter in command.params:
        value = given.get(parameter.name)
        assert value or not parameter.required
        if value and isinstance(choices := value_type(command, parameter), EnumType):
            assert set(value if parameter.multiple else [value]) <= set(choices)
    return given


@pytest.fixture
def readers_folder(tmp_path, monkeypatch):
    (tmp_path / "cases").symlink_to(ROOT / "cases")
    (tmp_path / "manifests").mkdir()
    for name, text in READERS_FILES.items():
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("KUBECONFIG", str(tmp_path / "no-kubeconfig"))
    monkeypatch.delenv("GITHUB_STEP_SUMMARY", raising=False)


@pytest.mark.usefixtures("readers_folder")
@pytest.mark.parametrize("arguments", list(shown("dgdaudit")))
def test_a_shown_command_works(arguments):
    name, command, rest = named(arguments)
    given = parsed(command, rest)
    if name in LOCAL_COMMANDS and not REMOTE_OPTIONS & given.keys() and not EXPORTS & set(rest):
        run = dgdaudit(*arguments, stdin=DGD.read_bytes())
        assert run.code in (0, 1, 3), run.err
        assert run.out or "Wrote" in run.err


@pytest.mark.parametrize("arguments", list(shown("make")))
def test_a_shown_make_target_exists(arguments):
    assert re.search(rf"^{arguments[0]}:", (ROOT / "Makefile").read_text(), re.MULTILINE)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_in_running_text_have_the_options_that_they_are_given(page):
    for words in (token.content.split() for token in tokens(page) if token.type == "code_inline"):
        words = words[1:] if words[:1] == ["dgdaudit"] else words
        if words and words[0] in COMMAND_LINE.commands and words != ["releases"]:
            _, command, rest = named(words)
            known = {"--help", *(name for parameter in command.params for name in parameter.opts)}
            assert {word.partition("=")[0] for word in rest if word.startswith("--")} <= known, words
