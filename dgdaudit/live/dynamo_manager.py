"""A real Dynamo manager on the embedded control plane, configured by its own Helm chart."""

import json
import tempfile
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from dgdaudit.catalog.releases import catalog
from dgdaudit.live.chart_crds import read_crds
from dgdaudit.live.charts import Chart
from dgdaudit.live.control_plane import ControlPlane
from dgdaudit.live.crds import ANYTHING, replace_crds, with_schemas
from dgdaudit.live.dynamo_neighbours import helm_values, neighbour_crds
from dgdaudit.live.isolation import in_namespace, why_no_manager_can_run
from dgdaudit.live.local_operator import LocalOperator, checksum
from dgdaudit.live.processes import free_port, is_listening
from dgdaudit.live.reconciles import CONTROLLER_RUNTIME_FLAGS, Reconcile, controller_runtime_reconciles
from dgdaudit.live.rendering import render
from dgdaudit.live.webhooks import WebhookServer, register_webhooks
from dgdaudit.model.errors import UserError
from dgdaudit.model.inputs import Installation
from dgdaudit.model.names import SUBCHART, WEBHOOK_KINDS
from dgdaudit.model.objects import DGD_KIND, Json, dig
from dgdaudit.model.snapshot import Snapshot

ACCOUNT = "controller-manager"
# No DGD leads to one of these, and the server would spend most of a second on their schemas.
_NEVER_CREATED = ("DynamoGraphDeploymentRequest", "DynamoGraphDeploymentRun", "DynamoGraphDeploymentCandidate")


@dataclass(eq=False)
class Manager(LocalOperator):
    name: str
    version: str
    """What it is started as, and so the origin of the DGDs that it admits."""
    binary: Path
    chart: Chart
    crd_folder: Path
    installation: Installation
    image: str | None = None
    """The reference and digest that the binary came from."""
    offline: bool = False
    grace = 0  # It is idle and holds no lease, and would wait five seconds for the server's open connections.

    @property
    def _namespace(self) -> str:
        return self.installation.helm_namespace

    def prepare(self) -> None:
        if why := why_no_manager_can_run():
            raise UserError(f"cannot run the operator {self.name} here: {why}")
        values = helm_values(self.installation)
        self._rendering = render(
            self.chart, values, namespace=self._namespace, release=self.installation.helm_release, offline=self.offline
        )
        if not self._rendering.config or not self._rendering.manager:
            raise UserError(f"with these values, the chart {self.chart.source} does not install the Dynamo operator")
        self._config = self.installation.config or self._rendering.config
        self._own_crds = [_fitted(crd) for crd in read_crds(self.crd_folder)]
        release = catalog().find(self.name) or catalog().find(self.version.partition("-")[0])
        self._other_crds = neighbour_crds(release, self.installation.provider, self._config)
        self.description = f"image {self.image}" if self.image else f"manager binary {checksum(self.binary)}"

    def start(self, cluster: ControlPlane, stored: Mapping[str, Snapshot]) -> None:
        folder = Path(tempfile.mkdtemp(prefix="manager-", dir=cluster.folder))
        webhook = dig(self._rendering.config, "server", "webhook") or {}
        server = WebhookServer(cluster, webhook["serviceName"], self._namespace, cluster.webhook_port)
        self._install(cluster, server, folder, webhook["secretName"])

        loopback = {"bindAddress": "127.0.0.1"}
        served_at = {"host": "127.0.0.1", "port": server.port, "certDir": str(folder), "certProvisionMode": "manual"}
        listeners = {
            "metrics": {**loopback, "port": free_port(), "secure": False},
            "healthProbe": {**loopback, "port": free_port()},
            "webhook": webhook | served_at,
        }
        config = {**self._config, "server": listeners, "leaderElection": {"enabled": False}}
        (folder / "config.yaml").write_text(json.dumps(config))

        container = self._rendering.manager or {}
        replaced = ("--config", "--operator-version", "--zap-")
        command = [
            *(*in_namespace(self._namespace), str(self.binary.absolute())),
            *(f"--config={folder / 'config.yaml'}", f"--operator-version={self.version}", *CONTROLLER_RUNTIME_FLAGS),
            *(argument for argument in container["args"] if not argument.startswith(replaced)),
        ]
        # Its own webhook lets it make some writes only under this very name.
        kubeconfig = cluster.kubeconfig_for(f"system:serviceaccount:{self._namespace}:{ACCOUNT}", "system:masters")
        env = {entry["name"]: str(entry["value"]) for entry in container.get("env") or [] if "value" in entry}
        env |= {"KUBECONFIG": str(kubeconfig), "POD_NAMESPACE": self._namespace, "POD_SERVICE_ACCOUNT": ACCOUNT}
        self.launch(cluster, command, env, lambda: is_listening(server.port))

    def read_proof(self, lines: list[str]) -> Iterable[Reconcile]:
        return controller_runtime_reconciles(lines)

    def _install(self, plane: ControlPlane, server: WebhookServer, certificates: Path, secret: str) -> None:
        server.publish(certificates)
        metadata = {"name": secret, "namespace": self._namespace}
        plane.provide(
            {"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "data": {"ca.crt": plane.authority.bundle}}
        )
        own = [server.converting(crd) if len(crd["spec"]["versions"]) > 1 else crd for crd in self._own_crds]
        objects = self._rendering.by_subchart.get(SUBCHART) or self._rendering.objects
        with ThreadPoolExecutor(1) as pool:
            installing = pool.submit(replace_crds, plane.kube, [*own, *self._other_crds])
            for role in (obj for obj in objects if obj["kind"] == "ClusterRole"):
                plane.kube.apply(role)
            register_webhooks(plane.kube, [server.admitting(obj) for obj in objects if obj["kind"] in WEBHOOK_KINDS])
            installing.result()


def _fitted(crd: Json) -> Json:
    kind = crd["spec"]["names"]["kind"]
    if kind in _NEVER_CREATED:
        return with_schemas(crd, lambda _: ANYTHING)
    return with_schemas(crd, _accepting_no_component_kind) if kind == DGD_KIND else crd


def _accepting_no_component_kind(schema: Json) -> Json:
    """Refused, the status is retried without end, and in a fleet those retries keep other DGDs waiting for minutes."""
    for components in ("services", "components"):
        status = dig(schema, "properties", "status", "properties", components, "additionalProperties")
        if kinds := dig(status, "properties", "componentKind", "enum"):
            kinds.append("")
    return schema
