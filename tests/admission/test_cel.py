"""Every CEL rule of the shipped layouts has a spec here that breaks it, and the rules engine must object to that."""

import pytest

from dgdaudit.catalog.layouts import layout_of
from dgdaudit.catalog.releases import catalog
from dgdaudit.model.objects import DGD_KIND
from dgdaudit.rules.admission.cel import cel_problems
from dgdaudit.rules.schema import cel_rules

EXECUTOR = "nvidia.com/vllm-distributed-executor-backend"
# A fragment of the rule, and a value for the rule's place that breaks it.
BREACHES = {
    "!has(self.restart)": {"restart": {"id": "1"}},
    "self.enforcement != 'preferred'": {"labelKey": "a", "enforcement": "preferred"},
    "!has(self.preferredWeight)": {"labelKey": "a", "enforcement": "required", "preferredWeight": 1},
    "has(self.labelKey) &&": {},
    "self.split('/')": "a" * 254 + "/b",
    "self.create == false": {"create": True, "size": "1Gi"},
    "oldSelf.minAvailable": {"replicas": 3, "minAvailable": 3},
    "self.minAvailable <=": {"replicas": 1, "minAvailable": 2},
    "!has(self.job)": {"job": {}, "checkpointRef": "saved"},
    "has(self.identity)": {"enabled": True},
    "self.extraClientContainers": {"extraClientContainers": ["a"], "mode": "InterPod"},
    "self.extraClientPods": {"extraClientPods": [{"name": "a"}], "mode": "IntraPod"},
    "quantity(self.size)": {"size": "-1"},
    "self.disabled && has(self.size)": {"disabled": True, "size": "1Gi"},
    "c.type == 'epp'": [{"name": "a", "type": "epp"}, {"name": "b", "type": "epp"}],
    "c1.name.lowerAscii()": [{"name": "a"}, {"name": "A"}],
    "!has(self.eppConfig)": {"eppConfig": {"config": {}}},
    "has(self.configMapRef) !=": {},
    EXECUTOR: {EXECUTOR: "threads"},
    "has(self.image)": {},
}
RULES = [
    pytest.param(release, version, rule, id=f"{release.name}-{version}-{rule.path}")
    for release in catalog().releases.values()
    if release.layout == release.name
    for version in layout_of(release).served(DGD_KIND)
    for rule in cel_rules(release, f"{version}.{DGD_KIND}")
    if not rule.path.startswith("status")
]


def placed(value, path, version):
    for step in reversed(path.split(".")):
        if step == "eppConfig":
            value = {step: value, "type": "epp"}
        elif step.endswith("[]"):
            value = {step[:-2]: [{"name": "a", **value}]}
        else:
            value = {step[:-2]: {"a": value}} if step.endswith("{}") else {step: value}
    return {"apiVersion": f"nvidia.com/{version}", **value}


def test_the_layouts_hold_rules():
    assert len(RULES) > 80


@pytest.mark.parametrize(("release", "version", "rule"), RULES)
def test_every_rule_is_enforced(release, version, rule):
    [breach] = [value for fragment, value in BREACHES.items() if fragment in rule.rule]
    dgd = placed(breach, rule.path, version)
    old = placed({**breach, "minAvailable": 1}, rule.path, version) if "oldSelf.min" in rule.rule else None
    assert len(list(cel_problems(dgd, old, release))) == 1
    assert not list(cel_problems(dgd, dgd, release))
