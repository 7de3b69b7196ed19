"""The options that say which operators run, and where."""

from pathlib import Path
from typing import Annotated, Any

import typer

from dgdaudit.handoff.choice import OperatorChoice

_OPERATORS = "Which operators run"
_PLACE = "Where they run"


def _option(name: str, metavar: str, text: str, panel: str = _OPERATORS, **checks: Any) -> Any:
    return typer.Option(name, metavar=metavar, help=text, rich_help_panel=panel, **checks)


def _manager(side: str) -> Any:
    text = f"A manager that you built, in place of the image. Needs --{side}-source."
    return _option(f"--{side}-manager", "BIN", text, exists=True, dir_okay=False)


def _source(side: str) -> Any:
    return _option(f"--{side}-source", "DIR", "Its checkout, for the chart and the CRDs.", exists=True, file_okay=False)


Choice = Annotated[
    OperatorChoice,
    typer.Option(
        "--operator",
        help="auto: a given manager, else the image, else the rules. rules: a simulation, which needs no registry.",
        rich_help_panel=_OPERATORS,
    ),
]
FromManager = Annotated[Path | None, _manager("from")]
ToManager = Annotated[Path | None, _manager("to")]
FromSource = Annotated[Path | None, _source("from")]
ToSource = Annotated[Path | None, _source("to")]
FromImage = Annotated[str | None, _option("--from-image", "REF", "A mirror of the old operator's image.")]
ToImage = Annotated[str | None, _option("--to-image", "REF", "A mirror of the new operator's image, or a candidate.")]
FromChart = Annotated[str | None, _option("--from-chart", "CHART", "The old chart: a folder, a package or a URL.")]
ToChart = Annotated[str | None, _option("--to-chart", "CHART", "The new chart: a folder, a package or a URL.")]
Tilt = Annotated[
    Path | None, _option("--tilt", "DIR", "A checkout under Tilt, as the new operator.", exists=True, file_okay=False)
]
SubjectFile = Annotated[Path | None, _option("--subject", "FILE", "Hand over another operator, which FILE describes.")]

Kind = Annotated[bool, typer.Option("--kind", help="In a new kind cluster, with Helm.", rich_help_panel=_PLACE)]
Context = Annotated[
    str | None, _option("--context", "NAME", "In an existing cluster without Dynamo, with Helm.", _PLACE)
]
AnyCluster = Annotated[
    bool, typer.Option("--any-cluster", help="Allow a --context that is not kind.", rich_help_panel=_PLACE)
]
Keep = Annotated[
    bool, typer.Option("--keep", help="Leave the cluster up, and print its kubeconfig.", rich_help_panel=_PLACE)
]
Timeout = Annotated[
    float | None,
    _option("--timeout", "SECONDS", "For each operator to settle. Default: 120, and 2 for each DGD.", _PLACE, min=1),
]
Bundle = Annotated[
    Path | None,
    _option("--bundle", "PATH", "A folder or .zip for the evidence, which `verify` checks.", "Report and exit code"),
]
