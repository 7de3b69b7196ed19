"""`dgdaudit selftest`: generated DGDs through the rules and through real operators, which must agree."""

from pathlib import Path
from typing import Annotated

import typer

from dgdaudit.cli import handoff_options as own
from dgdaudit.cli import options
from dgdaudit.handoff.choice import OperatorChoice
from dgdaudit.model.errors import UserError
from dgdaudit.model.inputs import Provider

_MOST = 100_000

Creator = Annotated[str | None, typer.Option("--from", metavar="RELEASE", help="The release that creates the DGDs.")]
Successor = Annotated[
    str | None,
    typer.Option("--to", metavar="RELEASE", help="The release that takes them over. Either may stand alone."),
]
Choice = Annotated[
    OperatorChoice,
    typer.Option("--operator", metavar="auto|image", help="Both mean a given manager, else the image."),
]
Seed = Annotated[int, typer.Option("--seed", min=0, max=2**32, help="The same seed gives the same DGDs and settings.")]
Count = Annotated[int, typer.Option("--count", min=1, max=_MOST, help="How many DGDs, shared between the providers.")]
Batch = Annotated[int, typer.Option("--batch", min=1, help="DGDs for each control plane and set of Helm values.")]
Shrink = Annotated[
    float, typer.Option("--shrink", metavar="SECONDS", min=0, help="Time for shrinking each kind of disagreement.")
]
Folder = Annotated[Path, typer.Option("--output", metavar="DIR", file_okay=False, help="Where disagreements go.")]


def selftest(
    old: Creator = None,
    new: Successor = None,
    direct: options.Direct = False,
    seed: Seed = 0,
    count: Count = 200,
    batch: Batch = 50,
    shrink: Shrink = 300,
    folder: Folder = Path("reports/selftest"),
    provider: options.ProviderOption = None,
    choice: Choice = OperatorChoice.AUTO,
    from_manager: own.FromManager = None,
    from_source: own.FromSource = None,
    to_manager: own.ToManager = None,
    to_source: own.ToSource = None,
    from_image: own.FromImage = None,
    to_image: own.ToImage = None,
    from_chart: own.FromChart = None,
    to_chart: own.ToChart = None,
    timeout: own.Timeout = None,
    offline: options.Offline = False,
) -> None:
    """Check dgdaudit's rules against real operators, on generated DGDs.

    Exits with 1 if they disagree, and with 3 if nothing could be compared for some release and provider.
    """
    # Imported here, so that `dgdaudit --help` does not pay for them.
    from dgdaudit.cli.selftest_run import Selftest, way_between
    from dgdaudit.forecast.scenario import BOTH_PROVIDERS
    from dgdaudit.handoff.operators import Wanted

    if choice is OperatorChoice.RULES:
        raise UserError("a selftest checks the rules, so they cannot stand in for the operator: drop --operator rules")
    way = way_between(
        Wanted(old or "", from_manager, from_source, from_image, from_chart),
        Wanted(new or "", to_manager, to_source, to_image, to_chart),
        direct,
    )
    providers: tuple[Provider, ...] = (provider,) if provider else BOTH_PROVIDERS
    run = Selftest(way, offline, timeout)
    raise typer.Exit(run.report(run.tally(providers, seed, count, batch), folder, shrink))
