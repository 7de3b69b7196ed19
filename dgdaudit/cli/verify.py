"""dgdaudit verify: checks a bundle that a handoff wrote."""

from pathlib import Path
from typing import Annotated

import typer

from dgdaudit.audit.gate import ExitCode
from dgdaudit.bundle.verification import verify_bundle
from dgdaudit.cli.output import print_text
from dgdaudit.model.words import count
from dgdaudit.report.formats import Options
from dgdaudit.report.table.page import Page
from dgdaudit.report.view.summary import SIMULATED


def verify(bundle: Annotated[Path, typer.Argument(help="A folder or .zip written by handoff --bundle.")]) -> None:
    """Check a bundle's sums, and recompute its verdicts offline.

    Exits 0 if the bundle is consistent, whatever its verdicts; 1 if it is not; 2 if it cannot be read.
    """
    verification = verify_bundle(bundle)
    page = Page(Options())
    if verification.simulated:
        page.say(SIMULATED, lead="! ")
    for takeover, verdict in verification.verdicts:
        page.say(takeover, lead=f"{verdict:<9}")
    page.line()
    for problem in verification.problems:
        page.say(problem, lead="Problem: ")
    if verification.problems:
        page.say(f"Not verified: {count(len(verification.problems), 'problem')}.")
    else:
        files, verdicts = count(verification.files, "file"), count(len(verification.verdicts), "verdict")
        page.say(f"Verified: the sums of {files}, and {verdicts} recomputed from the snapshots.")
    if verification.taken_as_recorded:
        page.say(
            f"Taken as recorded, since no snapshot shows them: {count(verification.taken_as_recorded, 'finding')}."
        )
    print_text(str(page))
    raise typer.Exit(ExitCode.FINDINGS if verification.problems else ExitCode.PASSED)
