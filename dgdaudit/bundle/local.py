"""Takes this machine out of a bundle: its paths, which name users and projects, and any key that a log printed."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import fields, is_dataclass, replace
from enum import Enum
from os.path import abspath, lexists
from pathlib import Path, PurePath
from tempfile import gettempdir
from typing import Any, TypeVar

from platformdirs import user_cache_dir

from dgdaudit.bundle.layout import INPUTS
from dgdaudit.model.errors import FileError

_KEY = re.compile(
    r"-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(-----END [A-Z ]*PRIVATE KEY-----|\Z)"
    r"|(?:(?<=Bearer )|(?<=client-key-data: ))[\w.~+/=-]{16,}",
    re.DOTALL,
)
_TAKES_A_VALUE = re.compile(r"-[a-z]|--(?!(offline|direct|kind|keep|minimize|any-cluster)$|allow-|show-)[\w-]+")
_EXACT_FIELDS = frozenset({"old", "new", "path", "hashed"})
_T = TypeVar("_T")


class Machine:
    def __init__(self, arguments: tuple[str, ...], input_files: Iterable[str]) -> None:
        self._arguments = arguments
        self._inputs = {Path(abspath(file)) for file in input_files}  # noqa: PTH100
        named = [value for argument in arguments if _is_local(value := _split(argument)[1])]
        roots = {*named, *(str(Path(path).resolve()) for path in named), *(str(file) for file in self._inputs)}
        roots |= {str(Path.home()), str(Path.cwd()), gettempdir(), user_cache_dir()}
        longest_first = sorted((root.rstrip("/") for root in roots if root.strip("./")), key=len, reverse=True)
        self._paths = re.compile(rf"(?<![\w/.-])(?:{'|'.join(map(re.escape, longest_first))})(?![\w-])[^\s\"':,;)]*")

    def text(self, text: str) -> str:
        return self._paths.sub(lambda match: _placeholder(match[0]), _KEY.sub("<removed>", text))

    def out_of(self, value: _T) -> _T:
        """Of every text in a result type. Kubernetes objects are left alone: their paths are a container's."""
        cleaned: Any = value
        if isinstance(value, str) and not isinstance(value, Enum):
            cleaned = self.text(value)
        elif isinstance(value, tuple):
            cleaned = tuple(map(self.out_of, value))
        elif isinstance(value, FileError):
            cleaned = FileError(PurePath(value.file).name, value.line, self.text(value.cause))
        elif is_dataclass(value) and not isinstance(value, type):
            names = (field.name for field in fields(value) if field.name not in _EXACT_FIELDS)
            cleaned = replace(value, **{name: self.out_of(getattr(value, name)) for name in names})
        return cleaned  # type: ignore[no-any-return]

    def arguments(self) -> Iterator[str]:
        """The command line as it is run from inside the bundle."""
        replaced = False
        for position, argument in enumerate(self._arguments):
            option, value = _split(argument)
            follows_option = position and _TAKES_A_VALUE.fullmatch(self._arguments[position - 1])
            if position and not (option or follows_option) and self._is_input(argument):
                if not replaced:
                    yield INPUTS
                replaced = True
            else:
                yield option + (_placeholder(value) if _is_local(value) else value)

    def _is_input(self, argument: str) -> bool:
        given = Path(abspath(argument))  # noqa: PTH100
        return argument == "-" or any(file.is_relative_to(given) for file in self._inputs)


def _split(argument: str) -> tuple[str, str]:
    option, equals, value = argument.partition("=")
    return (option + equals, value) if argument.startswith("--") else ("", argument)


def _is_local(value: str) -> bool:
    return PurePath(value).is_absolute() or value.startswith(("./", "../", "~/")) or ("/" in value and lexists(value))


def _placeholder(path: str) -> str:
    return "<local>" if Path(path) == Path.home() else f"<local>/{PurePath(path).name}"
