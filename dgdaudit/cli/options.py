"""Options that several commands share. Each defaults to None, so that `.dgdaudit.yaml` can fill it in."""

from pathlib import Path
from typing import Annotated

import typer

from dgdaudit.audit.gate import FailOn
from dgdaudit.model.errors import UserError
from dgdaudit.model.inputs import Provider
from dgdaudit.report.formats import Format

INSTALLATION = "What is installed"
CLUSTER = "A live cluster, read-only"
OUTPUT = "Report and exit code"
_PATHS = "Files or folders of manifests, or - for standard input."

# Text, not Path: Path("") is the current folder, and an empty variable must not pass for one.
Paths = Annotated[list[str] | None, typer.Argument(metavar="[PATH]...", help=_PATHS, show_default=False)]
RequiredPaths = Annotated[list[str], typer.Argument(metavar="PATH...", help=_PATHS, show_default=False)]
From = Annotated[str | None, typer.Option("--from", metavar="RELEASE", help="The release that runs now.")]
To = Annotated[str | None, typer.Option("--to", metavar="RELEASE", help="The release to move to.")]
Direct = Annotated[bool, typer.Option("--direct", help="Make it one hop, skipping the minors between.")]
Origin = Annotated[
    str | None,
    typer.Option("--origin", metavar="RELEASE", help="The release that created the DGDs. Default: that of --from."),
]
Namespace = Annotated[
    str | None,
    typer.Option(
        "--namespace", "-n", help="For DGDs that name none; it enters the hash. In a cluster: the one to read."
    ),
]
RuntimeVersion = Annotated[
    str | None,
    typer.Option("--runtime-version", metavar="VERSION", help="The Dynamo version inside privately tagged images."),
]
Offline = Annotated[bool, typer.Option("--offline", help="Download nothing.")]
ConfigFile = Annotated[
    Path | None, typer.Option("--config", help="Defaults and waivers. Default: .dgdaudit.yaml, if there is one.")
]

Context = Annotated[
    str | None, typer.Option("--context", help="Default: the kubeconfig's current one.", rich_help_panel=CLUSTER)
]
AllNamespaces = Annotated[
    bool,
    typer.Option("--all-namespaces", "-A", help="Default: that of -n, or of the context.", rich_help_panel=CLUSTER),
]
Selector = Annotated[
    str | None, typer.Option("--selector", "-l", help="Only DGDs with these labels.", rich_help_panel=CLUSTER)
]

ProviderOption = Annotated[
    Provider | None,
    typer.Option("--provider", help="What runs the pods. Default: grove and lws.", rich_help_panel=INSTALLATION),
]
Values = Annotated[
    list[Path] | None,
    typer.Option("--values", help="Helm values of the dynamo-platform chart.", rich_help_panel=INSTALLATION),
]
FromValues = Annotated[
    list[Path] | None,
    typer.Option("--from-values", help="More values, for the old release only.", rich_help_panel=INSTALLATION),
]
ToValues = Annotated[
    list[Path] | None,
    typer.Option("--to-values", help="More values, for the later releases only.", rich_help_panel=INSTALLATION),
]
Assignments = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="A Helm value, as for helm.", rich_help_panel=INSTALLATION),
]
PullSecrets = Annotated[
    list[str] | None,
    typer.Option(
        "--pull-secret",
        metavar="NAME=REGISTRY",
        help="A pull secret in the DGDs' namespaces, or `none`.",
        rich_help_panel=INSTALLATION,
    ),
]

Formats = Annotated[
    list[Format] | None,
    typer.Option("--format", help="Repeat for several. Default: table.", rich_help_panel=OUTPUT),
]
Outputs = Annotated[
    list[Path] | None,
    typer.Option(
        "--output",
        "-o",
        help="Write a report there: in the --format of the same position, or else as its ending says.",
        rich_help_panel=OUTPUT,
    ),
]
FailOnOption = Annotated[
    FailOn | None,
    typer.Option("--fail-on", help="The mildest verdict that exits 1. Default: rolls.", rich_help_panel=OUTPUT),
]
AllowUnknown = Annotated[
    bool, typer.Option("--allow-unknown", help="Exit 0, not 3, when something is unknown.", rich_help_panel=OUTPUT)
]
ShowValues = Annotated[
    bool,
    typer.Option("--show-values", help="Do not mask env, args, annotations and Helm values.", rich_help_panel=OUTPUT),
]
ShowInput = Annotated[
    bool, typer.Option("--show-input", help="Print the bytes that were hashed.", rich_help_panel=OUTPUT)
]


def checked(paths: list[str] | None) -> list[Path]:
    if "" in (paths or []):
        raise UserError("a PATH is empty; is a variable unset?")
    return [Path(path) for path in paths or []]
