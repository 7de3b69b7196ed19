"""An operator that runs as a program on this machine, against the embedded control plane."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from hashlib import file_digest
from pathlib import Path

from dgdaudit.live.control_plane import GO_TUNING, START_SECONDS, ControlPlane
from dgdaudit.live.processes import Process, wait_until
from dgdaudit.live.reconciles import Reconcile
from dgdaudit.live.restoring import restore
from dgdaudit.live.subject import Operator, OperatorFault
from dgdaudit.live.webhooks import RESTORER
from dgdaudit.model.objects import Json


class LocalOperator(Operator[ControlPlane]):
    grace = 5
    """The seconds between SIGTERM and SIGKILL."""
    _process: Process | None = None

    @abstractmethod
    def read_proof(self, lines: list[str]) -> Iterable[Reconcile]: ...

    def launch(
        self,
        plane: ControlPlane,
        command: Sequence[str | Path],
        env: dict[str, str],
        ready: Callable[[], bool],
        folder: Path | None = None,
    ) -> None:
        settings = {**GO_TUNING, "KUBE_FEATURE_WatchListClient": "false", **env}
        self._process = plane.spawn(f"operator {self.name}", command, settings, folder)

        def is_ready() -> bool:
            self._check_running()
            return ready()

        if not wait_until(is_ready, START_SECONDS):
            raise OperatorFault(f"it was not ready after {START_SECONDS} s")

    def stop(self) -> None:
        if self._process:
            self._process.stop(self.grace)

    def submit(self, cluster: ControlPlane, resource: Json, exported: bool, owned: Sequence[Json] = ()) -> Json:
        return restore(cluster.kube_for(RESTORER), resource, owned) if exported else cluster.kube.create(resource)

    def reconciles(self) -> Iterable[Reconcile]:
        return self.read_proof(self._check_running().log.new_lines())

    def log(self) -> str:
        return self._process.log.text() if self._process else ""

    def _check_running(self) -> Process:
        assert self._process
        if ending := self._process.ended():
            raise OperatorFault(f"it {ending}")
        return self._process


def checksum(file: Path) -> str:
    with file.open("rb") as content:
        return f"sha256:{file_digest(content, 'sha256').hexdigest()}"
