"""`dgdaudit render`: what the rules say is stored, for tools and for comparing with a real operator."""

import sys
from enum import StrEnum
from typing import Annotated

import orjson
import typer

from dgdaudit.catalog.releases import catalog
from dgdaudit.cli import options
from dgdaudit.forecast.fleet import spread
from dgdaudit.manifests.reader import read_inputs
from dgdaudit.manifests.secrets import known_pull_secrets
from dgdaudit.manifests.values import load_values
from dgdaudit.model.inputs import Installation, Manifest, Provider
from dgdaudit.model.objects import Json
from dgdaudit.model.snapshot import Snapshot
from dgdaudit.rules.engine import create, take_over
from dgdaudit.rules.inventory import is_old_generation
from dgdaudit.rules.reuse import reusing
from dgdaudit.rules.settings import operator_for
from dgdaudit.rules.settings.shape import check_shape


class RenderFormat(StrEnum):
    JSON = "json"


def render(
    paths: options.RequiredPaths,
    releases: Annotated[
        list[str], typer.Option("--release", help="Create under the first; each further one takes over.")
    ],
    provider: Annotated[Provider, typer.Option(help="What runs the pods.")],
    _format: Annotated[RenderFormat, typer.Option("--format", help="Output format.")] = RenderFormat.JSON,
    namespace: options.Namespace = None,
    values: options.Values = None,
    assignments: options.Assignments = None,
    pull_secrets: options.PullSecrets = None,
    _offline: options.Offline = False,
) -> None:
    """Print each DGD as it is stored, with the objects that it owns. Nothing is masked."""
    pinned = [catalog().release(name) for name in releases]
    inputs = read_inputs(options.checked(paths), namespace)
    inputs.require_manifests()
    inputs.require_distinct()
    secrets = known_pull_secrets(inputs.pull_secrets, pull_secrets or [])
    installation = Installation(provider, load_values(values or [], assignments or []), secrets or ())
    check_shape(installation.values)
    first, *later = (operator_for(release, installation) for release in pinned)

    @reusing()
    def stored(manifest: Manifest) -> bytes:
        snapshot = create(manifest.body, first)
        for operator in later:
            snapshot = take_over(snapshot, operator) if snapshot.dgd and not snapshot.unsupported else snapshot
        return orjson.dumps({manifest.key: _state(snapshot)}, option=orjson.OPT_INDENT_2)[2:-2]

    # Each is one entry of the object, without the braces around it.
    entries = list(spread(stored, inputs.manifests, "DGDs rendered"))
    sys.stdout.buffer.writelines((b"{\n", b",\n".join(entries), b"\n}\n"))
    for error in inputs.unreadable:
        print(f"dgdaudit: {error}", file=sys.stderr)
    raise typer.Exit(2 if inputs.unreadable else 0)


def _state(snapshot: Snapshot) -> Json:
    if snapshot.unsupported:
        return {"unsupported": snapshot.unsupported}
    if snapshot.refused:
        return {"refused": snapshot.refused}
    left_behind = (obj for obj in snapshot.orphans if not is_old_generation(obj))
    state = {"dgd": snapshot.dgd, "objects": [*snapshot.objects, *left_behind]}
    return {**state, "failed": snapshot.failed} if snapshot.failed else state
