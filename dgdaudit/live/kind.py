"""A kind cluster of our own, with a kubeconfig of its own, deleted however the run ends."""

import os
import secrets
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dgdaudit.live.in_cluster import RealCluster, open_cluster
from dgdaudit.live.logs import tail
from dgdaudit.live.processes import Process, wait_until
from dgdaudit.model.errors import UserError

CREATE_SECONDS = 900
# It waits on a pipe that only we hold, which closes even on SIGKILL. A line through it means that the cluster stays.
_DELETER = 'read -r _ && exit; "$1" delete cluster --name "$2" --kubeconfig "$3/kubeconfig" && rm -rf -- "$3"'


@contextmanager
def kind_cluster(*, keep: bool = False, offline: bool = False) -> Iterator[RealCluster]:
    """With `keep`, a run that ends well leaves the cluster up."""
    if offline:
        raise UserError("--kind cannot be used with --offline: its node pulls images")
    kind = shutil.which("kind")
    if not kind:
        raise UserError("--kind needs kind on PATH, and Docker or Podman: see https://kind.sigs.k8s.io")
    kind, name = str(Path(kind).absolute()), f"dgdaudit-{secrets.token_hex(6)}"
    folder = Path(tempfile.mkdtemp(prefix="dgdaudit-kind-"))
    silent = subprocess.DEVNULL
    command = ["/bin/sh", "-c", _DELETER, "dgdaudit", kind, name, str(folder)]
    deleter = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=silent, stderr=silent, start_new_session=True)
    kept = False
    try:
        _create(kind, name, folder)
        cluster = open_cluster(folder / "kubeconfig", f"kind-{name}", any_cluster=True)
        yield cluster
        kept = keep
    finally:
        deleter.communicate(b"\n" if kept else b"")
        if kept or deleter.returncode:
            print(
                f"dgdaudit: the kind cluster is still there. Remove it: kind delete cluster --name {name}",
                file=sys.stderr,
            )


def _create(kind: str, name: str, folder: Path) -> None:
    command = [kind, "create", "cluster", "--name", name, "--kubeconfig", str(folder / "kubeconfig"), "--wait", "5m"]
    process = Process(command, folder / "kind.log", os.environ)
    try:
        wait_until(process.ended, CREATE_SECONDS)
        ending = process.ended() or f"took more than {CREATE_SECONDS} s"
    finally:
        process.stop()
    if ending != "exited with status 0":
        raise UserError(f"kind create cluster {ending}:\n{tail(process.log.text())}")
