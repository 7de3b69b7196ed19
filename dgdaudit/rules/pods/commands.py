"""Reading and rewriting a container's command line, with the operator's own idea of shell syntax."""

import re
from collections.abc import Iterable
from itertools import pairwise

from dgdaudit.model.objects import Json
from dgdaudit.rules.pods.draft import extend

PYTHON_CALL = re.compile(r"python[0-9.]*[\t\n\f\r ]")
SEPARATOR = re.compile(r"([|&;])")

_INTERPRETER = re.compile(r"python[0-9]*(?:\.[0-9]+)*")
_WORD_END = re.compile(r"[\t\n\f\r ]|\Z")
_INTEGER = re.compile(r"([+-]?)0*([0-9]{1,19})")
_SPECIAL = re.compile(r"""[ \t\n'"\\{}\[\]$`!]""")
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "$": "\\$", "`": "\\`", "'": "'\"'\"'"})
_PLAIN = re.compile(r"[A-Za-z0-9_@%+=:,./-]+")


def command_line(container: Json) -> list[str]:
    return [*container.get("command", ()), *container.get("args", ())]


def words(parts: Iterable[str]) -> list[str]:
    return " ".join(parts).split()


def parse_int(text: str) -> int | None:
    match = _INTEGER.fullmatch(text)
    return number if match and -(2**63) <= (number := int(match[1] + match[2])) < 2**63 else None


def mentions(parts: list[str], flag: str, value: str) -> bool:
    """A loose match: the pair may sit anywhere inside a part, and a longer value counts too."""
    inside = any(f"{flag} {value}" in part or f"{flag}={value}" in part for part in parts)
    return inside or (flag, value) in pairwise(parts)


def double_quoted(parts: Iterable[str]) -> str:
    return " ".join(f'"{part.translate(_ESCAPES)}"' if _SPECIAL.search(part) else part for part in parts)


def single_quoted(parts: Iterable[str]) -> str:
    return " ".join(part if _PLAIN.fullmatch(part) else "'" + part.replace("'", "'\\''") + "'" for part in parts)


def runs_python(container: Json) -> bool:
    return "command" in container and bool(_INTERPRETER.fullmatch(container["command"][0].rpartition("/")[2]))


def run_script(container: Json, script: str) -> None:
    container["command"], container["args"] = ["/bin/sh", "-c"], [script]


def add_flags(container: Json, flags: str, backend: str, *, needs_shell: bool = False) -> None:
    """Adds flags to the engine, whether Python is the command or is called from a script among the args."""
    if runs_python(container):
        if needs_shell:
            script = f"exec {double_quoted(command_line(container))} {flags}"
            container["command"], container["args"] = ["sh", "-c"], [script]
        else:
            extend(container, "args", *flags.split())
        return
    args = container.get("args", [])
    for index, arg in enumerate(args):
        script = "".join(_with_flags(command, flags, backend) for command in SEPARATOR.split(arg))
        if script != arg:
            container["args"] = [*args[:index], script, *args[index + 1 :]]
            return


def _with_flags(command: str, flags: str, backend: str) -> str:
    """The flags go after the last word that names the backend, even if that is a model's name."""
    call = PYTHON_CALL.search(command)
    mention = command.rfind(backend, call.end()) if call else -1
    if mention < 0 or not (end := _WORD_END.search(command, mention)):
        return command
    return f"{command[: end.start()]} {flags}{command[end.start() :]}"
