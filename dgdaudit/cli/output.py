"""The end of every auditing command: waive, mask, write each format, and exit."""

import os
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import NoReturn, Self

import typer

from dgdaudit.audit.gate import FailOn, Gate
from dgdaudit.audit.results import Report
from dgdaudit.audit.waivers import Waiver, waive
from dgdaudit.cli.config import Config
from dgdaudit.model.errors import FileError, UserError
from dgdaudit.report.formats import SUFFIXES, Format, Options, render, terminal_options
from dgdaudit.report.masking import mask

DEFAULT_FOLDER = Path("reports")


@dataclass(frozen=True, slots=True)
class Output:
    """Made before the work starts, so that a mistake in the options costs nothing."""

    printed: Format
    files: tuple[tuple[Format, Path], ...]
    gate: Gate
    waivers: tuple[Waiver, ...]
    show_values: bool

    @classmethod
    def chosen(
        cls,
        config: Config,
        formats: Sequence[Format] | None = None,
        outputs: Sequence[Path] | None = None,
        fail_on: FailOn | None = None,
        allow_unknown: bool = False,
        show_values: bool = False,
    ) -> Self:
        printed, files = _destinations(formats or [], outputs or [])
        for _, path in files:
            check_destination(path, config)
        gate = Gate(fail_on or config.fail_on, allow_unknown or config.allow_unknown)
        return cls(printed, files, gate, config.waivers, show_values)

    def finished(self, report: Report) -> Report:
        """With waivers applied and the command line recorded. Not masked yet."""
        return waive(replace(report, arguments=tuple(sys.argv[1:])), self.waivers, date.today())

    def emit(self, report: Report) -> NoReturn:
        """Takes a `finished` report."""
        for _, path in self.files:
            refuse_to_overwrite(path, report)
        shown = report if self.show_values else mask(report)
        failing = self.gate.failing
        print_text(render(shown, self.printed, replace(terminal_options(sys.stdout), failing=failing)))
        for format_, path in self.files:
            write_file(path, render(shown, format_, Options(failing=failing)))
        summary = os.environ.get("GITHUB_STEP_SUMMARY")
        if summary and Format.GITHUB in (self.printed, *(format_ for format_, _ in self.files)):
            with Path(summary).open("a", encoding="utf-8") as stream:
                stream.write(render(shown, Format.MARKDOWN))
        for error in shown.unreadable:
            print(f"dgdaudit: {error}", file=sys.stderr)
        raise typer.Exit(self.gate.exit_code(report))


def check_destination(path: Path, config: Config) -> None:
    if path.suffix.lower() in (".yaml", ".yml"):
        raise UserError(f"--output {path}: no format is YAML, and this could overwrite a manifest")
    if _is_among(path, filter(None, (config.file, *config.values, *config.from_values, *config.to_values))):
        raise FileError(str(path), None, "holds values or settings of this run, and the report would overwrite it")


def refuse_to_overwrite(path: Path, report: Report) -> None:
    given = {*(result.manifest.file for result in report.results), *(error.file for error in report.unreadable)}
    if _is_among(path, map(Path, given)):
        raise FileError(str(path), None, "is one of the files audited, and the report would overwrite it")


def _is_among(path: Path, files: Iterable[Path]) -> bool:
    return path.exists() and any(file.exists() and path.samefile(file) for file in files)


def print_text(text: str) -> None:
    """A reader that leaves early, as `head` does, changes neither the exit code nor the files written."""
    try:
        sys.stdout.buffer.write(text.encode(errors="replace"))
        sys.stdout.buffer.flush()
    except OSError as error:
        # What is still buffered would fail again when the interpreter exits, and after `2>&1` so would stderr.
        for stream in [it for it in (sys.stdout, sys.stderr) if os.path.sameopenfile(it.fileno(), sys.stdout.fileno())]:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        if not isinstance(error, BrokenPipeError):
            raise FileError("standard output", None, f"cannot be written: {error.strerror}") from None


def write_file(path: Path, text: str, *, private: bool = False) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o600 if private else 0o666)
        path.write_text(text, encoding="utf-8", errors="replace")
    except OSError as error:
        raise FileError(str(path), None, f"cannot be written: {error.strerror}") from None
    print(f"Wrote {path}", file=sys.stderr)


def _destinations(formats: Sequence[Format], outputs: Sequence[Path]) -> tuple[Format, tuple[tuple[Format, Path], ...]]:
    """As many formats as files pair up in order; otherwise a file's ending names its format.

    Of the formats left without a file, the first is printed and the others go to reports/.
    """
    files = []
    for position, path in enumerate(outputs):
        named = formats[position] if len(formats) == len(outputs) else SUFFIXES.get(path.suffix.lower())
        if named is None:
            raise UserError(f"--output {path}: give one --format for each file, or end it in {', '.join(SUFFIXES)}")
        files.append((named, path))
    left = [format_ for format_ in dict.fromkeys(formats) if format_ not in dict(files)]
    printed, *others = left or [Format.TABLE]
    endings = {format_: suffix for suffix, format_ in SUFFIXES.items()}
    files += [(format_, DEFAULT_FOLDER / f"dgdaudit{endings.get(format_, f'.{format_}')}") for format_ in others]
    if len({os.path.realpath(path) for _, path in files}) < len(files):
        raise UserError("two reports would go to one file; give each its own --output")
    return printed, tuple(files)
