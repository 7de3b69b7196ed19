"""Child processes that cannot outlive dgdaudit, however it ends."""

import os
import socket
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from dgdaudit.live.logs import LogFile

# A watcher beside the program reads a pipe whose other end only we hold. The kernel closes that end even on SIGKILL,
# and the watcher then kills its process group. Unlike a parent-death signal, this reaches grandchildren, works on
# macOS, and does not fire when the thread that started the program ends.
_TETHERED = 'exec 3<&0 </dev/null; (read -r _ <&3 || kill -s KILL 0) & exec "$@" 3<&-'


class Process:
    def __init__(
        self, command: Sequence[str | Path], log: Path, env: Mapping[str, str], folder: Path | None = None
    ) -> None:
        with log.open("wb") as output:
            self._child = subprocess.Popen(
                ["/bin/sh", "-c", _TETHERED, "dgdaudit", *command],
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=subprocess.STDOUT,
                env={"PATH": os.environ.get("PATH", os.defpath), **env},
                cwd=folder or log.parent,
                start_new_session=True,
            )
        self.pid = self._child.pid
        self.log = LogFile(log)

    def ended(self) -> str | None:
        """How it ended, if it has."""
        code = self._child.poll()
        if code is None:
            return None
        return f"was killed by signal {-code}" if code < 0 else f"exited with status {code}"

    def stop(self, grace: float = 0) -> None:
        if grace:
            self._child.terminate()
            with suppress(subprocess.TimeoutExpired):
                self._child.wait(grace)
        self._child.kill()
        self._child.wait()
        if self._child.stdin:
            self._child.stdin.close()

    def leave_running(self) -> None:
        if self._child.stdin and not self.ended():
            with self._child.stdin as tether:
                tether.write(b"\n")


@contextmanager
def swept_if_killed(folder: Path) -> Iterator[None]:
    """Removes a folder if we die within the block, once the programs that write there have died with us."""
    command = ["/bin/sh", "-c", 'read -r _ || { sleep 1; rm -rf -- "$1"; }', "dgdaudit", str(folder)]
    silent = subprocess.DEVNULL
    sweeper = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=silent, stderr=silent, start_new_session=True)
    try:
        yield
    finally:
        sweeper.communicate(b"\n")


def free_port() -> int:
    """A loopback port in TIME_WAIT: a server can bind it, but the kernel offers it to no other run for a minute."""
    with socket.create_server(("127.0.0.1", 0)) as server, socket.create_connection(server.getsockname()):
        server.accept()[0].close()
        return int(server.getsockname()[1])


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def wait_until(condition: Callable[[], object], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.02)
    return True
