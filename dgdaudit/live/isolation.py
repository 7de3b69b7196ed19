"""Dynamo's manager reads its namespace from the service-account path, so it gets a private, empty /run."""

import shutil
import subprocess
import sys
from functools import cache

_ACCOUNT = "/run/secrets/kubernetes.io/serviceaccount"
_FURNISH = f'mkdir -p {_ACCOUNT} && printf %s "$0" > {_ACCOUNT}/namespace && exec "$@"'
_WAYS = (
    ("unshare", "--user", "--map-root-user", "--mount", "sh", "-c", f"mount -t tmpfs none /run && {_FURNISH}"),
    ("bwrap", "--dev-bind", "/", "/", "--tmpfs", "/run", "--die-with-parent", "sh", "-c", _FURNISH),
)


@cache
def _working_way() -> tuple[str, ...] | None:
    for way in _WAYS:
        if shutil.which(way[0]) and subprocess.run([*way, "trial", "true"], capture_output=True).returncode == 0:
            return way
    return None


def why_no_manager_can_run() -> str | None:
    if sys.platform != "linux":
        return "the manager is a Linux program; --kind runs it in a container"
    if not _working_way():
        return (
            "the manager needs a private mount namespace, and this machine allows neither unshare nor bubblewrap one"
            " (Ubuntu 24.04 restricts them); --kind runs it in a container"
        )
    return None


def in_namespace(namespace: str) -> list[str]:
    """What to put before a command."""
    way = _working_way()
    assert way
    return [*way, namespace]
