"""The entry point. Only the module of the command that was asked for is imported, to keep start-up short."""

import gc
import re
import sys
from importlib import import_module
from itertools import pairwise
from typing import Annotated, NoReturn

import typer

from dgdaudit import __version__
from dgdaudit.cli.progress import Progress
from dgdaudit.model.errors import UserError
from dgdaudit.model.progress import watched

COMMANDS = (
    *("matrix", "handoff", "chart", "fix", "plan", "export", "verify"),
    *("render", "explain", "releases", "cases", "selftest"),
)
# A fleet is millions of small objects with hardly a cycle, which the collector would walk again and again.
_ALLOCATIONS_PER_COLLECTION = 500_000


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"dgdaudit {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Tell what upgrading the NVIDIA Dynamo operator will do to your DynamoGraphDeployments."""


def build_app(commands: tuple[str, ...] = COMMANDS) -> typer.Typer:
    # Tracebacks stay plain: rich's would print local variables, which hold the user's values.
    app = typer.Typer(callback=_root, no_args_is_help=True, pretty_exceptions_enable=False)
    for name in commands:
        command = getattr(import_module(f"dgdaudit.cli.{name}"), name)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def main() -> None:
    asked = tuple(name for name in sys.argv[1:2] if name in COMMANDS)
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    try:
        _refuse_empty_options(sys.argv[1:])
        with watched(Progress()):
            build_app(asked or COMMANDS)()
    except UserError as error:
        _fail(str(error))
    except OSError as error:
        _fail(": ".join(map(str, filter(None, (error.filename, error.strerror or error)))))
    except Exception as error:  # Python would exit 1, which CI takes for findings.
        _fail(_crash(error))
    finally:
        gc.freeze()  # The interpreter would walk every object once more on its way out.


def _refuse_empty_options(arguments: list[str]) -> None:
    """Most would pass for the default, or for the current folder."""
    for previous, argument in pairwise(arguments):
        if empty := re.fullmatch(r"(--?\w[\w-]*)=", argument or f"{previous}="):
            raise UserError(f"{empty[1]} is empty, or followed by an empty argument; is a variable unset?")


def _crash(error: Exception) -> str:
    """The error's text may quote the user's values."""
    import traceback

    frames = "".join(traceback.format_tb(error.__traceback__))
    text = error if "--show-values" in sys.argv else "(--show-values shows its text)"
    return f"this is a bug; please report it.\nTraceback:\n{frames}{type(error).__name__}: {text}"


def _fail(message: str) -> NoReturn:
    print(f"dgdaudit: {message}", file=sys.stderr)
    sys.exit(2)
