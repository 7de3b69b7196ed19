"""What the dynamo-platform chart writes into the operator's configuration, as far as it bears on DGDs' pods.

Ingress and service mesh settings only make objects of their own, so they are left out.
"""

from collections.abc import Callable, Iterator
from typing import Any

from dgdaudit.model.inputs import Installation
from dgdaudit.model.names import SUBCHART
from dgdaudit.model.objects import Json, dig
from dgdaudit.model.release import Release

GMS_SNAPSHOT = "featureGates.gmsSnapshot"
TLS_VALUES = (
    *(f"natsTLS{part}Path" for part in ("CA", "ClientCert", "ClientKey")),
    *(f"tcpTLS{part}Path" for part in ("Cert", "Key", "CA", "ClientCert", "ClientKey", "ClientCA")),
    "tcpTLSServerName",
)

PerRelease = Callable[[Release], Any]

# setting: (value under `dynamo-operator`, the chart's default)
COPIED: dict[str, tuple[str, Any]] = {
    "discovery.backend": ("discoveryBackend", "kubernetes"),
    "infrastructure.modelExpressURL": ("modelExpressURL", None),
    "infrastructure.prometheusEndpoint": ("dynamo.metrics.prometheusEndpoint", None),
    "mpi.sshSecretName": ("dynamo.mpiRun.secretName", "mpi-run-ssh-secret"),
    "orchestrators.grove.terminationDelay": ("dynamo.groveTerminationDelay", "4h"),
    **{f"infrastructure.{name}": (name, None) for name in TLS_VALUES},
}


def value_at(values: Any, path: str, default: Any = None) -> Any:
    """As Helm merges values over a chart's: a missing key takes the default, and a null removes it."""
    for key in path.split("."):
        if not isinstance(values, dict):
            return None
        if key not in values:
            return default
        values = values[key]
    return values


def installs(values: Json, dependency: str) -> bool:
    return bool(dig(values, "global", dependency, "install"))


def switched_on(values: Json, dependency: str) -> bool:
    """Installing a bundled dependency also enables its integration."""
    switches = dig(values, "global", dependency)
    return (dig(switches, "enabled") or dig(switches, "install")) in (True, "true")


def chart_settings(installation: Installation) -> Iterator[tuple[str, Any | PerRelease]]:
    """A setting that differs between charts is a function of the release."""
    values = installation.values
    own = values.get(SUBCHART) or {}
    yield from ((setting, value_at(own, *source)) for setting, source in COPIED.items())

    service = f"{installation.helm_release}-{{}}.{installation.helm_namespace}.svc.cluster.local"
    nats, etcd = f"nats://{service.format('nats')}:4222", f"{service.format('etcd')}:2379"
    yield "infrastructure.natsAddress", value_at(own, "natsAddr") or _bundled_nats(values, nats)
    yield "infrastructure.etcdAddress", value_at(own, "etcdAddr") or (value_at(values, "global.etcd.install") and etcd)
    yield "orchestrators.kaiScheduler.enabled", switched_on(values, "kai-scheduler")
    if value_at(values, "global.volcano-scheduler.enabled") in (True, "true"):
        yield "orchestrators.volcanoScheduler.enabled", lambda release: release.has("chart-offers-volcano-scheduler")
    if value_at(own, "namespaceRestriction.enabled"):
        target = value_at(own, "namespaceRestriction.targetNamespace")
        yield "namespace.restricted", target or installation.helm_namespace
    yield "checkpoint.enabled", bool(value_at(own, "checkpoint.enabled"))


def gms_snapshot_gate(values: Json) -> bool:
    """It reaches the manager as an environment variable, so no OperatorConfiguration holds it."""
    return bool(value_at(values, f"{SUBCHART}.{GMS_SNAPSHOT}"))


def _bundled_nats(values: Json, address: str) -> PerRelease:
    def address_if_installed(release: Release) -> str | None:
        if not release.has("nats-switch-is-global"):
            installed = value_at(values, f"{SUBCHART}.nats.enabled", True)
        elif (installed := value_at(values, "global.nats.install", ...)) is ...:
            installed = not release.has("nats-off-by-default")
        return address if installed else None

    return address_if_installed
