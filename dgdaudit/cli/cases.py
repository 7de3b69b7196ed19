"""`dgdaudit cases`: the known incidents, as DGDs to try."""

import shlex
import shutil
from pathlib import Path
from typing import Annotated

import typer

from dgdaudit.catalog import cases as shipped
from dgdaudit.cli.text import print_fact
from dgdaudit.model.errors import FileError, UserError


def cases(
    names: Annotated[list[str] | None, typer.Argument(metavar="[NAME]...", help="Default: all.")] = None,
    export: Annotated[Path | None, typer.Option(metavar="FOLDER", help="Copy their manifests there.")] = None,
) -> None:
    """List or export the cases: for each known incident, a DGD that shows it and a near miss that does not."""
    known = {case.name: case for case in shipped.cases()}
    if strangers := [name for name in names or () if name not in known]:
        raise UserError(f"no case is named {strangers[0]!r}. Known cases: {', '.join(known)}")
    chosen = [known[name] for name in dict.fromkeys(names or known)]
    if export:
        _export(chosen, export)
    for case in chosen:
        print(f"{case.name}: {case.verdict} ({', '.join(filter(None, (case.rule, case.change)))})")
        print_fact("  What", f"{case.summary} {case.link or ''}")
        for label, near_miss in (("  Try", False), ("  Near miss", True)):
            command = shlex.join(("dgdaudit", "matrix", *case.arguments(export or Path("FOLDER"), near_miss=near_miss)))
            print(f"{label:<12}{command}")
        print()
    if not export:
        print("`dgdaudit cases --export FOLDER` writes the manifests.")


def _export(chosen: list[shipped.Case], folder: Path) -> None:
    if taken := [folder / case.name for case in chosen if (folder / case.name).exists()]:
        raise FileError(str(taken[0]), None, "exists already; export into another folder")
    try:
        for case in chosen:
            shutil.copytree(case.folder, folder / case.name, copy_function=shutil.copyfile)
    except OSError as error:
        raise FileError(str(folder), None, f"cannot be written: {error.strerror}") from None
