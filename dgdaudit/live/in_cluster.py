"""A cluster with real nodes as the place of a handoff: its guards, and putting it back as it was found."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from dgdaudit.live.crds import CRDS
from dgdaudit.live.kube import ApiError, Kube, Resource, tolerating
from dgdaudit.live.no_pods import QUOTA, forbid_pods, workloads_in
from dgdaudit.live.processes import wait_until
from dgdaudit.live.rendering import manager_of
from dgdaudit.live.subject import Cluster
from dgdaudit.model.errors import UserError
from dgdaudit.model.objects import DGD_KIND, Json, annotations_of, dig, key_of, labels_of, reference_to

FINALIZER_SECONDS, COLLECTION_SECONDS, CRD_SECONDS = 30.0, 60.0, 60.0
APPLIED_BY_OPERATOR = "dynamo.nvidia.com/operator-version"
LEASE = "/apis/coordination.k8s.io/v1/namespaces/kube-system/leases/dynamo.nvidia.com"


@dataclass
class RealCluster(Cluster):
    helm_target: tuple[str, ...] = ()
    """The flags that point Helm here."""
    guarded: set[str] = field(default_factory=set)
    """The namespaces in which no pod can start."""
    foreign_crds: frozenset[str] = frozenset()
    own_crds: set[str] = field(default_factory=set)
    uninstall: Callable[[], object] | None = None
    """Set once a Helm release may exist."""

    @property
    def rollouts(self) -> str:
        return "A quota kept every DGD's pods from being created, so rollouts were followed only to their first step."

    def provide(self, obj: Json) -> None:
        namespace = obj["metadata"].get("namespace")
        if obj["kind"] == "Namespace":
            self._guard(obj)
        elif namespace is None or namespace in self.guarded:
            super().provide(obj)

    def make_namespace(self, name: str) -> None:
        """Unguarded, as the operator needs it. One that exists will do if nothing runs in it."""
        path = f"/api/v1/namespaces/{name}"
        # The last run's may still be on its way out.
        if not wait_until(lambda: dig(self.kube.find(path), "status", "phase") != "Terminating", COLLECTION_SECONDS):
            raise UserError(f"the namespace {name} of {self.kube.context} is being deleted; try again when it is gone")
        try:
            self.made.append(self.kube.create({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}}))
        except ApiError as error:
            if error.status != 409:
                raise
            self._require_idle(name)

    def _guard(self, namespace: Json) -> None:
        name = namespace["metadata"]["name"]
        self.make_namespace(name)
        forbid_pods(self.kube, name, self.made.append)
        self.guarded.add(name)

    def _require_idle(self, name: str) -> None:
        if busy := name if name.startswith("kube-") else next(map(reference_to, workloads_in(self.kube, name)), None):
            raise UserError(
                f"the namespace {name} of {self.kube.context} is in use ({busy}), and a handoff would get in its way. "
                "Use --kind, or another namespace"
            )


def open_cluster(kubeconfig: Path | None, context: str, *, any_cluster: bool) -> RealCluster:
    """Changes nothing. Refuses a cluster that is not fit for a handoff."""
    if not context:
        raise UserError("--context needs a name: the current context is never used by default")
    kube = Kube.connect(kubeconfig, context)
    if not any_cluster and not _is_kind(kube):
        raise UserError(
            f"{context} is not a kind cluster. A handoff installs and removes CRDs and webhooks for the whole cluster; "
            "if that is what you want there, add --any-cluster"
        )
    crds = frozenset(crd["metadata"]["name"] for crd in kube.metadata(CRDS))
    found = [f"the CRD {name}" for name in sorted(crds) if _is_dynamo_crd(name)]
    found += [f"the operator {key_of(each)}" for each in kube.items("/apis/apps/v1/deployments") if _is_operator(each)]
    if found:
        raise UserError(f"{context} already has Dynamo ({found[0]}), which a handoff would overwrite. Use --kind")
    target = (f"--kube-context={context}", *([f"--kubeconfig={kubeconfig}"] if kubeconfig else []))
    usual = Path(os.environ.get("KUBECONFIG") or Path.home() / ".kube/config")
    return RealCluster(kube, kubeconfig or usual, helm_target=target, foreign_crds=crds)


@contextmanager
def existing_cluster(
    context: str, *, any_cluster: bool = False, keep: bool = False, kubeconfig: Path | None = None
) -> Iterator[RealCluster]:
    """With `keep`, a run that ends well leaves everything in place."""
    cluster = open_cluster(kubeconfig, context, any_cluster=any_cluster)
    had_lease, kept = cluster.kube.find(LEASE) is not None, False
    try:
        yield cluster
        kept = keep
    finally:
        for left in [] if kept else _clean_up(cluster, had_lease):
            print(f"dgdaudit: left in {context}: {left}", file=sys.stderr)


def _is_kind(kube: Kube) -> bool:
    """By its nodes, since a context can be given any name."""
    nodes = kube.items("/api/v1/nodes")
    return bool(nodes) and all(str(dig(node, "spec", "providerID")).startswith("kind://") for node in nodes)


def _is_dynamo_crd(name: str) -> bool:
    return name.startswith("dynamo") and name.endswith(".nvidia.com")


def _is_operator(deployment: Json) -> bool:
    labels = labels_of(deployment)
    named = "dynamo-operator" in (labels.get("app.kubernetes.io/name"), labels.get("app.kubernetes.io/part-of"))
    return named or "dynamo" in str(dig(manager_of(deployment), "image"))


def _clean_up(cluster: RealCluster, had_lease: bool) -> list[str]:
    """Returns what could not be removed. One step's failure does not stop the others."""
    kube, left = cluster.kube, []

    def attempt(what: str, step: Callable[[], object]) -> None:
        try:
            step()
        except UserError as error:
            left.append(f"{what}: {error}")

    # DGDs go while the operator can still take its finalizers off them.
    attempt("DGDs", partial(_delete_dgds, cluster))
    if cluster.uninstall:
        attempt("the Helm release", cluster.uninstall)
        if not had_lease:
            attempt("the operator's lease", partial(kube.delete, LEASE))
    for obj in reversed(cluster.made):
        if obj["kind"] not in (DGD_KIND, "ResourceQuota", "Namespace"):
            attempt(reference_to(obj), partial(_delete, kube, obj))
    attempt("CRDs", partial(_delete_crds, cluster))
    namespaces = {obj["metadata"]["name"] for obj in cluster.made if obj["kind"] == "Namespace"}
    for obj in reversed(cluster.made):
        if obj["kind"] == "Namespace":
            attempt(reference_to(obj), partial(_delete, kube, obj))
        elif obj["kind"] == "ResourceQuota" and obj["metadata"]["namespace"] not in namespaces:
            attempt(f"the quota {key_of(obj)}", partial(_lift_quota, kube, obj))
    return left


def _delete(kube: Kube, obj: Json) -> None:
    with tolerating(404, 409):  # Its kind is no longer served, or the name is now someone else's.
        kube.delete(kube.path(obj), obj["metadata"]["uid"])


def _delete_dgds(cluster: RealCluster) -> None:
    kube = cluster.kube
    dgds = [obj for obj in cluster.made if obj["kind"] == DGD_KIND]
    for dgd in dgds:
        _delete(kube, dgd)
    with suppress(ApiError):  # What stays goes with its CRD.
        wait_until(lambda: not any(kube.find(kube.path(dgd)) for dgd in dgds), FINALIZER_SECONDS)


def _delete_crds(cluster: RealCluster) -> None:
    kube, going = cluster.kube, set[str]()
    for entry in kube.metadata(CRDS):
        name = entry["metadata"]["name"]
        from_chart = cluster.uninstall and (_is_dynamo_crd(name) or APPLIED_BY_OPERATOR in annotations_of(entry))
        if name in cluster.foreign_crds or not (name in cluster.own_crds or from_chart):
            continue
        # With the operator gone, a conversion webhook or a finalizer would keep the CRD from ever going.
        spec = kube.patch(f"{CRDS}/{name}", {"spec": {"conversion": {"strategy": "None", "webhook": None}}})["spec"]
        for version in [each["name"] for each in spec["versions"] if each["served"]][:1]:
            resource = Resource(f"{spec['group']}/{version}", spec["names"]["kind"], spec["names"]["plural"])
            with suppress(ApiError):
                for metadata in (obj["metadata"] for obj in kube.metadata(resource.path())):
                    if metadata.get("finalizers"):
                        path = resource.path(metadata.get("namespace"), metadata["name"])
                        kube.patch(path, {"metadata": {"finalizers": None}})
        kube.delete(f"{CRDS}/{name}", entry["metadata"]["uid"])
        going.add(name)

    def remaining() -> set[str]:
        return going & {entry["metadata"]["name"] for entry in kube.metadata(CRDS)}

    if not wait_until(lambda: not remaining(), CRD_SECONDS):
        raise UserError(f"{', '.join(sorted(remaining()))} would not go")


def _lift_quota(kube: Kube, quota: Json) -> None:
    namespace = quota["metadata"]["namespace"]
    if not wait_until(lambda: not any(workloads_in(kube, namespace)), COLLECTION_SECONDS):
        raise UserError(f"workloads remain, and would start pods without it. Delete them, then ResourceQuota/{QUOTA}")
    _delete(kube, quota)
