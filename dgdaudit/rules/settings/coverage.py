"""Settings whose effect on pods the rules cannot tell. Each makes a verdict `unknown` rather than `safe`."""

from collections.abc import Iterator

from dgdaudit.model.inputs import Installation
from dgdaudit.model.names import SUBCHART
from dgdaudit.model.objects import Json
from dgdaudit.model.release import Release
from dgdaudit.rules.settings.chart import TLS_VALUES, value_at
from dgdaudit.rules.settings.resolved import flattened
from dgdaudit.rules.versions import parse_semver


def _prefixes(paths: str) -> tuple[str, ...]:
    return tuple(f"{path}." for path in paths.split())


# Either modelled, or with no way into a DGD's pods.
_UNDERSTOOD_VALUES = _prefixes(
    f"""
    enabled global nameOverride fullnameOverride upgradeCRD upgradePreflight grovePreflight controllerManager env
    imagePullSecrets kubernetesClusterDomain metricsService webhook gpuDiscovery namespaceRestriction featureGates
    planner dgdrV1Beta2 natsAddr etcdAddr nats modelExpressURL discoveryBackend checkpoint {" ".join(TLS_VALUES)}
    dynamo.components dynamo.dockerRegistry dynamo.groveTerminationDelay dynamo.ingress dynamo.ingressHostSuffix
    dynamo.istio dynamo.metrics dynamo.mpiRun dynamo.serviceMesh dynamo.virtualServiceSupportsHTTPS
    """
)
_UNDERSTOOD_CONFIG = _prefixes(
    f"""
    apiVersion kind server leaderElection namespace logging security gpu rbac mpi dra discovery.backend checkpoint
    ingress serviceMesh orchestrators.grove.enabled orchestrators.grove.terminationDelay orchestrators.lws.enabled
    orchestrators.kaiScheduler.enabled orchestrators.volcanoScheduler.enabled infrastructure.natsAddress
    infrastructure.etcdAddress infrastructure.modelExpressURL infrastructure.prometheusEndpoint
    {" ".join(f"infrastructure.{name}" for name in TLS_VALUES)}
    """
)


def unmodelled_settings(release: Release, installation: Installation) -> list[str]:
    """One sentence for each."""
    own = installation.values.get(SUBCHART)
    own = own if isinstance(own, dict) else {}
    found = list(_other_operator(own, release))
    strangers = [f"{SUBCHART}.{key}" for key in _strangers(own, _UNDERSTOOD_VALUES)]
    strangers += _strangers(installation.config or {}, _UNDERSTOOD_CONFIG)
    # Earlier charts and managers were read whole, and ignore whatever is not listed above.
    if strangers and release.has("chart-gains-unmodelled-settings"):
        found += (f"{key} is not modelled, and may reach pods under {release.name}" for key in strangers)
    return found


def _strangers(tree: Json, understood: tuple[str, ...]) -> list[str]:
    return [key for key, value in flattened(tree) if value and not f"{key}.".startswith(understood)]


def _other_operator(own: Json, release: Release) -> Iterator[str]:
    if own.get("enabled") is False:
        yield f"{SUBCHART}.enabled is false, so these values do not configure the operator; give those that do"
    path = "controllerManager.manager.image.tag"
    if tag := value_at(own, path):
        pinned, expected = parse_semver(str(tag)), parse_semver(release.version)
        if not pinned or not expected or pinned.numbers != expected.numbers:
            yield f"{SUBCHART}.{path} pins the operator to {tag}, not {release.version}; leave it out"
