"""`matrix --cluster` and `export` against a real API server, as a user with the shipped roles."""

import json
import stat
from pathlib import Path

import pytest
import yaml

from dgdaudit.catalog.crds import dynamo_crds, grove_crds, lws_crds
from dgdaudit.catalog.releases import catalog
from dgdaudit.live import kube as client
from dgdaudit.live.control_plane import control_plane
from dgdaudit.live.crds import install_crds
from dgdaudit.model.inputs import Installation, Provider, PullSecret
from dgdaudit.rules.engine import create
from dgdaudit.rules.settings import operator_for
from tests.commands import dgdaudit, graph, worker

pytestmark = pytest.mark.live

ROLES = list(yaml.safe_load_all((Path(__file__).parents[2] / "deploy/cluster-role.yaml").read_text()))
CONFIG = {
    "kind": "OperatorConfiguration",
    "infrastructure": {"natsAddress": "nats://elsewhere:4222"},
    "orchestrators": {"grove": {"terminationDelay": "4h"}},
    "mpi": {"sshSecretName": "mpi-run-ssh-secret"},
}
AUDIT = ("matrix", "--to", "1.5.0", "--format", "json")
NO_GROVE = {"annotations": {"nvidia.com/enable-grove": "false"}}


def made(kind, name, namespace=None, api_version="v1", **fields):
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": name, "namespace": namespace}, **fields}


def install_operator(kube):
    pod = {
        "containers": [{"name": "manager", "image": "operator:1.4.0", "args": ["--operator-version=1.4.0"]}],
        "volumes": [{"name": "config", "configMap": {"name": "dynamo-platform-dynamo-operator-config"}}],
    }
    labels = {"app.kubernetes.io/part-of": "dynamo-operator", "control-plane": "controller-manager"}
    spec = {"selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}, "spec": pod}}
    deployment = made("Deployment", "manager", "dynamo-system", "apps/v1", spec=spec)
    deployment["metadata"]["labels"] = labels | {"app.kubernetes.io/instance": "dynamo-platform"}
    kube.create(deployment)
    name = pod["volumes"][0]["configMap"]["name"]
    kube.create(made("ConfigMap", name, "dynamo-system", data={"config.yaml": yaml.safe_dump(CONFIG)}))


def deploy(kube, dgd):
    """Writes what the operator would."""
    secrets = (PullSecret("pull", ("registry.example.com",), "prod"),)
    operator = operator_for(catalog().release("1.4.0"), Installation(Provider.GROVE, {}, secrets, CONFIG))
    snapshot, uids = create(dgd, operator), {}
    for obj in (snapshot.dgd, *sorted(snapshot.objects, key=lambda obj: obj["kind"] != "DynamoComponentDeployment")):
        owners = [{**it, "uid": uids[it["kind"], it["name"]]} for it in obj["metadata"].get("ownerReferences", [])]
        created = kube.create({**obj, "metadata": {**obj["metadata"], "ownerReferences": owners}})
        uids[obj["kind"], obj["metadata"]["name"]] = created["metadata"]["uid"]


def grant(kube, user, *roles):
    for role in roles:
        kube.apply(role)
        binding = made("ClusterRoleBinding", f"{user}-{role['metadata']['name']}", None, role["apiVersion"])
        reference = {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": role["metadata"]["name"]}
        kube.create({**binding, "roleRef": reference, "subjects": [{"kind": "User", "name": user}]})


@pytest.fixture(scope="module")
def cluster():
    with control_plane(audit_log=True) as plane:
        kube, release = plane.kube, catalog().release("1.4.0")
        own = dynamo_crds(release)
        for crd in own:
            newest = crd["spec"]["versions"][-1]
            crd["spec"] = {**crd["spec"], "versions": [{**newest, "storage": True}]}
        install_crds(kube, [*own, *grove_crds(release), *lws_crds(release)])
        for namespace in ("dynamo-system", "prod", "odd"):
            kube.apply(made("Namespace", namespace))
        install_operator(kube)
        auths = json.dumps({"auths": {"registry.example.com": {"password": "hunter2"}}})
        secret = {"type": "kubernetes.io/dockerconfigjson", "stringData": {".dockerconfigjson": auths}}
        kube.create(made("Secret", "pull", "prod", **secret))

        deploy(kube, graph(name="steady", labels={"team": "a"}))
        deploy(kube, graph(worker(image="registry.example.com/runtime:2.3.0"), name="private"))
        deploy(kube, graph(name="plain", **NO_GROVE))
        for name in ("edited", "rolling"):
            deploy(kube, graph(name=name, namespace="odd"))
        sets = "/apis/grove.io/v1alpha1/namespaces/odd/podcliquesets"
        kube.patch(f"{sets}/edited", {"spec": {"template": {"priorityClassName": "by-hand"}}})
        progress = {
            "updateProgress": {"updateStartedAt": "2027-01-01T00:00:00Z"},
            "availableReplicas": 0,
            "updatedReplicas": 0,
        }
        kube.patch(f"{sets}/rolling/status", {"status": progress})

        blind = [rule for rule in ROLES[0]["rules"] if "podcliquesets" not in rule["resources"]]
        grant(kube, "reader", *ROLES)
        grant(kube, "no-secrets", ROLES[0])
        grant(kube, "no-grove", {**ROLES[0], "metadata": {"name": "blind"}, "rules": blind}, ROLES[1])
        yield plane


@pytest.fixture
def run_as(cluster, monkeypatch):
    def run(user, *arguments):
        monkeypatch.setenv("KUBECONFIG", str(cluster.kubeconfig_for(user)))
        return dgdaudit(*arguments)

    return run


def verdicts(run):
    return {result["name"]: result["verdict"] for result in run.json["results"]}


def test_a_reader_gets_verdicts_in_pages_and_writes_nothing(cluster, run_as, monkeypatch):
    monkeypatch.setattr(client, "PAGE_SIZE", 2)
    run = run_as("reader", *AUDIT, "--cluster", "-A")
    assert verdicts(run) == {
        "steady": "safe",
        "plain": "safe",
        "private": "rolls",
        "edited": "unknown",
        "rolling": "unknown",
    }
    assert {"not-reproduced", "mid-rollout"} <= run.rules
    assert {upgrade["from"] for upgrade in run.upgrades} == {"1.4.0"}
    events = map(json.loads, (cluster.folder / "audit.log").read_text().splitlines())
    assert {event["verb"] for event in events if event["user"]["username"] == "reader"} == {"get", "list"}


def test_namespace_and_selector(run_as):
    assert verdicts(run_as("reader", *AUDIT, "--cluster", "-n", "prod", "-l", "team=a")) == {"steady": "safe"}
    empty = run_as("reader", *AUDIT, "--cluster")
    assert (empty.code, "--all-namespaces" in empty.err) == (2, True)


def test_new_values_replace_the_installed_settings(run_as):
    run = run_as("reader", *AUDIT, "--cluster", "-n", "prod", "--set", "dynamo-operator.natsAddr=nats://new:4222")
    assert set(verdicts(run).values()) == {"rolls"}


@pytest.mark.parametrize(("release", "bundled"), [("dynamo-platform", True), ("grove", False)])
def test_a_grove_of_the_same_helm_release_is_known_to_be_bundled(cluster, run_as, release, bundled):
    labels = {"app.kubernetes.io/name": "grove-operator", "release": release}
    template = {"metadata": {"labels": labels}, "spec": {"containers": [{"name": "grove", "image": "grove"}]}}
    spec = {"selector": {"matchLabels": labels}, "template": template}
    grove = made("Deployment", "grove-operator", "dynamo-system", "apps/v1", spec=spec)
    grove["metadata"]["labels"] = labels
    cluster.kube.create(grove)
    values = run_as("reader", "export", "-n", "prod").json["operator"]["values"]
    cluster.kube.delete(cluster.kube.path(grove))
    assert values == ({"global": {"grove": {"install": True}}} if bundled else {})


def test_a_from_that_contradicts_the_cluster_is_refused(run_as):
    assert "runs 1.4.0, not 1.3.0" in run_as("reader", *AUDIT, "--cluster", "-A", "--from", "1.3.0").err


def test_what_rbac_forbids_is_unknown_for_those_it_affects(run_as):
    run = run_as("no-grove", *AUDIT, "--cluster", "-n", "prod")
    assert verdicts(run) == {"steady": "unknown", "plain": "safe", "private": "rolls"}
    assert "Missing permission: list podcliquesets.grove.io in namespace prod" in run.out
    assert "list dynamographdeployments.nvidia.com" in run_as("nobody", *AUDIT, "--cluster").err


def test_pull_secrets_can_be_named_in_place_of_the_permission(run_as):
    steady = (*AUDIT, "--cluster", "-n", "prod", "-l", "team=a")
    assert "Missing permission: list secrets" in run_as("no-secrets", *steady).out
    assert run_as("no-secrets", *steady, "--pull-secret", "pull=registry.example.com").code == 0


def test_an_export_gives_the_same_verdicts_and_holds_no_secret(run_as, tmp_path):
    run_as("reader", "export", "-A", "-o", file := tmp_path / "cluster.json")
    assert dgdaudit(*AUDIT, file).upgrades == run_as("reader", *AUDIT, "--cluster", "-A").upgrades
    assert "hunter2" not in file.read_text()
    assert ".dockerconfigjson" not in file.read_text()
    assert stat.S_IMODE(file.stat().st_mode) == 0o600

    file.write_text(file.read_text().replace('"owned"', '"other"'))
    assert "export again" in dgdaudit(*AUDIT, file).err
