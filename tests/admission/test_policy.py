import pytest

from dgdaudit.manifests.values import load_values
from dgdaudit.model.inputs import Installation, Provider
from dgdaudit.rules.policy import prerequisites, refused_step, runtime_outside_window
from tests.admission.graphs import changed, release

OVERRIDE = "dynamo-operator.upgradePreflight.checks.upgradePath.unsupported"
RESTRICTED = "dynamo-operator.namespaceRestriction.enabled=true"
BUNDLED = "global.grove.install=true,global.kai-scheduler.install=true"


@pytest.mark.parametrize(
    ("runtime", "name", "expected"),
    [
        ((1, 3, 0), "1.5.0", None),
        ((1, 5, 9), "1.5.0", None),
        ((1, 2, 1), "1.5.0", "runtime 1.2.1 is older than operator 1.5.0 supports (1.3 to 1.5)"),
        ((1, 6, 0), "1.5.0", "runtime 1.6.0 is newer than operator 1.5.0 supports (1.3 to 1.5)"),
        ((0, 9, 1), "1.1.1", None),
        ((0, 8, 1), "1.1.1", "runtime 0.8.1 is older than operator 1.1.1 supports (0.9 to 1.1)"),
    ],
)
def test_support_window(runtime, name, expected):
    assert runtime_outside_window(runtime, release(name)) == expected


@pytest.mark.parametrize(
    ("old", "new", "values", "rule"),
    [
        ("1.2.0", "1.6.0", "", None),
        ("1.6.2", "1.7.0", "", None),
        ("1.8.0", "1.5.0", "", None),
        changed("chart-checks-upgrade-path", "1.5.1", "1.7.0", "", "upgrade-path"),
        ("1.5.1", "1.7.1", f"{OVERRIDE}UpgradeOverride=1.7", None),
        ("1.5.1", "1.8.0", f"{OVERRIDE}UpgradeOverride=1.7", "upgrade-path"),
        ("1.5.1", "1.7.0", f"{OVERRIDE}DowngradeOverride=1.7", "upgrade-path"),
        ("1.4.0", "1.1.1", "", None),
        ("1.5.0", "1.2.0", "", None),
        changed("stored-as-v1beta1", "1.5.0", "1.1.1", "", "storage-version"),
        ("1.7.0", "1.6.0", "global.grove.enabled=true", None),
        changed("grove-stored-as-v1beta1", "1.7.0", "1.6.0", "global.grove.install=true", "storage-version"),
        ("1.0.2", "1.1.1", "nats.enabled=false", None),
        changed("chart-rejects-removed-values", "1.1.1", "1.2.0", "nats.enabled=false", "chart-values"),
        changed("chart-isolates-restricted-operators", "1.3.0", "1.4.0", RESTRICTED, "chart-values"),
        ("1.3.0", "1.4.0", f"{RESTRICTED},dynamo-operator.upgradeCRD=false", None),
        ("1.3.0", "1.4.0", "global.kai-scheduler.enabled=true,global.volcano-scheduler.enabled=true", "chart-values"),
        changed("chart-checks-kai-staleness", "1.4.0", "1.5.0", BUNDLED, "chart-values"),
        ("1.4.0", "1.5.0", f"{BUNDLED},kai-scheduler.scheduler.args.default-staleness-grace-period=-1s", None),
    ],
)
def test_refused_steps(old, new, values, rule):
    obstacles = refused_step(release(old), release(new), load_values([], [values]))
    assert [obstacle.rule for obstacle in obstacles] == ([rule] if rule else [])


@pytest.mark.change("chart-checks-grove-version")
def test_an_external_grove_has_to_move_with_the_operator():
    step = release("1.5.0"), release("1.6.0")
    [sentence] = prerequisites(*step, Installation(Provider.GROVE))
    assert "alpha.14" in sentence and "preflight" in sentence
    assert not prerequisites(*step, Installation(Provider.LWS))
    assert not prerequisites(*step, Installation(Provider.GROVE, {"global": {"grove": {"install": True}}}))
