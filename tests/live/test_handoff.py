"""The command, as a user runs it, with stand-in operators on a real API server."""

import json
import os
import re
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from dgdaudit.bundle.verification import verify_bundle
from dgdaudit.cli.examples import read_examples
from dgdaudit.live.control_plane import control_plane
from dgdaudit.live.driver import hand_over
from dgdaudit.live.isolation import why_no_manager_can_run
from dgdaudit.live.kube import Kube
from dgdaudit.live.processes import wait_until
from dgdaudit.live.subject_file import Side, read_subject
from dgdaudit.model.objects import HASH_ANNOTATIONS, ORIGIN_ANNOTATION, reference_to
from tests.chart.conftest import own_cache, registry  # noqa: F401
from tests.chart.small_chart import DEPLOYMENT, OPERATOR, crd, small_chart
from tests.chart.test_in_cluster import node_with_an_operator
from tests.commands import matrix
from tests.live.cluster import own_plane  # noqa: F401
from tests.live.stand_ins import (
    ANYTHING,
    dgd,
    manager_binary,
    manager_chart,
    manager_package,
    manager_script,
    saved,
    widget,
    widget_subject,
)

needs_namespaces = pytest.mark.skipif(bool(why_no_manager_can_run()), reason="needs a private mount namespace")


def start(folder, *arguments):
    """Its temporary files go to `folder`/tmp, by which its processes can be told from any others."""
    (folder / "tmp").mkdir(exist_ok=True)
    command = [sys.executable, "-m", "dgdaudit", "handoff", "--format=json", *map(str, arguments)]
    pipe, env = subprocess.PIPE, os.environ | {"TMPDIR": str(folder / "tmp")}
    return subprocess.Popen(command, cwd=folder, env=env, stdout=pipe, stderr=pipe, text=True)


class Ran:
    def __init__(self, process):
        self.stdout, self.stderr = process.communicate()
        self.code = process.returncode
        assert "Traceback" not in self.stderr
        self.report = json.loads(self.stdout) if self.stdout else {"results": []}
        self.results = {result["name"]: result for result in self.report["results"]}
        self.verdicts = {name: result["verdict"] for name, result in self.results.items()}

    def upgrade(self, name):
        (only,) = self.results[name]["upgrades"]
        return only

    def rules(self, name):
        return {finding["rule"] for finding in self.upgrade(name)["findings"]}

    def says(self, name):
        return "\n".join(finding["message"] for finding in self.upgrade(name)["findings"])


def handoff(folder, *arguments):
    return Ran(start(folder, *arguments))


def widgets(folder, *flavours):
    return saved(folder / "widgets.json", *map(widget, flavours)), "--subject", widget_subject(folder)


def managers(folder, before=""):
    return [
        *("--from=9.0", "--from-manager", manager_binary(folder / "old")),
        *("--to=v9.1.0", "--to-manager", manager_binary(folder / "new", before)),
        *(
            "--from-source",
            manager_chart(folder / "9.0", "9.0.0"),
            "--to-source",
            manager_chart(folder / "9.1", "9.1.0"),
        ),
        "--provider=deployment",
    ]


def running_in(folder):
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if (process / "cwd").readlink().is_relative_to(folder):
                found.append(int(process.name))
        except OSError:
            continue
    return found


@pytest.mark.live
def test_another_operator_gives_every_verdict(tmp_path):
    flavours = ("plain", "rolling", "breaking", "frozen", "recreating", "meddling", "forbidden")
    ran = handoff(tmp_path, *widgets(tmp_path, *flavours), "--bundle", tmp_path / "bundle.zip")
    assert ran.code == 1
    assert ran.verdicts == {
        **{"plain": "safe", "rolling": "rolls", "recreating": "rolls", "breaking": "breaks", "frozen": "breaks"},
        **{"meddling": "unknown", "forbidden": "unknown"},
    }
    assert "cannot render this flavour" in ran.says("breaking")
    assert "no such flavour" in ran.says("forbidden")
    assert ran.rules("frozen") == {"update-refused", "recreate-refused"}
    (rolled,), (kept,) = (ran.upgrade(name)["workloads"] for name in ("rolling", "plain"))
    assert (len(rolled["newReplicaSets"]), kept["newReplicaSets"]) == (1, [])
    (outage,) = ran.report["outages"]
    assert 0 < outage["refused"] < outage["sent"]
    assert "failed calling webhook" in outage["error"]
    verified = subprocess.run(
        [sys.executable, "-m", "dgdaudit", "verify", tmp_path / "bundle.zip"], capture_output=True
    )
    assert verified.returncode == 0, verified.stdout
    assert not list((tmp_path / "tmp").iterdir())


@pytest.mark.live
def test_two_runs_at_once_in_which_no_fault_is_safe(tmp_path):
    folders = tmp_path / "silent", tmp_path / "dying"
    for folder in folders:
        folder.mkdir()
    runs = [
        start(folders[0], *widgets(folders[0], "plain", "ignored"), "--timeout=10"),
        start(folders[1], *widgets(folders[1], "plain", "fatal")),
    ]
    silent, dying = map(Ran, runs)
    assert (silent.code, silent.verdicts) == (3, {"plain": "safe", "ignored": "unknown"})
    assert "gave no proof" in silent.says("ignored")
    assert (dying.code, dying.verdicts) == (3, {"plain": "unknown", "fatal": "unknown"})
    assert re.search(r"exited with status 1.*out of cheese", dying.says("plain"), re.DOTALL)


@pytest.mark.live
@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_nothing_outlives_the_run(tmp_path, ending):
    run = start(tmp_path, *widgets(tmp_path, "ignored"))
    assert any("Reconciling under v2" in line for line in run.stderr)
    assert len(running_in(tmp_path / "tmp")) >= 2
    run.send_signal(ending)
    assert Ran(run).code not in (0, 1, 3)
    assert wait_until(lambda: not running_in(tmp_path) and not list((tmp_path / "tmp").iterdir()), 30)


@pytest.mark.live
def test_keep_leaves_the_server_up_and_says_how_to_stop_it(tmp_path):
    ran = handoff(tmp_path, *widgets(tmp_path, "plain"), "--keep")
    kubeconfig, stop = re.search(r"KUBECONFIG=(.*)\n(.*)", ran.stderr).groups()
    try:
        assert len(Kube.connect(Path(kubeconfig), direct=True).items("/apis/example.org/v1/widgets")) == 1
    finally:
        subprocess.run(stop, shell=True)
    assert ran.code == 0
    assert wait_until(lambda: not running_in(tmp_path), 30)


@pytest.mark.live
@needs_namespaces
def test_managers_of_unknown_versions_and_exports_that_keep_their_origin(tmp_path):
    stored = {HASH_ANNOTATIONS["v2"]: "aaaaaaaa"}
    given = [
        dgd("fresh"),
        dgd("ancient", uid="1", resourceVersion="7", annotations=stored),
        dgd("edited", annotations={HASH_ANNOTATIONS["v2"]: "cccccccc"}),
        dgd("older", uid="2", annotations=stored | {ORIGIN_ANNOTATION: "8.0.0"}),
    ]
    ran = handoff(tmp_path, saved(tmp_path / "dgds.json", *given), *managers(tmp_path))
    assert (ran.code, ran.verdicts) == (1, {"fresh": "rolls", "ancient": "safe", "older": "safe", "edited": "unknown"})
    assert ran.results["fresh"]["hashes"] == {"9.0.0": "aaaaaaaa", "9.1.0": "bbbbbbbb"}
    assert not ran.report["simulated"]
    assert all(re.search("sha256:[0-9a-f]{64}", release["operator"]) for release in ran.report["releases"])


@pytest.mark.live
@needs_namespaces
def test_a_manager_under_the_wrong_identity_is_unknown(tmp_path):
    ran = handoff(
        tmp_path, saved(tmp_path / "a.json", dgd("a")), *managers(tmp_path, "export POD_SERVICE_ACCOUNT=other")
    )
    assert (ran.code, ran.verdicts) == (3, {"a": "unknown"})
    assert "may only be materialized" in ran.says("a")


@pytest.mark.live
@needs_namespaces
def test_images_from_a_registry_hop_by_hop_with_each_charts_defaults(tmp_path, registry, monkeypatch):  # noqa: F811
    layer = {"manager": manager_script(), "opt/dynamo-operator/crds/dgd.yaml": json.dumps(crd(ANYTHING))}
    digests = [registry.image(f"9.{minor}.0", layer, {"minor": str(minor)})["digest"] for minor in (1, 2, 3)]
    for minor in (1, 2, 3):
        registry.files[f"chart-9.{minor}.0.tgz"] = manager_package(f"9.{minor}.0", nats=minor < 3)
    monkeypatch.setenv("DGDAUDIT_IMAGE_REPOSITORY", registry.reference("tag").removesuffix(":tag"))
    monkeypatch.setenv("DGDAUDIT_CHART_URL", f"http://{registry.host}/files/chart-{{version}}.tgz")
    ran = handoff(tmp_path, saved(tmp_path / "a.json", dgd("a")), "--from=9.1", "--to=9.3", "--provider=deployment")
    hops = [(each["from"], each["to"], each["verdict"]) for each in ran.results["a"]["upgrades"]]
    assert hops == [("9.1.0", "9.2.0", "safe"), ("9.2.0", "9.3.0", "rolls")], ran.stderr
    assert [release["operator"].rpartition("@")[2] for release in ran.report["releases"]] == digests


@pytest.mark.live
def test_the_rules_give_the_published_handoff(tmp_path):
    named = {
        "adjacent-custom-1-5": "custom-1.5",
        "adjacent-official-1-5": "official-1.5",
        "adjacent-official-1-4": "official-1.4",
    }
    published = {Path(each.file).stem: each.body for each in read_examples().manifests}
    given = [
        published[file]
        | {"metadata": published[file]["metadata"] | {"name": name, "namespace": "operatorenv-zkk2r5v9"}}
        for name, file in named.items()
    ]
    arguments = "--operator=rules", "--from=1.4.0", "--to=1.5.0", "--provider=grove"
    ran = handoff(tmp_path, saved(tmp_path / "dgds.json", *given), *arguments)
    assert ran.report["simulated"]
    assert [ran.verdicts[name] for name in named] == ["rolls", "rolls", "safe"]
    hashes = [list(ran.results[name]["hashes"].values()) for name in named]
    assert hashes == [["e2fff36a", "39ae5e0c"], ["90f01928", "37070ad2"], ["3cf136a2", "3cf136a2"]]
    assert [ran.upgrade(name)["workloads"][0]["generationAfter"] for name in named] == [2, 2, 1]
    assert "hash-runtime-version" in json.dumps(ran.upgrade("adjacent-custom-1-5"))


@pytest.mark.live
def test_the_rules_carry_deployments_across_a_change_of_api_version(tmp_path):
    arguments = "--operator=rules", "--from=1.1.1", "--to=1.4.0", "--provider=deployment"
    ran = handoff(tmp_path, saved(tmp_path / "a.json", dgd("a")), *arguments)
    upgrades = ran.results["a"]["upgrades"]
    assert [upgrade["to"] for upgrade in upgrades] == ["1.2.0", "1.3.0", "1.4.0"]
    assert "nats-off-by-default" in json.dumps(upgrades[-1])
    assert [len(workload["newReplicaSets"]) for workload in upgrades[-1]["workloads"]] == [1]


@pytest.mark.live
def test_a_jump_with_another_outcome_is_shown_as_a_prediction_and_its_bundle_verifies(tmp_path):
    case = Path(__file__).parents[2] / "cases/model-volume-dropped/dgd.yaml"
    arguments = "--operator=rules", "--from=1.1.1", "--to=1.3.0", "--provider=grove", "--bundle=b.zip"
    ran = handoff(tmp_path, case, *arguments)
    steps = [(it["to"], it["direct"], it["verdict"]) for it in ran.results["qwen"]["upgrades"]]
    assert steps == [("1.2.0", False, "rolls"), ("1.3.0", False, "rolls"), ("1.3.0", True, "safe")]
    assert any("was not run" in notice for notice in ran.report["notices"])
    verification = verify_bundle(tmp_path / "b.zip")
    assert (verification.problems, len(verification.verdicts)) == ([], 2)


@pytest.mark.live
def test_an_origin_is_run_first_and_left_out_of_the_report(tmp_path):
    given = dgd("a")
    given["spec"]["services"]["Worker"]["extraPodSpec"]["mainContainer"]["image"] = "images.invalid/runtime:1.5.0"
    upgrade = "1.4.0", "1.5.0", "--provider=grove", "--origin=1.2"
    arguments = "--from", upgrade[0], "--to", *upgrade[1:], "--operator=rules", "--bundle=b.zip"
    ran = handoff(tmp_path, saved(tmp_path / "a.json", given), *arguments)
    assert re.findall(r"Reconciling under (\S+)", ran.stderr) == ["1.2.0", "1.3.0", "1.4.0", "1.5.0"]
    assert "The manifests were first applied under 1.2.0." in ran.report["assumptions"]
    predicted = next(it for it in matrix(given, *upgrade).findings if it["rule"] == "worker-hash-changed")
    assert ran.results["a"]["hashes"] == {"1.4.0": predicted["old"], "1.5.0": predicted["new"]}
    assert not verify_bundle(tmp_path / "b.zip").problems


@pytest.mark.live
def test_without_the_image_auto_simulates_and_cannot_pass(tmp_path):
    ran = handoff(tmp_path, saved(tmp_path / "a.json", dgd("a")), "--from=1.4.0", "--to=1.4.1", "--provider=grove")
    assert (ran.code, ran.verdicts, ran.report["simulated"]) == (3, {"a": "safe"}, True)
    assert "the rules stand in for 1.4.0" in ran.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        pytest.param(["--operator=image"], "cannot pull", marks=needs_namespaces),
        pytest.param(["--to-image=no such image"], "cannot pull no such image", marks=needs_namespaces),
        pytest.param(["--to-manager=/bin/sh"], "needs its checkout", marks=needs_namespaces),
        (["--to=9.0", "--direct"], "nor do the rules know 9.0.0"),
        (["--operator=rules", "--to=9.0", "--direct"], "unknown release"),
        (["--operator=rules", "--to-manager=/bin/sh"], "takes no manager"),
        (["--kind", "--context=a"], "either --kind or --context"),
        (["--kind", "--operator=rules"], "need the embedded control plane"),
        (["--context="], "is empty"),
        (["--subject=a.json", "--provider=grove"], "none of Dynamo's options"),
        (["--bundle=a.json"], "a.json"),
        (["b.json"], "is in both"),
    ],
)
def test_bad_usage_is_refused_before_anything_starts(tmp_path, arguments, message):
    saved(tmp_path / "b.json", dgd("a"))
    ran = handoff(tmp_path, saved(tmp_path / "a.json", dgd("a")), "--from=1.4.0", "--to=1.5.0", "--offline", *arguments)
    assert ran.code == 2
    assert message in ran.stderr
    assert "Preparing" not in ran.stderr


@pytest.mark.live
def test_a_context_is_upgraded_with_helm_and_must_be_kind(own_plane, tmp_path, monkeypatch):  # noqa: F811
    placed = DEPLOYMENT + "      nodeName: node\n      terminationGracePeriodSeconds: 0\n"
    files = {f"{OPERATOR}/templates/deployment.yaml": placed, f"{OPERATOR}/templates/webhook.yaml": ""}
    old, new = (
        small_chart(tmp_path / version, version, files=files, crds=[crd(ANYTHING)]) for version in ("9.0.0", "9.1.0")
    )
    arguments = [saved(tmp_path / "a.json", dgd("graph")), "--context=dgdaudit", "--from=9.0", "--to=9.1"]
    arguments += ["--from-chart", old, "--to-chart", new]
    monkeypatch.setenv("KUBECONFIG", str(own_plane.kubeconfig))
    refused = handoff(tmp_path, *arguments)
    assert (refused.code, "--any-cluster" in refused.stderr) == (2, True)
    with node_with_an_operator(own_plane):
        ran = handoff(tmp_path, *arguments)
    assert (ran.code, ran.upgrade("graph")["provider"], ran.rules("graph")) == (0, "lws", {"harmless-change"})
    assert ran.report["outages"][0]["during"] == "a Helm upgrade"


@pytest.mark.live
def test_an_export_is_put_back_with_what_it_owned(tmp_path):
    exported = widget("forbidden", uid="theirs")
    owner = {"apiVersion": exported["apiVersion"], "kind": "Widget", "name": "forbidden", "uid": "theirs"}
    metadata = {"name": "legacy", "namespace": "shop", "uid": "also-theirs", "ownerReferences": [owner]}
    service = {"apiVersion": "v1", "kind": "Service", "metadata": metadata}
    service["spec"] = {"clusterIP": "172.20.0.9", "ports": [{"port": 80}]}
    subject = read_subject(widget_subject(tmp_path), Side(), Side())
    owned = {"shop/forbidden": [service]}
    _, last = hand_over(subject, control_plane(controllers=False), [exported], owned=owned, probes=False)
    assert list(map(reference_to, last.snapshots["shop/forbidden"].objects)) == [
        "Deployment/forbidden",
        "Service/legacy",
    ]
    assert (last.outage, last.replica_sets) == (None, {"shop/forbidden": {"Deployment/forbidden": frozenset()}})


@pytest.mark.live
def test_a_logged_success_is_no_proof_for_a_restored_resource_that_was_left_untouched(tmp_path):
    subject = read_subject(widget_subject(tmp_path), Side(), Side())
    owned = {"shop/plain": [{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a", "namespace": "shop"}}]}
    first_only = replace(subject, operators=subject.operators[:1])
    (hop,) = hand_over(first_only, control_plane(controllers=False), [widget("plain")], owned=owned, timeout=3)
    assert "had not taken it up" in hop.snapshots["shop/plain"].unsupported
