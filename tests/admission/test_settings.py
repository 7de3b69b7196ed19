import json
import lzma

import pytest

from dgdaudit.manifests.values import load_values
from dgdaudit.model.errors import UserError
from dgdaudit.model.inputs import Installation, Provider
from dgdaudit.rules.settings import operator_for, provider_from_values, unmodelled_settings
from tests.admission.graphs import changed, operator, release
from tests.shared import SHARED, needs_shared

NATS = "infrastructure.natsAddress"
BUNDLED = "nats://dynamo-platform-nats.dynamo-system.svc.cluster.local:4222"
DELAY = "orchestrators.grove.terminationDelay"
VOLCANO = "global.volcano-scheduler.enabled=true"


@pytest.mark.parametrize(
    ("name", "values", "key", "expected"),
    [
        ("1.0.2", "", NATS, BUNDLED),
        ("1.1.1", "dynamo-operator.nats.enabled=false", NATS, None),
        ("1.1.1", "global.nats.install=false", NATS, BUNDLED),
        changed("nats-switch-is-global", "1.2.0", "global.nats.install=false", NATS, None),
        ("1.3.0", "", NATS, BUNDLED),
        ("1.3.0", "global.nats.install=null", NATS, None),
        changed("nats-off-by-default", "1.4.0", "", NATS, None),
        ("1.4.0", "global.nats.install=true", NATS, BUNDLED),
        ("1.4.0", "global.nats.install=true,dynamo-operator.natsAddr=nats://own", NATS, "nats://own"),
        ("1.4.0", "", DELAY, "4h0m0s"),
        ("1.4.0", "dynamo-operator.dynamo.groveTerminationDelay=90m", DELAY, "1h30m0s"),
        ("1.4.0", "dynamo-operator.dynamo.groveTerminationDelay=null", DELAY, "15m0s"),
        ("1.4.0", "dynamo-operator.dynamo.groveTerminationDelay=0s", DELAY, "15m0s"),
        ("1.4.0", "dynamo-operator.dynamo.mpiRun.secretName=2024", "mpi.sshSecretName", "2024"),
        ("1.4.0", "global.kai-scheduler.install=true", "orchestrators.kaiScheduler.enabled", True),
        ("1.2.0", VOLCANO, "orchestrators.volcanoScheduler.enabled", None),
        changed("chart-offers-volcano-scheduler", "1.3.0", VOLCANO, "orchestrators.volcanoScheduler.enabled", True),
        ("1.4.0", "dynamo-operator.namespaceRestriction.enabled=true", "namespace.restricted", "dynamo-system"),
        ("1.0.2", "dynamo-operator.checkpoint.enabled=true", "checkpoint.enabled", True),
        ("1.5.0", "dynamo-operator.tcpTLSCAPath=/ca.pem", "infrastructure.tcpTLSCAPath", "/ca.pem"),
    ],
)
def test_values_become_settings(name, values, key, expected):
    settings = operator(name, values).settings
    assert settings.get(key) == dict(settings).get(key) == expected


def test_bundled_services_are_named_after_the_helm_release():
    values = {"global": {"etcd": {"install": True}}}
    installation = Installation(Provider.GROVE, values, helm_release="ai", helm_namespace="infra")
    settings = operator_for(release("1.3.0"), installation).settings
    assert settings[NATS] == "nats://ai-nats.infra.svc.cluster.local:4222"
    assert settings["infrastructure.etcdAddress"] == "ai-etcd.infra.svc.cluster.local:2379"


def test_a_configuration_replaces_the_chart():
    config = {"infrastructure": {"natsAddress": "", "etcdAddress": "etcd:2379"}}
    settings = operator_for(release("1.3.0"), Installation(Provider.GROVE, config=config)).settings
    assert settings == {"infrastructure.etcdAddress": "etcd:2379", DELAY: "15m0s", "discovery.backend": "kubernetes"}


def test_a_change_is_asked_for_only_when_its_setting_is_read():
    fresh = release("1.4.0").toggled()
    settings = operator_for(fresh, Installation(Provider.GROVE)).settings
    assert not fresh.asked
    settings.get(NATS)
    assert "nats-off-by-default" in fresh.asked


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ("dynamo-operator.discoveryBackend=consul", "kubernetes or etcd"),
        ("dynamo-operator.dynamo.groveTerminationDelay=4", "a duration"),
        ("dynamo-operator.natsAddr={a,b}", "single value"),
    ],
)
def test_values_that_no_chart_accepts(values, message):
    with pytest.raises(UserError, match=message):
        operator("1.4.0", values)


@pytest.mark.parametrize(
    ("values", "provider"),
    [
        ("global.grove.enabled=true", Provider.GROVE),
        ("global.grove.install=true,global.grove.enabled=false", Provider.GROVE),
        ("global.grove.enabled=false", Provider.LWS),
        ("global.grove.install=false", None),
        ("global.nats.install=true", None),
    ],
)
def test_provider(values, provider):
    assert provider_from_values(load_values([], [values])) == provider


@pytest.mark.parametrize(
    ("name", "values", "expected"),
    [
        ("1.6.0", "dynamo-operator.controllerManager.replicas=2,nats.config.cluster.enabled=true", None),
        ("1.6.0", "dynamo-operator.lpx.enabled=false", None),
        ("1.4.0", "dynamo-operator.lpx.enabled=true", None),
        changed("chart-gains-unmodelled-settings", "1.6.0", "dynamo-operator.lpx.enabled=true", "lpx.enabled"),
        ("1.4.0", "dynamo-operator.controllerManager.manager.image.tag=1.4.0-patched", None),
        ("1.4.0", "dynamo-operator.controllerManager.manager.image.tag=1.3.1", "pins the operator to 1.3.1"),
        ("1.4.0", "dynamo-operator.enabled=false", "do not configure the operator"),
    ],
)
def test_unmodelled(name, values, expected):
    found = unmodelled_settings(release(name), Installation(Provider.GROVE, load_values([], [values])))
    assert [expected in sentence for sentence in found] == ([True] if expected else [])


@needs_shared
@pytest.mark.parametrize("name", ["1.0.2", "1.1.1", "1.2-ref", "1.3-ref", "1.4-ref", "1.5-ref"])
def test_chart_defaults_agree_with_the_recorded_configuration(name):
    config = json.loads(lzma.decompress((SHARED / f"reference/recordings/grove--{name}.json.xz").read_bytes()))[
        "config"
    ]
    recorded = operator_for(release(name), Installation(Provider.GROVE, config=config)).settings
    unread = ("apiVersion", "kind", "rbac.", "mpi.sshSecretNamespace", "orchestrators.grove.enabled")
    assert operator(name).settings == {key: it for key, it in recorded.items() if it and not key.startswith(unread)}
