"""The embedded control plane: real etcd, kube-apiserver and kube-controller-manager, on loopback."""

import json
import re
import secrets
import shutil
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from dgdaudit.live.certificates import Authority
from dgdaudit.live.kube import ApiError, Kube
from dgdaudit.live.logs import tail
from dgdaudit.live.nodes import standing_in_for_nodes
from dgdaudit.live.processes import Process, free_port, swept_if_killed, wait_until
from dgdaudit.live.subject import Cluster
from dgdaudit.live.tools import ToolMissing, tool
from dgdaudit.model.errors import UserError

START_SECONDS = 120
# The servers live for seconds and hold little, so memory is traded for less garbage collection.
GO_TUNING = {"GOGC": "500", "GOMEMLIMIT": "3GiB"}
_AUDIT_POLICY = {"apiVersion": "audit.k8s.io/v1", "kind": "Policy", "rules": [{"level": "Metadata"}]}


class ControlPlane(Cluster):
    follows_rollouts = private = True

    def __init__(self, folder: Path, *, offline: bool, controllers: bool) -> None:
        self.folder, self.made = folder, []
        self.authority = Authority(folder)
        self.processes: dict[str, Process] = {}
        self._offline, self._controllers = offline, controllers
        self._url = f"https://127.0.0.1:{free_port()}"
        self.webhook_port = free_port()
        """One for every operator in turn, as behind a Service."""
        self._token = secrets.token_urlsafe()
        self._clients: dict[str, Kube] = {}
        self._starting = threading.Lock()
        self.kubeconfig = self.kubeconfig_for(None)

    @property
    def rollouts(self) -> str:
        if "kube-controller-manager" in self.processes:
            return "No container ran. The real Deployment controller rolled Deployments, whose Pods were marked ready."
        return "No container ran, and no controller acted on the workloads: they were marked available as they stood."

    def kubeconfig_for(self, user: str | None, group: str = "system:authenticated") -> Path:
        """Credentials of any user, who may do what RBAC grants. None is the administrator."""
        credentials = {"token": self._token}
        if user and group != "system:masters":
            self._wait(self._is_ready)
        if user:
            folder = Path(tempfile.mkdtemp(prefix="user-", dir=self.folder))
            self.authority.issue_client(folder, user, group)
            credentials = {"client-certificate": f"{folder}/tls.crt", "client-key": f"{folder}/tls.key"}
        path = (folder if user else self.folder) / "kubeconfig"
        cluster = {"server": self._url, "certificate-authority": str(self.folder / "ca.crt")}
        config = {
            **{"apiVersion": "v1", "kind": "Config", "current-context": "dgdaudit"},
            "clusters": [{"name": "dgdaudit", "cluster": cluster}],
            "users": [{"name": "dgdaudit", "user": credentials}],
            "contexts": [{"name": "dgdaudit", "context": {"cluster": "dgdaudit", "user": "dgdaudit"}}],
        }
        path.write_text(json.dumps(config))
        return path

    def kube_for(self, user: str) -> Kube:
        """A client with every right, under another name."""
        with self._starting:
            if user not in self._clients:
                self._clients[user] = Kube.connect(self.kubeconfig_for(user, "system:masters"), direct=True)
            return self._clients[user]

    def spawn(
        self, name: str, command: Sequence[str | Path], env: dict[str, str], folder: Path | None = None
    ) -> Process:
        """Starts a program that is stopped, or kept, together with the servers."""
        name = name if name not in self.processes else f"{name} again {len(self.processes)}"
        log = self.folder / f"{re.sub(r'[^A-Za-z0-9.-]', '-', name)}.log"
        self.processes[name] = Process(command, log, env, folder)
        return self.processes[name]

    @contextmanager
    def attended(self) -> Iterator[None]:
        with standing_in_for_nodes(self.kube, self._deployment_controller_runs):
            yield

    def _deployment_controller_runs(self) -> bool:
        """Asked when a Deployment appears, so that a run without any never pays for the controller manager."""
        with self._starting:
            if self._controllers and "kube-controller-manager" not in self.processes:
                try:
                    self._start_controllers()
                except ToolMissing:
                    self._controllers = False
            return self._controllers

    def _start_controllers(self) -> None:
        command = [
            str(tool("kube-controller-manager", offline=self._offline)),
            f"--kubeconfig={self.kubeconfig}",
            "--controllers=deployment,replicaset,garbagecollector,namespace",
            *("--leader-elect=false", "--secure-port=0", "--kube-api-qps=1000", "--kube-api-burst=1000"),
        ]
        self.spawn("kube-controller-manager", command, {**GO_TUNING, "KUBE_FEATURE_WatchListClient": "false"})

    def start(self, audit_log: bool) -> None:
        etcd, server = (tool(name, offline=self._offline) for name in ("etcd", "kube-apiserver"))
        self.authority.issue(self.folder, "127.0.0.1")
        (self.folder / "tokens").write_text(f"{self._token},dgdaudit,1,system:masters\n")
        (self.folder / "audit-policy").write_text(json.dumps(_AUDIT_POLICY))
        self.spawn("etcd", [etcd, *_ETCD_FLAGS], {**GO_TUNING, **_ETCD_SETTINGS})
        # The server backs off for a whole second if etcd is not there yet.
        self._wait(lambda: (self.folder / _ETCD_SOCKET).exists())
        flags = [f"--secure-port={self._url.rpartition(':')[2]}", f"--service-account-issuer={self._url}"]
        flags += ["--audit-policy-file=audit-policy", "--audit-log-path=audit.log"] if audit_log else []
        self.spawn("kube-apiserver", [server, *_SERVER_FLAGS, *flags], GO_TUNING)
        self.kube = Kube.connect(self.kubeconfig, direct=True)
        # These two take a second longer than the rest, and an administrator needs neither.
        self._wait(lambda: self._is_ready("rbac/bootstrap-roles", "scheduling/bootstrap-system-priority-classes"))

    def stop(self) -> None:
        with self._starting:
            self._controllers = False
        for process in reversed(self.processes.values()):
            process.stop()

    def _is_ready(self, *excluded: str) -> bool:
        with suppress(ApiError):
            return bool(self.kube.text("/readyz", exclude=[f"poststarthook/{hook}" for hook in excluded]))
        return False

    def _wait(self, condition: Callable[[], bool]) -> None:
        def checked() -> bool:
            for name in self.processes.keys() & {"etcd", "kube-apiserver"}:
                if ending := self.processes[name].ended():
                    raise UserError(f"{name} {ending}:\n{tail(self.processes[name].log.text())}")
            return condition()

        if not wait_until(checked, START_SECONDS):
            last = [*self.processes.values()][-1]
            raise UserError(f"the API server was not ready after {START_SECONDS} s:\n{tail(last.log.text())}")


# etcd has no authentication, so it listens on a socket in the private folder. It wants its name to look like host:port.
_ETCD_SOCKET = "etcd:2379"
_ETCD_FLAGS = (
    "--data-dir=etcd",
    f"--listen-client-urls=unix://{_ETCD_SOCKET}",
    f"--advertise-client-urls=unix://{_ETCD_SOCKET}",
    "--listen-peer-urls=unix://etcd:2380",
    "--heartbeat-interval=10",
    "--election-timeout=100",
    "--quota-backend-bytes=8000000000",
)
# As variables, since an etcd that lacks one then ignores it. etcd 3.4 wants to be told that it may run on Arm.
_ETCD_SETTINGS = {"ETCD_UNSAFE_NO_FSYNC": "true", "ETCD_UNSUPPORTED_ARCH": "arm64"}
_SERVER_FLAGS = (
    f"--etcd-servers=unix://{_ETCD_SOCKET}",
    *("--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none"),
    *("--tls-cert-file=tls.crt", "--tls-private-key-file=tls.key", "--client-ca-file=ca.crt"),
    *("--service-account-key-file=tls.key", "--service-account-signing-key-file=tls.key"),
    *("--token-auth-file=tokens", "--authorization-mode=RBAC", "--anonymous-auth=false"),
    *("--service-cluster-ip-range=10.96.0.0/12", "--allow-privileged=true"),
    # These refuse Pods whose account or class exists only in the user's own cluster.
    "--disable-admission-plugins=ServiceAccount,Priority,RuntimeClass",
    # Streaming lists need a newer etcd than conda-forge has.
    "--feature-gates=WatchList=false",
    "--enable-priority-and-fairness=false",
    # A cache that is rebuilt while the conversion webhook is down backs off, and then hides writes from the new
    # operator for seconds. etcd is next door, and never stale.
    "--watch-cache=false",
    "--shutdown-watch-termination-grace-period=1s",
)


@contextmanager
def control_plane(
    *, offline: bool = False, keep: bool = False, controllers: bool = True, audit_log: bool = False
) -> Iterator[ControlPlane]:
    """With `keep`, a run that ends well leaves everything running. Without `controllers`, no ReplicaSet appears."""
    with ExitStack() as cleanup:
        folder = Path(tempfile.mkdtemp(prefix="dgdaudit-"))
        cleanup.callback(shutil.rmtree, folder, ignore_errors=True)
        plane = ControlPlane(folder, offline=offline, controllers=controllers)
        cleanup.callback(plane.stop)
        with swept_if_killed(folder):
            plane.start(audit_log)
            yield plane
        if keep:
            cleanup.pop_all()
            for process in plane.processes.values():
                process.leave_running()
