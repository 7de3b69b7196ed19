"""A Dynamo release in a real cluster, put there with `helm install` and `helm upgrade` as a user would."""

import re
import shutil
import subprocess
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import orjson

from dgdaudit.catalog.cache import cached_folder, sha256
from dgdaudit.catalog.releases import catalog
from dgdaudit.live.chart_crds import shipped_crds
from dgdaudit.live.charts import Chart
from dgdaudit.live.crds import install_crds
from dgdaudit.live.dynamo_neighbours import helm_values, neighbour_crds
from dgdaudit.live.in_cluster import RealCluster
from dgdaudit.live.kube import ApiError, Kube
from dgdaudit.live.nodes import is_available
from dgdaudit.live.pod_logs import PodLog, container_status
from dgdaudit.live.reconciles import CONTROLLER_RUNTIME_FLAGS, Reconcile, controller_runtime_reconciles
from dgdaudit.live.rendering import helm_environment, helm_error, render
from dgdaudit.live.subject import CannotTell, Operator, OperatorFault
from dgdaudit.live.tools import tool
from dgdaudit.manifests.values import merge_values
from dgdaudit.model.errors import UserError
from dgdaudit.model.inputs import Installation
from dgdaudit.model.names import HELM_NAMESPACE, HELM_RELEASE, SUBCHART
from dgdaudit.model.objects import DGD_KIND, Json, dig
from dgdaudit.model.snapshot import Snapshot

READY_SECONDS = 600.0
VERSION_ARGUMENT = re.compile(r"""^( *- +)["']?--operator-version.*\n""", re.MULTILINE)
HOPELESS = ("CrashLoopBackOff", "ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull")
PATIENCE_SECONDS = 90.0


def operator_namespace(resources: Iterable[Json], wanted: str = HELM_NAMESPACE) -> str:
    """One without DGDs, since no pod may start beside those."""
    taken = {resource["metadata"]["namespace"] for resource in resources}
    return wanted if wanted not in taken else operator_namespace(resources, f"{wanted}-operator")


@dataclass(eq=False)
class HelmRelease(Operator[RealCluster]):
    name: str
    chart: Chart
    installation: Installation
    image: str | None = None
    """In place of the chart's."""
    namespace: str = HELM_NAMESPACE
    offline: bool = False
    _logs: list[PodLog] = field(default_factory=list)

    restart = "a Helm upgrade"

    def prepare(self) -> None:
        self._values = merge_values(helm_values(self.installation), _image_values(self.image))
        self._chart = _logging_reconciles(self.chart)
        self._rendering = render(self._chart, self._values, namespace=self.namespace, offline=self.offline)
        deployment, manager = self._rendering.deployment, self._rendering.manager
        if not deployment or not manager:
            raise UserError(f"with these values, the chart {self.chart.source} does not install the Dynamo operator")
        if not set(CONTROLLER_RUNTIME_FLAGS) <= set(manager["args"]):
            raise UserError(
                f"cannot raise the manager's log level in {self.chart.source}, and so not prove a reconcile"
            )
        self._deployment, self._manager = deployment, manager
        self.description = f"chart {self.chart.version} (sha256:{self.chart.digest}) with image {manager['image']}"

    def start(self, cluster: RealCluster, stored: Mapping[str, Snapshot]) -> None:
        if self.namespace in cluster.guarded:
            raise UserError(f"the operator cannot run in {self.namespace}, where DGDs are and no pod may start")
        self._provide_crds(cluster)
        if cluster.uninstall:
            verb = ["upgrade", "--reset-values"]
        else:
            verb = ["install"]
            cluster.make_namespace(self.namespace)
            if HELM_RELEASE in self._helm(cluster, "list", "--short", *_ANY_STATE).split():
                raise UserError(f"{cluster.kube.context} already has a Helm release {HELM_RELEASE} in {self.namespace}")
            cluster.uninstall = partial(self._helm, cluster, "uninstall", HELM_RELEASE, "--ignore-not-found")
        try:
            self._helm(cluster, *verb, HELM_RELEASE, str(self._chart.folder.absolute()), "--values=-")
        except UserError as error:
            raise OperatorFault(str(error)) from None
        self._await(cluster.kube)

    def stop(self) -> None:
        """The next release's upgrade does that."""

    def submit(self, cluster: RealCluster, resource: Json, exported: bool, owned: Sequence[Json] = ()) -> Json:
        if (namespace := resource["metadata"]["namespace"]) not in cluster.guarded:
            raise CannotTell(f"the namespace {namespace!r} could not be created")
        return super().submit(cluster, resource, exported, owned)

    def reconciles(self) -> Iterable[Reconcile]:
        time.sleep(0.1)  # The driver asks in a tight loop, and each answer goes through a kubelet.
        for log in self._logs:
            if how := log.interruption():
                raise OperatorFault(f"its pod {how}")
        return [proof for log in self._logs for proof in controller_runtime_reconciles(log.read())]

    def log(self) -> str:
        return "\n".join(line for log in self._logs for line in log.lines)

    def _provide_crds(self, cluster: RealCluster) -> None:
        """The other projects' APIs, unless the cluster or the chart has its own."""
        shipped = {crd["metadata"]["name"] for crd in shipped_crds(self._chart, self._rendering)}
        wanted = neighbour_crds(catalog().find(self.name), self.installation.provider, self._rendering.config)
        missing = [crd for crd in wanted if crd["metadata"]["name"] not in cluster.foreign_crds | shipped]
        cluster.own_crds |= shipped | {crd["metadata"]["name"] for crd in missing}
        install_crds(cluster.kube, missing)

    def _helm(self, cluster: RealCluster, *arguments: str) -> str:
        done = subprocess.run(
            [tool("helm", offline=self.offline), *arguments, f"--namespace={self.namespace}", *cluster.helm_target],
            input=orjson.dumps(self._values).decode(),
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            env=helm_environment(),
        )
        if done.returncode:
            raise UserError(f"helm {arguments[0]} failed: {helm_error(done.stderr)}")
        return done.stdout

    def _await(self, kube: Kube) -> None:
        began = time.monotonic()

        def wait(obstacle: Callable[[], str | None]) -> None:
            while why := obstacle():
                waited = time.monotonic() - began
                if waited > READY_SECONDS or (waited > PATIENCE_SECONDS and any(word in why for word in HOPELESS)):
                    for log in self._follow(kube):
                        with suppress(ApiError):
                            log.read()
                    raise OperatorFault(f"it was not ready after {waited:.0f} s: {why}")
                time.sleep(0.25)

        wait(partial(self._rollout_obstacle, kube))
        wait(partial(_webhook_obstacle, kube, self.namespace))
        self._follow(kube)
        digest = container_status(self._pods(kube)[0], self._manager["name"]).get("imageID", "").partition("@")[2]
        self.description += f" ({digest})" * bool(digest)

    def _pods(self, kube: Kube) -> list[Json]:
        selector = ",".join(
            f"{key}={value}" for key, value in self._deployment["spec"]["selector"]["matchLabels"].items()
        )
        return kube.items(f"/api/v1/namespaces/{self.namespace}/pods", labelSelector=selector)

    def _follow(self, kube: Kube) -> Sequence[PodLog]:
        self._logs = [PodLog(kube, pod, self._manager["name"]) for pod in self._pods(kube)]
        return self._logs

    def _rollout_obstacle(self, kube: Kube) -> str | None:
        """No old pod may be left, or its log would pass for the new operator's."""
        name = self._deployment["metadata"]["name"]
        available = is_available(kube.get(f"/apis/apps/v1/namespaces/{self.namespace}/deployments/{name}"))
        pods = self._pods(kube)
        if available and pods and not any("deletionTimestamp" in pod["metadata"] for pod in pods):
            return None
        statuses = (
            each
            for pod in pods
            for key in ("initContainerStatuses", "containerStatuses")
            for each in dig(pod, "status", key) or []
        )
        waiting = (dig(status, "state", "waiting") for status in statuses)
        reasons = [f"{state.get('reason')} {state.get('message', '')}".strip() for state in waiting if state]
        return "; ".join(reasons) or f"Deployment/{name} has not rolled out"


_ANY_STATE = ("--deployed", "--failed", "--pending", "--uninstalled", "--uninstalling", "--superseded")


def _webhook_obstacle(kube: Kube, namespace: str) -> str | None:
    """Before 1.4 a pod is ready before its webhooks answer. Any verdict on an empty DGD shows that they do."""
    served = [resource for resource in kube.resources() if resource.kind == DGD_KIND]
    for resource in served:
        metadata = {"name": "dgdaudit-probe", "namespace": namespace}
        try:
            kube.create(
                {"apiVersion": resource.api_version, "kind": DGD_KIND, "metadata": metadata, "spec": {}}, dryRun="All"
            )
        except ApiError as error:
            if not error.is_refusal:
                return str(error)
    return None if served else f"the CRD of {DGD_KIND} is not installed"


def _image_values(reference: str | None) -> Json:
    if not reference:
        return {}
    name, at, digest = reference.partition("@")
    repository, _, tag = name.rpartition(":") if ":" in name.rpartition("/")[2] else (name, "", "latest")
    image = {"repository": repository, "tag": f"{tag}{at}{digest}"}
    return {SUBCHART: {"controllerManager": {"manager": {"image": image}}}}


def _logging_reconciles(chart: Chart) -> Chart:
    """The chart with log flags added to the manager's arguments, for which it has no value."""

    def with_flags(line: re.Match[str]) -> str:
        return line[0] + "".join(f"{line[1]}{flag}\n" for flag in CONTROLLER_RUNTIME_FLAGS)

    def fill(folder: Path) -> None:
        shutil.copytree(chart.folder, folder, dirs_exist_ok=True)
        for template in (*folder.glob("templates/*.yaml"), *folder.glob(f"charts/{SUBCHART}/templates/*.yaml")):
            template.write_text(VERSION_ARGUMENT.sub(with_flags, template.read_text("utf-8")), "utf-8")

    digest = sha256(chart.digest, *CONTROLLER_RUNTIME_FLAGS)
    return replace(chart, folder=cached_folder("charts", digest, fill), digest=digest)
