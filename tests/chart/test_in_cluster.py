"""`--context` and `--kind` with real Helm on the embedded API server, where the test plays the node."""

import json
import os
import signal
import ssl
import subprocess
import sys
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from urllib.parse import parse_qs, urlsplit

import pytest
import trustme

from dgdaudit.live import helm_release, in_cluster, no_pods
from dgdaudit.live.charts import load_chart
from dgdaudit.live.crds import CRDS
from dgdaudit.live.driver import hand_over
from dgdaudit.live.dynamo import dynamo_subject
from dgdaudit.live.helm_release import HelmRelease, operator_namespace
from dgdaudit.live.in_cluster import existing_cluster
from dgdaudit.live.kind import kind_cluster
from dgdaudit.live.kube import ApiError
from dgdaudit.live.pod_logs import PodLog
from dgdaudit.live.processes import wait_until
from dgdaudit.live.reconciles import CONTROLLER_RUNTIME_FLAGS
from dgdaudit.model.errors import UserError
from dgdaudit.model.inputs import Installation, Provider
from tests.chart.local_registry import running
from tests.chart.small_chart import DEPLOYMENT, DGD_CRD, OPERATOR, crd, small_chart, write
from tests.live.cluster import own_plane, plane  # noqa: F401

pytestmark = pytest.mark.live

DGDS = "/apis/nvidia.com/v1alpha1/dynamographdeployments"
POD = {"containers": [{"name": "main", "image": "worker"}]}


def obj(kind, name, namespace=None, api_version="v1", **body):
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": name, "namespace": namespace}, **body}


def dgd(namespace):
    return obj("DynamoGraphDeployment", "graph", namespace, "nvidia.com/v1alpha1", spec={})


def release(folder, version, **options):
    # No Service leads anywhere on this server, so the chart's webhook is off.
    files = {f"{OPERATOR}/templates/webhook.yaml": "", **options.pop("files", {})}
    chart = load_chart(str(small_chart(folder / version, version, files=files, **options)))
    return HelmRelease(version, chart, Installation(Provider.GROVE))


def context_of(server, **options):
    return existing_cluster("dgdaudit", kubeconfig=server.kubeconfig, **{"any_cluster": True, **options})


@contextmanager
def temporarily(kube, made):
    path = kube.path(kube.create(made))
    try:
        yield
    finally:
        kube.delete(path)
        assert wait_until(lambda: not kube.find(path), 60)


@contextmanager
def node_with_an_operator(server):
    """A kubelet that serves logs. When asked for one, it first reconciles as the pod's operator would."""
    kube, logs, done = server.kube, {}, set()

    def answer(request):
        url = urlsplit(request.path)
        _, _, namespace, name, _ = url.path.split("/")
        version, *flags = kube.get(f"/api/v1/namespaces/{namespace}/pods/{name}")["spec"]["containers"][0]["args"]
        for graph in kube.items(DGDS):
            metadata = graph["metadata"]
            if (name, metadata["uid"]) not in done and flags == list(CONTROLLER_RUNTIME_FLAGS):
                done.add((name, metadata["uid"]))
                owner = {"apiVersion": graph["apiVersion"], "kind": graph["kind"], "controller": True}
                owned = obj("ConfigMap", "owned", metadata["namespace"], data={"by": version.partition("=")[2]})
                owned["metadata"]["ownerReferences"] = [owner | {"name": metadata["name"], "uid": metadata["uid"]}]
                kube.apply(owned)
                for message in ("Reconciling", "Reconcile successful"):
                    entry = {
                        "msg": message,
                        "controllerKind": graph["kind"],
                        "name": "graph",
                        "namespace": metadata["namespace"],
                    }
                    stamp = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%f000Z")
                    logs.setdefault(name, []).append(f"{stamp} {json.dumps(entry, separators=(',', ':'))}\n")
        since = parse_qs(url.query).get("sinceTime", [""])[0].rstrip("Z")
        return 200, {}, "".join(line for line in logs.get(name, []) if line >= since).encode()

    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    trustme.CA().issue_cert("127.0.0.1").configure_cert(context)
    with running(answer, context) as host, server.attended():
        status = {
            "addresses": [{"type": "InternalIP", "address": "127.0.0.1"}],
            "daemonEndpoints": {"kubeletEndpoint": {"Port": int(host.partition(":")[2])}},
        }
        kube.create(obj("Node", "node", spec={"providerID": "kind://docker/test/node"}, status=status))
        yield


def test_a_handoff_installs_upgrades_starts_no_pod_and_leaves_what_it_found(own_plane, tmp_path):  # noqa: F811
    kube = own_plane.kube
    bystander = crd(kind="ClusterPolicy")
    kube.create(bystander)
    # Bound to the node, and gone at once when deleted, since nothing schedules or stops pods here.
    placed = DEPLOYMENT + "      nodeName: node\n      terminationGracePeriodSeconds: 0\n"
    files = {f"{OPERATOR}/templates/deployment.yaml": placed}
    releases = [release(tmp_path, version, files=files) for version in ("1.3.0", "1.4.0")]
    seen = {}

    @contextmanager
    def opening():
        with context_of(own_plane, any_cluster=False) as cluster:
            yield cluster
            seen["revisions"] = len(kube.items("/api/v1/namespaces/dynamo-system/secrets", labelSelector="owner=helm"))
            for namespace in ("default", "serving"):
                with pytest.raises(ApiError, match="exceeded quota"):
                    kube.create(obj("Pod", "worker", namespace, spec=POD))

    with node_with_an_operator(own_plane):
        hops = hand_over(dynamo_subject(releases), opening(), [dgd("default"), dgd("serving")])

    for key in ("default/graph", "serving/graph"):
        assert [hop.snapshots[key].unsupported for hop in hops] == [None, None]
        assert [hop.snapshots[key].objects[0]["data"]["by"] for hop in hops] == ["1.3.0", "1.4.0"]
        assert hops[0].snapshots[key].dgd == hops[1].snapshots[key].dgd
    assert [hop.log.count("Reconcile successful") for hop in hops] == [2, 2]
    assert seen == {"revisions": 2}
    assert wait_until(
        lambda: [each["metadata"]["name"] for each in kube.metadata(CRDS)] == [bystander["metadata"]["name"]], 60
    )
    active = {
        each["metadata"]["name"] for each in kube.items("/api/v1/namespaces") if each["status"]["phase"] == "Active"
    }
    assert {name for name in active if not name.startswith("kube-")} == {"default"}
    assert not kube.items("/api/v1/namespaces/default/resourcequotas")
    assert not kube.items("/apis/apps/v1/deployments")


def test_an_operator_that_never_starts_is_a_fault_and_is_removed(own_plane, tmp_path, monkeypatch):  # noqa: F811
    monkeypatch.setattr(helm_release, "READY_SECONDS", 0)
    hops = hand_over(dynamo_subject([release(tmp_path, "1.3.0")]), context_of(own_plane), [dgd("serving")])
    assert "Deployment/manager has not rolled out" in hops[0].snapshots["serving/graph"].unsupported
    assert not own_plane.kube.items("/apis/apps/v1/deployments")
    assert wait_until(lambda: not own_plane.kube.metadata(CRDS), 60)


def test_the_quota_stays_while_something_would_start_pods(own_plane, monkeypatch, capsys):  # noqa: F811
    monkeypatch.setattr(in_cluster, "COLLECTION_SECONDS", 0)
    with context_of(own_plane) as cluster:
        cluster.provide(obj("Namespace", "default"))
        job = {"template": {"spec": POD | {"restartPolicy": "Never"}}}
        own_plane.kube.create(obj("Job", "left", "default", "batch/v1", spec=job))
    assert own_plane.kube.find(f"/api/v1/namespaces/default/resourcequotas/{no_pods.QUOTA}")
    assert "workloads remain" in capsys.readouterr().err


def refusal(opening):
    with pytest.raises(UserError) as caught, opening:
        pass
    return str(caught.value)


def test_guards(own_plane, monkeypatch):  # noqa: F811
    kube = own_plane.kube
    assert "never used by default" in refusal(existing_cluster("", kubeconfig=own_plane.kubeconfig))
    assert "--any-cluster" in refusal(context_of(own_plane, any_cluster=False))
    with temporarily(kube, obj("Node", "node", spec={"providerID": "aws:///zone/i-1"})):
        assert "--any-cluster" in refusal(context_of(own_plane, any_cluster=False))
    with temporarily(kube, crd()):
        assert DGD_CRD in refusal(context_of(own_plane))
        assert kube.find(f"{CRDS}/{DGD_CRD}")
    labels = {"app.kubernetes.io/name": "dynamo-operator"}
    spec = {"selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}, "spec": POD}}
    operator = obj("Deployment", "theirs", "default", "apps/v1", spec=spec)
    with temporarily(kube, operator | {"metadata": operator["metadata"] | {"labels": labels}}):
        assert "the operator default/theirs" in refusal(context_of(own_plane))
    with temporarily(kube, obj("Pod", "theirs", "default", spec=POD)), context_of(own_plane) as cluster:
        for name in ("default", "kube-public"):
            with pytest.raises(UserError, match="is in use"):
                cluster.provide(obj("Namespace", name))
        assert not kube.items("/api/v1/resourcequotas")
    # A quota of that name that allows pods must not be taken for the guard.
    monkeypatch.setattr(no_pods, "ENFORCED_SECONDS", 0.2)
    kube.create(obj("ResourceQuota", no_pods.QUOTA, "default", spec={}))
    with context_of(own_plane) as cluster, pytest.raises(UserError, match="not seen to hold"):
        cluster.provide(obj("Namespace", "default"))


def test_the_operator_keeps_out_of_the_dgds_namespaces():
    assert operator_namespace([dgd("default")]) == "dynamo-system"
    assert operator_namespace([dgd("dynamo-system")]) == "dynamo-system-operator"


@pytest.mark.parametrize("image", ["host:5000/op:1.4.0", "op:1.4.0@sha256:1"])
def test_another_image_goes_in_through_the_values(tmp_path, image):
    candidate = release(tmp_path, "1.4.0")
    candidate.image = image
    candidate.prepare()
    assert candidate.description.endswith(f"with image {image}")


KIND = """#!{python}
import os, pathlib, sys
verb, _, _, name, _, kubeconfig, *_ = sys.argv[1:]
with open({calls!r}, "a") as calls:
    print(*sys.argv[1:5], file=calls)
if verb == "create" and os.environ.get("NO_ENGINE"):
    sys.exit("ERROR: failed to create cluster: no container engine")
if verb == "create":
    text = pathlib.Path({kubeconfig!r}).read_text()
    pathlib.Path(kubeconfig).write_text(text.replace('"dgdaudit"', f'"kind-{{name}}"'))
"""


@pytest.fixture
def kind_calls(plane, tmp_path, monkeypatch):  # noqa: F811
    """A stand-in for kind, whose cluster is the embedded server."""
    calls = tmp_path / "calls"
    write(tmp_path, {"kind": KIND.format(python=sys.executable, calls=str(calls), kubeconfig=str(plane.kubeconfig))})
    (tmp_path / "kind").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr(in_cluster, "_is_dynamo_crd", lambda name: False)  # Other tests share this server.
    return lambda: calls.read_text().splitlines()


def created_and_deleted(calls):
    name = calls[0].split()[-1]
    return name.startswith("dgdaudit-") and calls == [f"{verb} cluster --name {name}" for verb in ("create", "delete")]


def test_kind_deletes_its_own_cluster_whatever_happens(kind_calls, monkeypatch):
    with suppress(KeyboardInterrupt), kind_cluster(keep=True) as cluster:
        assert cluster.kube.context == f"kind-{kind_calls()[0].split()[-1]}"
        raise KeyboardInterrupt
    assert created_and_deleted(kind_calls())
    assert not cluster.kubeconfig.exists()
    monkeypatch.setenv("NO_ENGINE", "1")
    assert "no container engine" in refusal(kind_cluster())
    assert created_and_deleted(kind_calls()[2:])
    assert kind_calls()[0] != kind_calls()[2]


def test_kind_keeps_it_when_asked(kind_calls, capsys):
    with kind_cluster(keep=True) as cluster:
        pass
    assert len(kind_calls()) == 1
    assert cluster.kubeconfig.exists()
    assert kind_calls()[0].replace("create", "kind delete") in capsys.readouterr().err


def test_kind_deletes_it_after_sigkill(kind_calls):
    script = """
import os, dgdaudit.live.kind as kind
kind.open_cluster = lambda *arguments, **options: os.kill(os.getpid(), 9)
kind.kind_cluster().__enter__()
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == -signal.SIGKILL
    assert wait_until(lambda: created_and_deleted(kind_calls()), 60)


def test_kind_needs_kind_and_a_network(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "needs kind on PATH" in refusal(kind_cluster())
    assert "--offline" in refusal(kind_cluster(offline=True))


class Kubelet:
    """Answers as the API server does for one pod whose node is not on UTC."""

    def __init__(self):
        self.text_so_far, self.pod = "", obj("Pod", "manager", "system")
        self.pod["metadata"]["uid"] = "first"

    def path(self, pod):
        return "/pod"

    def find(self, path):
        return self.pod

    def text(self, path, sinceTime="2000-01-01T00:00:00Z", **query):
        lines = self.text_so_far.splitlines(keepends=True)
        since = datetime.fromisoformat(sinceTime)
        return "".join(line for line in lines if datetime.fromisoformat(line.split()[0]) >= since)


def test_each_line_of_a_log_is_read_once_and_whole():
    kubelet = Kubelet()
    log = PodLog(kubelet, kubelet.pod, "manager")
    at = "2027-01-01T08:00:0{}+08:00 ".format
    for written, read in [
        (f"{at('0.1')}a\n{at('1.1')}b\n", ["a", "b"]),
        ("", []),
        (f"{at('1.1')}b\n{at('2.0')}c", ["b"]),
        ("d\n", ["cd"]),
    ]:
        kubelet.text_so_far += written
        assert log.read() == read


def test_a_restarted_or_deleted_pod_is_noticed():
    kubelet = Kubelet()
    log = PodLog(kubelet, kubelet.pod, "manager")
    assert log.interruption() is None
    status = {"name": "manager", "restartCount": 1, "lastState": {"terminated": {"reason": "OOMKilled"}}}
    kubelet.pod = kubelet.pod | {"status": {"containerStatuses": [status]}}
    assert log.interruption() == "stopped (OOMKilled)"
    kubelet.pod = None
    assert log.interruption() == "was deleted"
