"""Finds the files that the user's paths stand for."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from dgdaudit.model.errors import FileError

STDIN = Path("-")
_SUFFIXES = {".yaml", ".yml", ".json"}
_FOREIGN_FOLDERS = {".git", "node_modules"}


def manifest_files(paths: Iterable[Path], unreadable: Callable[[FileError], None]) -> Iterator[Path]:
    """Each file once, however many paths and links lead to it."""
    seen: set[str] = set()

    def is_new(path: Path) -> bool:
        real = os.path.realpath(path)
        known = real in seen
        seen.add(real)
        return not known

    def walk(folder: Path) -> Iterator[Path]:
        try:
            entries = sorted(folder.iterdir())
        except OSError as error:
            unreadable(FileError(str(folder), None, error.strerror or "cannot be listed"))
            return
        for entry in entries:
            if entry.is_dir():
                if entry.name not in _FOREIGN_FOLDERS and not _is_virtualenv(entry) and is_new(entry):
                    yield from walk(entry)
            elif entry.suffix.lower() in _SUFFIXES and not entry.is_fifo() and is_new(entry):
                yield entry

    for path in paths:
        if is_new(path):
            yield from walk(path) if path != STDIN and path.is_dir() else [path]


def _is_virtualenv(folder: Path) -> bool:
    return os.access(folder / "pyvenv.cfg", os.F_OK)
