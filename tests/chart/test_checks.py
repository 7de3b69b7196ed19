"""One row for each thing that the audit of two rendered charts finds, and for the near misses that it must not."""

import re
from pathlib import Path

import pytest

from dgdaudit.audit import chart
from dgdaudit.audit.chart.audit import audit_charts
from dgdaudit.audit.chart.rules import CHART_RULES
from dgdaudit.audit.chart.sides import ChartSide, Dgds, Subchart
from dgdaudit.audit.rules import RULES
from tests.chart.small_chart import crd

APP = {"matchLabels": {"app": "a"}}


def obj(kind, name="a", annotations=None, **body):
    return {"apiVersion": "v1", "kind": kind, "metadata": {"name": name, "annotations": annotations}, **body}


def side(*objects, app_version="1.4.0", **facts):
    return ChartSide(app_version, app_version, "platform", "system", objects=objects, **facts)


def dgds(**specs):
    metadata = {name: {"name": name, "namespace": "ns"} for name in specs}
    return Dgds(
        [{"apiVersion": "nvidia.com/v1alpha1", "metadata": metadata[name], "spec": specs[name]} for name in specs]
    )


def found(old, new, given=None):
    findings = audit_charts(old, new, given or Dgds())
    return {f"{each.verdict} {each.rule}" + "".join(f" {key[3:]}" for key in each.affected) for each in findings}


def serious(*arguments):
    return {each for each in found(*arguments) if not each.startswith("safe")}


def deployment(replicas=2, labels=None, **spec):
    template = {"metadata": {"labels": labels or {"app": "a"}}}
    return obj("Deployment", spec={"replicas": replicas, "selector": APP, "template": template, **spec})


def budget(name="a", selector=APP, **spec):
    return obj("PodDisruptionBudget", name, spec={"selector": selector, **(spec or {"maxUnavailable": 1})})


def webhook(**hook):
    hooks = [{"name": "hook", "clientConfig": {"service": {"name": "a", "namespace": "system"}}, **hook}]
    return obj("ValidatingWebhookConfiguration", webhooks=hooks), obj("Service", spec={"selector": {"app": "a"}})


def rolling(unavailable):
    return {"type": "RollingUpdate", "rollingUpdate": {"maxUnavailable": unavailable}}


@pytest.mark.parametrize(
    ("objects", "rules"),
    [
        ((*webhook(), deployment(), budget()), []),
        ((*webhook(), deployment(1), budget()), ["webhook-outage"]),
        ((*webhook(), deployment(strategy={"type": "Recreate"}), budget()), ["webhook-outage"]),
        ((*webhook(), deployment(strategy=rolling("100%")), budget()), ["webhook-outage"]),
        ((*webhook(), deployment(strategy=rolling("99%")), budget()), []),
        ((*webhook(), deployment()), ["budget-missing"]),
        ((*webhook(failurePolicy="Ignore"), deployment(1)), []),
        ((*webhook(), deployment(labels={"app": "b"})), ["webhook-unserved"]),
        ((deployment(1), budget(minAvailable=1)), ["budget-blocks-drain"]),
        ((deployment(), budget(minAvailable=1)), []),
        ((deployment(), budget(minAvailable="51%")), ["budget-blocks-drain"]),
        ((deployment(), budget(maxUnavailable=0)), ["budget-blocks-drain"]),
        ((deployment(), budget(maxUnavailable="1%")), []),
        ((deployment(), budget(), budget("b")), ["budget-blocks-drain"]),
        ((deployment(), budget(selector={"matchLabels": {"app": "grove"}})), ["budget-selects-others"]),
        ((deployment(), budget(selector={})), ["budget-selects-others"]),
        (
            (deployment(), budget(selector={"matchExpressions": [{"key": "app", "operator": "In", "values": ["a"]}]})),
            [],
        ),
        (
            (deployment(), budget(selector={"matchExpressions": [{"key": "app", "operator": "DoesNotExist"}]})),
            ["budget-selects-others"],
        ),
    ],
)
def test_availability(objects, rules):
    assert [each.split()[1] for each in serious(side(*objects), side(*objects))] == rules


def test_conversion_fails_closed_whatever_the_failure_policy():
    operator = deployment(1)
    both = side(
        *webhook(failurePolicy="Ignore"), operator, deployment=operator, crds=[crd(conversion={"strategy": "Webhook"})]
    )
    assert serious(both, both) == {"warns conversion-outage"}


HOOK, KEEP = {"helm.sh/hook": "pre-install, pre-upgrade"}, {"helm.sh/resource-policy": "keep"}
IMMUTABLE = {"breaks chart-immutable-field"}


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (obj("Secret", "unused"), None, {"warns chart-object-removed"}),
        (obj("Secret", "token"), None, {"rolls chart-object-removed user"}),
        (obj("Secret", "token", KEEP), None, {"warns chart-object-removed"}),
        (obj("CustomResourceDefinition"), None, {"breaks chart-object-removed"}),
        (obj("Job", annotations=HOOK), None, set()),
        (obj("Job", annotations=HOOK, spec={"template": 1}), obj("Job", annotations=HOOK), {"warns hook-not-run"}),
        (obj("Job", spec={"template": 1}), obj("Job", spec={"template": 2}), IMMUTABLE),
        (deployment(), deployment(selector={"matchLabels": {"app": "a", "b": "c"}}), IMMUTABLE),
        (deployment(), deployment(3), set()),
        (deployment(), deployment(labels={"app": "a", "b": "c"}), {"warns dependency-restarts"}),
        (obj("StatefulSet", spec={"volumeClaimTemplates": [1]}), obj("StatefulSet", spec={}), IMMUTABLE),
        (obj("StatefulSet", spec={"podManagementPolicy": "OrderedReady"}), obj("StatefulSet", spec={}), set()),
        (obj("Service", spec={}), obj("Service", spec={"clusterIP": "None"}), IMMUTABLE),
        (obj("RoleBinding", roleRef={"name": "a"}), obj("RoleBinding", roleRef={"name": "b"}), IMMUTABLE),
        (obj("Secret", immutable=True, data={"a": "hunter2"}), obj("Secret", immutable=True), IMMUTABLE),
        (obj("Secret", data={"a": "hunter2"}), obj("Secret", type="Opaque"), set()),
    ],
)
def test_objects(old, new, expected):
    arguments = side(old), side(*filter(None, [new])), dgds(user={"envFromSecret": "token"}, other={})
    assert serious(*arguments) == expected
    assert "hunter2" not in repr(audit_charts(*arguments))


def role(name, verbs, resources=("pods",), kind="ClusterRole", **rule):
    subjects = [{"kind": "ServiceAccount", "name": "manager"}]
    rules = [{"apiGroups": [""], "resources": list(resources), "verbs": verbs, **rule}]
    return obj(kind, name, rules=rules), obj(
        f"{kind}Binding", name, roleRef={"kind": kind, "name": name}, subjects=subjects
    )


@pytest.mark.parametrize(
    ("old", "new", "messages"),
    [
        (role("a", ["get"]), role("a", ["get", "list"]), ["It may now list pods."]),
        (role("a", ["get", "list"]), role("a", ["get"]), ["It may no longer list pods."]),
        (role("a", ["get", "list"]), (*role("a", ["get"]), *role("b", ["list"])), []),
        (role("a", ["get"]), role("a", ["*"]), ["It may now * pods."]),
        (role("a", ["get"], ["pods/log"]), role("a", ["get"], ["*/log"]), ["It may now get */log."]),
        (role("a", ["get"], resourceNames=["one"]), role("a", ["get"]), ["It may now get pods."]),
        (role("a", ["get"]), role("a", ["get"], kind="Role"), ["It may no longer get pods."]),
        (role("a", ["get"])[:1], role("a", ["get", "list"])[:1], ["It may now list pods."]),
    ],
)
def test_rbac(old, new, messages):
    assert [each.message for each in audit_charts(side(*old), side(*new), Dgds()) if "rbac" in each.rule] == messages


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ({}, {"discovery": {"backend": "kubernetes"}}, None),
        ({}, {"orchestrators": {"volcanoScheduler": {"enabled": False}}}, None),
        ({}, {"discovery": {"backend": "etcd"}}, "rolls setting-changed single multi"),
        ({"mpi": {"sshSecretName": "a"}}, {"mpi": {"sshSecretName": "b"}}, "rolls setting-changed multi"),
        ({}, {"checkpoint": {"enabled": True}}, "warns setting-changed"),
        ({}, {"orchestrators": {"grove": {"terminationDelay": "4h"}}}, "warns setting-changed"),
        ({}, {"orchestrators": {"grove": {"enabled": False}}}, "unknown setting-changed"),
        ({}, {"novel": {"enabled": True}}, "unknown setting-changed"),
        ({}, {"novel": {"enabled": False}}, "safe setting-changed"),
        ({}, {"logging": {"level": "debug"}}, "safe setting-changed"),
        (None, {}, "unknown setting-changed"),
    ],
)
def test_settings(old, new, expected):
    given = dgds(single={}, multi={"services": {"a": {"multinode": {}}}})
    assert found(side(config=old), side(config=new), given) == set(filter(None, [expected]))


def test_the_managers_variables_and_flags_are_settings():
    gate = {"env": [{"name": "GATE", "value": "1"}, {"name": "POD", "valueFrom": {"fieldRef": {}}}]}
    gate["args"] = ["--novel", "--operator-version=1.4.0"]
    assert [each.path for each in audit_charts(side(manager={}), side(manager=gate), Dgds())] == [
        "args[--novel]",
        "env[GATE]",
    ]


@pytest.mark.parametrize(
    ("old", "new", "flags", "expected"),
    [
        ("host:5000/op:1.3.0", "host:5000/op:v1.4.0", ["--operator-image"], None),
        ("op:1.3.1", "op:1.3.1", [], "warns"),
        ("op:1.3.0", "op:1.3.1", ["--operator-image=op"], "breaks"),
        ("op:1.3.0", "op:1.4.2", ["--operator-image=op"], "warns"),
        ("op@sha256:1", "op@sha256:1", ["--operator-image"], "breaks"),
        ("op:1.3.0", "op:nightly", ["--operator-image"], "safe"),
    ],
)
def test_images(old, new, flags, expected):
    before = side(app_version="1.3.0", deployment=deployment(), manager={"image": old})
    after = side(deployment=deployment(), manager={"image": new, "args": flags})
    assert found(before, after) == ({f"{expected} image-pinned"} if expected else set())


def unrendered(version="1", **values):
    return Subchart(version, True, unrendered=values)


@pytest.mark.parametrize(
    ("name", "old", "new", "expected"),
    [
        ("grove", Subchart("1", True, objects=[obj("Service")]), Subchart("1", False), "rolls dependency-removed"),
        ("dynamo-operator", Subchart("1", True), Subchart("1", False), "breaks dependency-removed"),
        ("novel", Subchart("1", True), Subchart("1", False), "unknown dependency-removed"),
        ("nats", Subchart("1", True), Subchart("2", True), "safe dependency-changed"),
        ("nats", unrendered(), unrendered("2"), "unknown dependency-not-rendered"),
        ("nats", unrendered(size=1), unrendered(size=2), "unknown dependency-not-rendered"),
        ("nats", unrendered(podTemplate={}), unrendered(podTemplate={"merge": 1}), "warns dependency-not-rendered"),
        ("nats", Subchart("1", False), unrendered(), "unknown dependency-not-rendered"),
        ("nats", unrendered(), unrendered(**{"global": {"novel": {"install": False}}}), "safe dependency-not-rendered"),
    ],
)
def test_dependencies(name, old, new, expected):
    assert found(side(*old.objects, subcharts={name: old}), side(subcharts={name: new})) == {expected}


STORED = {"storage": True}


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ({"v1alpha1": STORED}, {"v1alpha1": STORED | {"deprecated": True}, "v1beta1": {}}, set()),
        ({"v1alpha1": STORED, "v1beta1": {}}, {"v1alpha1": {}, "v1beta1": STORED}, {"warns crd-storage-version a"}),
        (
            {"v1alpha1": STORED},
            {"v1alpha1": {}, "v1beta1": STORED},
            {"warns crd-storage-version a", "warns crd-rollback a"},
        ),
        (
            {"v1alpha1": {}, "v1beta1": STORED},
            {"v1alpha1": {"served": False}, "v1beta1": STORED},
            {"breaks crd-version-removed a"},
        ),
        ({"v1alpha1": STORED, "v1beta1": {}}, {"v1alpha1": STORED}, {"warns crd-version-removed"}),
        (
            {"v1alpha1": {}, "v1beta1": STORED},
            {"v1alpha1": STORED},
            {"breaks crd-version-removed a", "warns crd-storage-version a"},
        ),
        (
            {"v1alpha1": STORED | {"subresources": {"status": {}}}},
            {"v1alpha1": STORED},
            {"warns crd-subresource-changed"},
        ),
    ],
)
def test_crd_versions(old, new, expected):
    assert serious(side(crds=[crd(versions=old)]), side(crds=[crd(versions=new)]), dgds(a={})) == expected


def test_crds_as_wholes():
    two = {"v1alpha1": STORED, "v1beta1": {}}
    plain, converted = (
        side(crds=[crd(versions=two)]),
        side(crds=[crd(versions=two, conversion={"strategy": "Webhook"})]),
    )
    assert found(plain, converted) == found(converted, plain) == {"warns crd-conversion"}
    assert found(side(crds=[crd()]), side(crds=[crd(kind="Other")])) == {"warns crd-removed", "safe crd-added"}
    assert found(side(crds=[crd()]), side(crds=[crd(scope="Cluster")])) == IMMUTABLE
    assert found(side(crds=[crd()]), side(crds_missing="are gone")) == {"unknown crds-not-found"}
    assert "warns crds-not-applied" in found(side(deployment=deployment()), side(deployment=deployment(), crds=[crd()]))


def fields(required=(), **properties):
    return {"type": "object", "required": list(required), "properties": properties}


def schemas(old, new):
    return side(crds=[crd(old)]), side(crds=[crd(new)])


def rule(text, **properties):
    return fields(**properties) | {"x-kubernetes-validations": [{"rule": text}]}


TIGHTER = "warns crd-validation-tightened hit"
KEYED = {"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"]}
ANYTHING = {"x-kubernetes-preserve-unknown-fields": True}


@pytest.mark.parametrize(
    ("old", "new", "hit", "miss", "expected"),
    [
        (fields(a={}), fields(), {"a": 0}, {}, "rolls crd-field-removed hit"),
        (fields(a=fields(b={"default": 1})), fields(a=fields()), {"a": {}}, {}, "rolls crd-field-removed hit"),
        (fields(a={}) | ANYTHING, fields(a={}), {"b": 1}, {"a": 1}, "rolls crd-field-removed hit"),
        (fields(a={}), fields(["a"], a={}), {"a": None}, {"a": 0}, TIGHTER),
        (fields(a={"enum": [1, 2]}), fields(a={"enum": [2, 3]}), {"a": 1}, {"a": 2}, TIGHTER),
        (fields(a={"maximum": 5}), fields(a={"maximum": 4}), {"a": 5}, {"a": 4}, TIGHTER),
        (fields(a={}), fields(a={"minLength": 1}), {"a": ""}, {"a": "b"}, TIGHTER),
        (fields(a={}), fields(a={"pattern": "^b"}), {"a": "ab"}, {"a": "ba"}, TIGHTER),
        (fields(a={}), fields(a={"pattern": r"\p{L}"}), {"a": "b"}, {}, TIGHTER),
        (fields(a={}), fields(a=KEYED), {"a": [{"name": 1}] * 2}, {"a": [{"name": 1}, {"name": 2}]}, TIGHTER),
        (
            {"additionalProperties": {"items": {}}},
            {"additionalProperties": {"items": {"type": "string"}}},
            {"a": [1]},
            {"a": ["b"]},
            TIGHTER,
        ),
        (fields(), rule("self.a <= 1"), {"a": 2}, {"a": 1}, TIGHTER),
        (fields(a={"default": 1}), rule("self.a == 1", a={"default": 1}), {"a": 2}, {}, TIGHTER),
        (fields(), rule("oldSelf.hasValue() || !has(self.a)"), {"a": 2}, {}, TIGHTER),
        (fields(), rule("!has(self.a) || quantity(self.a).isInteger()"), {"a": "1Gi"}, {}, TIGHTER),
        (fields(a={}), fields(a={"default": 1}), {}, {"a": 2}, "unknown crd-default-changed hit"),
        (fields(a={"default": 1}), fields(a={"default": 2}), {}, {"a": 1}, "warns crd-default-changed hit"),
    ],
)
def test_schema_changes_name_the_dgds_that_they_reach(old, new, hit, miss, expected):
    assert found(*schemas(old, new), dgds(hit=hit, miss=miss)) == {expected}
    assert found(*schemas(old, new), dgds(miss=miss)) == {f"safe {expected.split()[1]}"}
    assert found(*schemas(old, new)) == {f"warns {expected.split()[1]}"}


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (fields(a={"description": "one"}), fields(a={"description": "two"}), None),
        (fields(a={"enum": [1, 2]}), fields(a={"enum": [2, 1], "nullable": False}), None),
        (rule("a  &&\n b"), rule("a && b"), None),
        (fields(), fields(description={}), "crd-field-added"),
        (
            fields(a={"allOf": [{"enum": [1]}] * 2}),
            fields(a={"allOf": [{"enum": [1, 2]}] * 2}),
            "crd-validation-loosened",
        ),
        (fields(["a"], a={"maximum": 1}), fields(a={"maximum": 2}), "crd-validation-loosened"),
        (fields(a={}) | ANYTHING, fields() | ANYTHING, "crd-validation-loosened"),
    ],
)
def test_harmless_schema_changes(old, new, expected):
    assert found(*schemas(old, new)) == ({f"safe {expected}"} if expected else set())


def test_an_operator_with_no_configuration_to_compare_is_unknown():
    both = side(subcharts={"dynamo-operator": Subchart("0.9.0", True)})
    assert found(both, both) == {"unknown setting-changed"}


def test_a_bump_of_kubernetes_types_is_one_finding_unless_it_reaches_a_dgd():
    def pod(*extra):
        spec = fields(**{name: {} for name in ("containers", "initContainers", "nodeSelector", "volumes", *extra)})
        return fields(one=spec, two=spec)

    sides = schemas(pod("workloadRef"), pod("schedulingGroup", "hostnameOverride"))
    assert [each.rule for each in audit_charts(*sides, Dgds())] == ["crd-core-types"]
    assert found(*sides, dgds(a={"two": {"workloadRef": 1}})) == {"safe crd-core-types", "rolls crd-field-removed a"}


def test_a_dgd_that_could_not_be_converted_is_unknown():
    old, new = (side(crds=[crd(schema, {"v2": STORED})]) for schema in (fields(a={}), fields()))
    assert serious(old, new, dgds(a={})) == {"unknown crd-not-checked a"}


def test_the_catalogue_has_exactly_the_rules_in_use():
    source = "".join(path.read_text() for path in Path(chart.__file__).parent.glob("*.py"))
    assert {getattr(chart.rules, name).id for name in re.findall(r"\brules\.([A-Z_]+)", source)} == CHART_RULES.keys()
    assert not CHART_RULES.keys() & RULES.keys()
