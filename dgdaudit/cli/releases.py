"""`dgdaudit releases`: what is known of each operator release, and the tools for adding one."""

from pathlib import Path
from typing import Annotated

import typer

from dgdaudit.catalog import checkout as checkouts
from dgdaudit.catalog.layouts import layout_of
from dgdaudit.catalog.releases import catalog
from dgdaudit.cli import options
from dgdaudit.cli.text import print_fact
from dgdaudit.model.errors import FileError, UserError
from dgdaudit.model.objects import DGD_KIND
from dgdaudit.model.release import Change, Evidence, Release
from dgdaudit.model.words import count

releases = typer.Typer(help="List the pinned operator releases and what changed in them.", no_args_is_help=True)

_EVIDENCE = {
    Evidence.EXACT: "the rules match recordings of this very commit",
    Evidence.CLOSE: "the rules match recordings of a nearby commit, or the release's fixtures, plus known changes",
    Evidence.NOTES: "release notes only, so 'no change found' is reported as unknown",
}
ReleaseName = Annotated[str, typer.Argument(metavar="RELEASE", help="Such as 1.5.0, v1.5.0 or 1.5.")]


@releases.command("list")
def list_releases(
    everything: Annotated[
        bool, typer.Option("--all", help="Include the recorded builds that were never released.")
    ] = False,
) -> None:
    """List the releases, with the evidence for each."""
    rows = [("RELEASE", "DATE", "EVIDENCE", "COMMIT", "GROVE", "CHANGES")]
    previous = None
    for release in catalog().releases.values() if everything else catalog().published():
        changes = str(len(catalog().between(previous, release))) if previous else "-"
        commit = (release.commit or "-")[:12]
        rows.append((release.name, release.date or "-", release.evidence, commit, release.grove, changes))
        previous = release
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())
    print()
    for evidence, meaning in _EVIDENCE.items():
        print_fact(evidence, meaning)


@releases.command()
def show(name: ReleaseName) -> None:
    """Show one release, and what changed since the release before it."""
    release = catalog().release(name)
    layout = layout_of(release)
    print_fact("Release", release.name + (f" ({release.date})" if release.date else ""))
    print_fact("Commit", release.commit or "not known")
    print_fact("Evidence", f"{release.evidence}: {_EVIDENCE[release.evidence]}")
    print_fact("DGD API", f"serves {' and '.join(layout.served(DGD_KIND))}, stores {layout.storage(DGD_KIND)}")
    print_fact(
        "Layout", "derived from its source" if layout.derived else f"that of {release.layout}, with stated edits"
    )
    print_fact("Grove", release.grove)
    if earlier := [each for each in catalog().published() if catalog().position(each) < catalog().position(release)]:
        print()
        _changes(earlier[-1], release)


@releases.command()
def diff(old: Annotated[str, typer.Argument(metavar="A")], new: Annotated[str, typer.Argument(metavar="B")]) -> None:
    """Show what changes from release A to release B, and whom each change affects."""
    _changes(catalog().release(old), catalog().release(new))


@releases.command()
def checkout(
    name: ReleaseName,
    repo: Annotated[
        str | None, typer.Option(metavar="URL_OR_PATH", help="A mirror or a clone of upstream. It is only read.")
    ] = None,
    offline: options.Offline = False,
) -> None:
    """Fetch a release's operator and chart folders into the cache, and print where they are."""
    release = catalog().release(name)
    result = checkouts.checkout(release, repo, offline=offline)
    trust = (
        "the pinned commit" if result.verified else f"unverified: no commit is pinned, so this is tag v{release.name}"
    )
    typer.echo(f"{release.name} at {result.commit} ({trust})", err=True)
    print(result.folder)


@releases.command()
def derive(
    source: Annotated[Path, typer.Argument(metavar="CHECKOUT", help="A checkout of Dynamo, or of Grove.")],
    module: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=FOLDER", help="A Go module that is neither in vendor/ nor in the module cache."),
    ] = None,
    base: Annotated[
        str | None, typer.Option(metavar="TABLE", help="Keep only what differs from this shipped table.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Default: standard output.")
    ] = None,
) -> None:
    """Derive the wire layout from a checkout's Go types and CRDs, as a table for releases/layouts/."""
    from dgdaudit.catalog import derive as derivation

    folders = {}
    for assignment in module or ():
        name, _, folder = assignment.partition("=")
        if not folder:
            raise UserError(f"--module takes NAME=FOLDER, not {assignment!r}")
        folders[name] = Path(folder).expanduser()
    try:
        text = derivation.as_text(derivation.derive(source, folders), base)
        if output:
            output.write_text(text, encoding="utf-8")
        else:
            print(text, end="")
    except OSError as error:
        raise FileError(str(error.filename), None, str(error.strerror)) from None


def _changes(old: Release, new: Release) -> None:
    doubtful = old.unconfirmed | new.unconfirmed if old is not new else frozenset()
    differing = catalog().between(old, new)
    possible = [change for name, change in catalog().changes.items() if name in doubtful and change not in differing]
    print(f"{old.name} -> {new.name}: {count(len(differing), 'known change')}")
    if notes_only := [release.name for release in (old, new) if release.evidence is Evidence.NOTES and old is not new]:
        print(f"Only release notes are known of {' and '.join(notes_only)}, so there may be others.")
    for change in differing:
        remarks = ["undone"] * old.switches[change.name] + ["unconfirmed"] * (change.name in doubtful)
        _change(change, remarks, with_remedy=new.switches[change.name])
    for change in possible:
        _change(change, ["may differ: unconfirmed"], with_remedy=False)


def _change(change: Change, remarks: list[str], *, with_remedy: bool) -> None:
    print(f"\n{change.name}" + (f" ({', '.join(remarks)})" if remarks else ""))
    print_fact("  Change", change.summary)
    print_fact("  Affects", change.affects)
    if with_remedy and change.remedy:
        print_fact("  Remedy", change.remedy)
    print_fact("  Evidence", f"{change.evidence}, {change.link}" if change.link else change.evidence)
