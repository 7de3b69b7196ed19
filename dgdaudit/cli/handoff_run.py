"""Carries a plan out, with progress on stderr."""

import shlex
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from dgdaudit.cli.progress import Stages
from dgdaudit.handoff.evidence import Evidence
from dgdaudit.handoff.plan import Place, Plan
from dgdaudit.live.control_plane import ControlPlane
from dgdaudit.live.driver import hand_over
from dgdaudit.live.subject import Cluster
from dgdaudit.manifests.reader import Inputs
from dgdaudit.model.errors import UserError
from dgdaudit.report.masking import mask_text


def carry_out(plan: Plan, inputs: Inputs, place: Place, timeout: float | None) -> Evidence:
    # As an exception, so that a cluster of the user's is put back as it was found.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    for name, why in plan.fallbacks.items():
        print(f"dgdaudit: the rules stand in for {name}: {why}", file=sys.stderr)
    resources = [manifest.body for manifest in inputs.manifests]
    owned = {manifest.key: manifest.owned for manifest in inputs.manifests if manifest.owned is not None}
    runs = []
    for run in plan.runs:
        stages = Stages(f"{run.provider}: " if len(plan.runs) > 1 else "")
        runs.append(
            (run, hand_over(run.subject, _opened(place), resources, owned=owned, timeout=timeout, progress=stages))
        )
    return Evidence(plan, inputs, runs)


@contextmanager
def masking_errors(plan: Plan, inputs: Inputs, show_values: bool) -> Iterator[None]:
    """Helm and the API server quote what they refuse."""
    try:
        yield
    except UserError as error:
        if show_values:
            raise
        values = (plan.sides.old.values, plan.sides.new.values) if plan.sides else ()
        raise UserError(mask_text(str(error), [manifest.body for manifest in inputs.manifests], values)) from None


@contextmanager
def _opened(place: Place) -> Iterator[Cluster]:
    with place.open() as cluster:
        yield cluster
    if place.keep:
        lines = [f"export KUBECONFIG={shlex.quote(str(cluster.kubeconfig))}"]
        if isinstance(cluster, ControlPlane):
            running = [str(process.pid) for process in cluster.processes.values() if not process.ended()]
            lines.append(f"kill -9 {' '.join(running)}; rm -r {shlex.quote(str(cluster.folder))}  # when you are done")
        print("\n  ".join(["The cluster is still up:", *lines]), file=sys.stderr)
