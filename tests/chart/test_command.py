"""`dgdaudit chart` from end to end, with real Helm."""

import json

import pytest

from dgdaudit.chart.report import chart_findings
from tests.chart.small_chart import OPERATOR, crd, packaged, small_chart, subchart, write
from tests.commands import dgdaudit

IMAGE_TAG = "dynamo-operator.controllerManager.manager.image.tag"
AVAILABLE = {
    "replicas": 2,
    "strategy": {"type": "RollingUpdate"},
    "files": {
        f"{OPERATOR}/templates/budget.yaml": """
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: manager}
spec: {maxUnavailable: 1, selector: {matchLabels: {app: manager}}}
"""
    },
}


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Takes the options of two small charts, or sources. Returns the exit code, findings by rule, and all output."""
    monkeypatch.chdir(tmp_path)

    def source(name, version, side):
        return side if isinstance(side, str) else str(small_chart(tmp_path / name, **{"version": version, **side}))

    def run(old, new, *arguments):
        sides = ["--from", source("old", "1.3.0", old), *([] if new is None else ["--to", source("new", "1.4.0", new)])]
        done = dgdaudit("chart", *sides, "--format", "json", *arguments)
        findings = done.json["findings"] if done.out else []
        return done.code, {finding["rule"]: finding for finding in reversed(findings)}, done.out + done.err

    return run


def verdicts(found):
    return {rule: finding["verdict"] for rule, finding in found.items() if finding["verdict"] != "safe"}


def dgd(name, api_version="v1alpha1", **spec):
    return {
        "apiVersion": f"nvidia.com/{api_version}",
        "kind": "DynamoGraphDeployment",
        "metadata": {"name": name},
        "spec": spec,
    }


def test_nats_off_by_default_rolls_and_recreate_warns(run):
    code, found, out = run({"nats": True}, {})
    assert code == 1
    assert verdicts(found) == {
        **{"dependency-removed": "rolls", "setting-changed": "rolls"},
        **{"webhook-outage": "warns", "budget-missing": "warns"},
    }
    assert found["setting-changed"]["path"] == "infrastructure.natsAddress"
    assert "nats-off-by-default" in out


def test_the_remedy_and_an_available_operator_leave_nothing(run):
    code, found, _ = run({"nats": True}, AVAILABLE, "--set", "global.nats.install=true")
    assert (code, verdicts(found)) == (0, {})
    assert found["dependency-not-rendered"]["verdict"] == "safe"


@pytest.mark.parametrize(
    ("address", "verdict"), [("nats://external-nats:4222", "warns"), ("nats://dynamo-platform-nats:4222", "rolls")]
)
def test_removing_nats_matters_only_if_the_address_leads_to_it(run, address, verdict):
    _, found, _ = run({"nats": True}, AVAILABLE, "--set", f"dynamo-operator.natsAddr={address}")
    assert verdicts(found) == {"dependency-removed": verdict}


def test_a_grove_that_was_not_rendered_is_unknown(run):
    code, found, _ = run(AVAILABLE, AVAILABLE, "--set", "global.grove.install=true")
    assert (code, verdicts(found)) == (3, {"dependency-not-rendered": "unknown"})


def test_groves_webhooks_are_judged_where_it_is_vendored(run):
    grove = """
{apiVersion: apps/v1, kind: Deployment, metadata: {name: grove}, spec: {template: {metadata: {labels: {app: grove}}}}}
---
{apiVersion: v1, kind: Service, metadata: {name: grove}, spec: {selector: {app: grove}}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: grove}
webhooks: [{name: pcs, clientConfig: {service: {name: grove}}, rules: [{resources: [podcliquesets]}]}]
"""
    side = AVAILABLE | {"files": AVAILABLE["files"] | subchart("grove-charts", "v0.1.0", grove=grove)}
    _, found, _ = run(side, side, "--set", "global.grove.install=true")
    assert verdicts(found) == {"webhook-outage": "warns", "budget-missing": "warns"}
    assert found["webhook-outage"]["object"] == "Deployment/grove"


def test_a_value_that_is_no_longer_read_is_found_beside_random_output(run):
    secret = "{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {key: {{ randAlpha 20 }} }}"
    note = "{apiVersion: v1, kind: ConfigMap, metadata: {name: n1}, data: {a: %s}}"
    old, new = (
        {"files": {"templates/s.yaml": secret, "templates/n.yaml": note % text}}
        for text in ("{{ .Values.legacy }} ", "b")
    )
    _, found, _ = run(
        old, new, "--set", "legacy=hunter2,mispelt=1,dynamo-operator.podLabels.team=a,dynamo-operator.replicas=1"
    )
    assert (found["value-ignored"]["path"], found["value-ignored"]["verdict"]) == ("legacy", "warns")
    assert found["value-idle"]["message"].endswith(": mispelt.")


def test_the_users_values_stay_out_of_the_report(run, tmp_path):
    write(tmp_path, {"new.yaml": "dynamo-operator: {natsAddr: 'nats://me:hunter2@nats.example:4222'}"})
    code, _, out = run({}, {}, "--to-values", "new.yaml")
    assert code == 1
    assert "hunter2" not in out


def test_values_that_only_the_new_chart_refuses_break(run):
    strict = {"files": {"templates/check.yaml": '{{ if .Values.legacy }}{{ fail "legacy was removed" }}{{ end }}'}}
    code, found, _ = run({}, strict, "--set", "legacy=true")
    assert (code, verdicts(found)) == (1, {"chart-refused": "breaks"})
    assert "legacy was removed" in found["chart-refused"]["message"]
    code, _, out = run(strict, strict, "--set", "legacy=true")
    assert code == 2
    assert "--from-values" in out


def test_a_pinned_image(run):
    assert verdicts(run(AVAILABLE, AVAILABLE, "--set", f"{IMAGE_TAG}=1.3.0")[1]) == {"image-pinned": "warns"}


def test_crds_that_are_nowhere_are_unknown_until_named(run, tmp_path):
    alone = AVAILABLE | {"crds": []}
    code, found, _ = run(AVAILABLE, alone)
    assert (code, verdicts(found)) == (3, {"crds-not-found": "unknown"})
    write(tmp_path, {"crds/dgd.yaml": json.dumps(crd())})
    assert run(AVAILABLE, alone, "--to-crds", "crds")[0] == 0
    assert run(AVAILABLE, alone, "--to-crds", "typo")[0] == 2


def test_a_published_chart_takes_its_crds_from_the_image(run, registry, monkeypatch):
    monkeypatch.setenv("DGDAUDIT_CHART_URL", f"http://{registry.host}/files/{{version}}")
    monkeypatch.setenv("DGDAUDIT_IMAGE_REPOSITORY", f"{registry.host}/team/operator")
    registry.files |= {"1.3.0": packaged("1.3.0"), "1.4.0": packaged("1.4.0", crds=[])}
    code, found, _ = run("1.3.0", "1.4.0")
    assert code == 3
    assert "does not have 1.4.0" in found["crds-not-found"]["message"]
    two = crd(versions={"v1alpha1": {}, "v1beta1": {"storage": True}})
    registry.image("1.4.0", {"opt/dynamo-operator/crds/dgd.yaml": json.dumps(two)})
    online = run("1.3.0", "1.4.0")[1]
    assert {"crd-storage-version", "crd-rollback"} <= online.keys()
    registry.requests.clear()
    assert run("1.3.0", "1.4.0", "--offline")[1] == online
    assert not registry.requests


def test_a_field_removed_in_one_version_reaches_dgds_written_in_the_other(run, tmp_path):
    def side(*fields):
        schema = crd({"type": "object", "properties": {name: {"type": "array"} for name in fields}})
        beta = {"storage": True, "schema": schema["spec"]["versions"][0]["schema"]}
        return {"crds": [crd(versions={"v1alpha1": {}, "v1beta1": beta})]}

    items = [dgd("uses", envs=[{"name": "A", "value": "b"}]), dgd("clear", services={}), dgd("beta", "v1beta1", env=[])]
    write(tmp_path, {"dgds.json": json.dumps({"apiVersion": "v1", "kind": "List", "items": items})})
    code, found, _ = run(side("env"), side(), "dgds.json")
    assert (code, found["crd-field-removed"]["verdict"]) == (1, "rolls")
    assert sorted(found["crd-field-removed"]["affected"]) == ["default/beta", "default/uses"]


def test_waivers_apply(run, tmp_path):
    waivers = [{"rule": rule, "reason": "planned"} for rule in ("dependency-removed", "setting-changed")]
    write(tmp_path, {".dgdaudit.yaml": json.dumps({"waivers": waivers})})
    assert run({"nats": True}, {})[0] == 0


def test_tilt_gives_the_candidate_and_the_values(run, tmp_path):
    small_chart(tmp_path / "work/deploy/helm/charts/platform", "1.4.0")
    write(tmp_path, {"work/deploy/operator/tilt-settings.yaml": "namespace: mine\nenable_nast: false"})
    code, found, out = run({"nats": True}, None, "--tilt", "work")
    assert (code, "dependency-removed" in found) == (0, False)
    assert "dynamo-platform in mine" in out
    assert "enable_nast" in out
    assert run({}, {}, "--tilt", "work")[0] == 2


@pytest.mark.parametrize("arguments", [("--to", ""), ("--to", "nowhere"), ("--to", "old", "missing.yaml"), ()])
def test_bad_usage(run, arguments):
    code, _, out = run({}, None, *arguments)
    assert (code, out[:10]) == (2, "dgdaudit: ")


def test_findings_for_other_commands_come_worst_first(tmp_path):
    old, new = small_chart(tmp_path / "old", nats=True), small_chart(tmp_path / "new", "1.4.0")
    found = [finding.verdict for finding in chart_findings(str(old), str(new), {}, {})]
    assert list(dict.fromkeys(found)) == ["rolls", "warns", "safe"]
