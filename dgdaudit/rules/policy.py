"""What upstream supports, and what stops an upgrade before any DGD is reconciled."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from dgdaudit.catalog.layouts import layout_of
from dgdaudit.model.inputs import Installation, Provider
from dgdaudit.model.names import SUBCHART
from dgdaudit.model.objects import DGD_KIND, Json
from dgdaudit.model.release import Release
from dgdaudit.rules.settings.chart import installs, switched_on, value_at
from dgdaudit.rules.versions import Version

_WINDOW = 2
_LAST_MINOR_OF_0 = 9
_UPGRADE_PATH = f"{SUBCHART}.upgradePreflight.checks.upgradePath"
_KAI_STALENESS = "kai-scheduler.scheduler.args.default-staleness-grace-period"
_REMOVED_VALUES = {
    "nats.enabled": "global.nats.install",
    "etcd.enabled": "global.etcd.install",
    "grove.enabled": "global.grove.install",
    "kai-scheduler.enabled": "global.kai-scheduler.install",
    f"{SUBCHART}.nats.enabled": "global.nats.install",
    f"{SUBCHART}.webhook.enabled": None,
    f"{SUBCHART}.webhook.certGenerator": None,
    f"{SUBCHART}.webhook.certificateValidity": None,
    f"{SUBCHART}.checkpoint.readyForCheckpointFilePath": None,
    f"{SUBCHART}.dynamo.mpiRun.sshKeygen": None,
    f"{SUBCHART}.dynamo.internalImages": None,
    f"{SUBCHART}.dynamo.enableRestrictedSecurityContext": None,
}


class Obstacle(NamedTuple):
    rule: str
    """upgrade-path, storage-version or chart-values."""
    message: str
    change: str
    remedy: str


def runtime_outside_window(runtime: Version, release: Release) -> str | None:
    """An operator supports runtimes of its own minor release and the two before."""
    major, minor = release.minor
    window = [(major, earlier) for earlier in range(minor - _WINDOW, minor + 1)]
    window = [(0, _LAST_MINOR_OF_0 + 1 + it[1]) if it[0] == 1 and it[1] < 0 else it for it in window]
    if runtime[:2] in window:
        return None
    side = "older" if runtime[:2] < window[0] else "newer"
    supported = f"{_dotted(window[0])} to {_dotted(window[-1])}"
    return f"runtime {_dotted(runtime)} is {side} than operator {release.name} supports ({supported})"


def refused_step(old: Release, new: Release, values: Json) -> list[Obstacle]:
    """Why `helm upgrade` from `old` to `new` with these values would fail."""
    return [*_upgrade_path(old, new, values), *_storage(old, new, values), *_rejected_values(new, values)]


def prerequisites(old: Release, new: Release, installation: Installation) -> list[str]:
    """What has to happen outside the chart, and is taken to have happened."""
    external = installation.provider is Provider.GROVE and not installs(installation.values, "grove")
    if not external or old.grove == new.grove:
        return []
    enforced = "; the chart's preflight refuses an older one" if new.has("chart-checks-grove-version") else ""
    return [f"Grove and its CRDs move from {old.grove} to {new.grove} with operator {new.name}{enforced}"]


def _dotted(version: tuple[int, ...]) -> str:
    return ".".join(map(str, version))


def _upgrade_path(old: Release, new: Release, values: Json) -> Iterator[Obstacle]:
    source, target = old.minor, new.minor
    if source[0] == target[0] and abs(source[1] - target[1]) <= 1:
        return
    override = f"{_UPGRADE_PATH}.unsupported{'Upgrade' if source < target else 'Downgrade'}Override"
    if str(value_at(values, override)) != _dotted(target) and new.has(change := "chart-checks-upgrade-path"):
        yield Obstacle(
            "upgrade-path",
            f"the {new.name} chart's preflight refuses to skip a minor release, as coming from {old.name} does",
            change,
            f'Go through each minor release, or set {override}="{_dotted(target)}".',
        )


def _storage(old: Release, new: Release, values: Json) -> Iterator[Obstacle]:
    if "v1beta1" not in layout_of(new).served(DGD_KIND) and old.has(change := "stored-as-v1beta1"):
        yield Obstacle(
            "storage-version",
            f"{old.name} stores DGDs as v1beta1, which the CRD of {new.name} lacks, so the API server refuses that CRD",
            change,
            "Export the DGDs as v1alpha1, and create them afresh on a new installation.",
        )
    change = "grove-stored-as-v1beta1"
    if installs(values, "grove") and old.has(change) and not new.has(change):
        yield Obstacle(
            "storage-version",
            f"Grove {old.grove} stores its objects as v1beta1, which the bundled Grove {new.grove} cannot read",
            change,
            f"Follow Grove's downgrade guide while {old.grove} still runs, and pin the Grove version that it names.",
        )


def _restricted_but_owns_crds(values: Json) -> object:
    return value_at(values, f"{SUBCHART}.namespaceRestriction.enabled") and value_at(
        values, f"{SUBCHART}.upgradeCRD", True
    )


def _kai_evicts_grove_pods(values: Json) -> bool:
    bundled = all(installs(values, name) for name in ("grove", "kai-scheduler"))
    return bundled and value_at(values, _KAI_STALENESS) != "-1s"


# The test, the change that brought it, what the chart objects to, and the remedy.
_CHART_CHECKS: tuple[tuple[Callable[[Json], object], str, str, str], ...] = (
    (
        _restricted_but_owns_crds,
        "chart-isolates-restricted-operators",
        "a namespace-restricted operator that upgrades the CRDs",
        f"Set {SUBCHART}.upgradeCRD=false.",
    ),
    (
        lambda values: value_at(values, f"{SUBCHART}.webhook.namespaceSelector"),
        "chart-isolates-restricted-operators",
        f"{SUBCHART}.webhook.namespaceSelector",
        "Remove it.",
    ),
    (
        lambda values: switched_on(values, "kai-scheduler") and switched_on(values, "volcano-scheduler"),
        "chart-offers-volcano-scheduler",
        "KAI and Volcano scheduling together",
        "Enable only one of them.",
    ),
    (
        _kai_evicts_grove_pods,
        "chart-checks-kai-staleness",
        "bundled Grove and KAI with KAI's default eviction of stale pod groups",
        f'Set {_KAI_STALENESS}="-1s".',
    ),
)


def _rejected_values(release: Release, values: Json) -> Iterator[Obstacle]:
    checks = [(change, what, remedy) for fails, change, what, remedy in _CHART_CHECKS if fails(values)]
    checks += (
        (
            "chart-rejects-removed-values",
            f"the value {path}",
            f"Use {successor} instead." if successor else "Remove it.",
        )
        for path, successor in _REMOVED_VALUES.items()
        if value_at(values, path) is not None
    )
    for change, what, remedy in checks:
        if release.has(change):
            yield Obstacle("chart-values", f"the {release.name} chart rejects {what}", change, remedy)
