import pytest

from dgdaudit.live.tilt import read_tilt
from dgdaudit.model.errors import UserError
from tests.chart.small_chart import small_chart, write


@pytest.fixture
def tilt(tmp_path):
    small_chart(tmp_path / "deploy/helm/charts/platform", "1.5.0")
    operator = tmp_path / "deploy/operator"
    operator.mkdir()

    def read(settings=None, tiltfile=None):
        files = {"tilt-settings.yaml": settings, "Tiltfile": tiltfile}
        return read_tilt(write(operator, {name: text for name, text in files.items() if text is not None}))

    return read


def installed(found):
    return {name for name, switches in found.values.get("global", {}).items() if switches["install"]}


@pytest.mark.parametrize("settings", [None, "", "# nothing yet\nhelm_values:\n"])
def test_defaults(tilt, tmp_path, settings):
    found = tilt(settings)
    assert (found.namespace, found.operator_version, installed(found)) == ("dynamo-system", "1.5.0", {"nats"})
    assert read_tilt(tmp_path) == found
    found.check_context("anything")


def test_settings_become_values_as_with_set(tilt):
    found = tilt("""
namespace: mine
enable_nats: no
enable_etcd: true
enable_grove: true
enable_kai_scheduler: true
image_pull_secret: regcred
operator_version: 1.6.0-dev
registry: registry.invalid/me
skip_codegen: true
enable_groove: true
helm_values:
  dynamo-operator.controllerManager.replicas: 2
  global.etcd.install: false
""")
    assert (found.namespace, found.operator_version) == ("mine", "1.6.0-dev")
    assert installed(found) == {"grove", "kai-scheduler"}
    assert found.values["dynamo-operator"] == {
        "enabled": True,
        "imagePullSecrets": [{"name": "regcred"}],
        "controllerManager": {"replicas": 2},
    }
    assert found.unknown_settings == ("enable_groove",)


def test_an_early_tiltfile_switches_nats_by_its_own_keys(tilt):
    values = tilt("enable_nats: false", "cmd = ['--set', 'nats.enabled=%s' % on]").values
    assert values["nats"] == values["dynamo-operator"]["nats"] == {"enabled": False}
    assert "nats" not in values["global"]


@pytest.mark.parametrize("written", ["kind-dev", "[kind-dev, other]"])
def test_allowed_contexts(tilt, written):
    found = tilt(f"allowed_contexts: {written}")
    found.check_context("kind-dev")
    with pytest.raises(UserError, match="allowed_contexts"):
        found.check_context("kind")


@pytest.mark.parametrize(
    "settings",
    [
        "enable_nats: maybe",
        "helm_values: [a]",
        "helm_values: {a: {b: 1}}",
        "operator_version: 1.10",
        "allowed_contexts: {}",
    ],
)
def test_a_bad_setting_is_named(tilt, settings):
    with pytest.raises(UserError, match=f"tilt-settings.yaml: {settings.partition(':')[0]}"):
        tilt(settings)


def test_the_binary_is_needed_only_when_asked_for(tilt, tmp_path):
    found = tilt()
    with pytest.raises(UserError, match="tilt_bin/manager is missing"):
        _ = found.manager
    write(tmp_path, {"deploy/operator/tilt_bin/manager": "built"})
    assert found.manager.read_text() == "built"
    with pytest.raises(UserError, match="expected a Dynamo checkout"):
        read_tilt(tmp_path / "deploy/helm")
