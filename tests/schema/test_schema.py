import pytest

from dgdaudit.catalog.releases import catalog
from dgdaudit.rules.outcomes import Refused, Unsupported
from dgdaudit.rules.schema import accept, cel_rules, defaulted, validate

DERIVED = catalog().release("1.5-ref")
OUT_OF_REACH = catalog().release("1.5.0")


def dgd(*components, metadata=None, **spec):
    return {
        "apiVersion": "nvidia.com/v1beta1",
        "kind": "DynamoGraphDeployment",
        "metadata": {"name": "g", "namespace": "n", **(metadata or {})},
        "spec": {"components": [{"name": "w", **each} for each in components], **spec},
    }


def main(**container):
    return {"podTemplate": {"spec": {"containers": [{"name": "main", **container}]}}}


def test_defaults_fill_what_is_missing_or_null_and_other_nulls_go():
    given = dgd(
        {"replicas": None, "multinode": {"nodeCount": None}, **main(ports=[{"containerPort": 1}])}, labels={"a": None}
    )
    expected = dgd({"multinode": {"nodeCount": 2}, **main(ports=[{"containerPort": 1, "protocol": "TCP"}])}, labels={})
    assert defaulted(DERIVED, given) == (expected, ())
    assert given["spec"]["components"][0]["multinode"] == {"nodeCount": None}


def test_an_object_that_needs_nothing_is_not_copied():
    given = dgd(main(image="i"))
    assert accept(DERIVED, given) is given


def test_unknown_fields_are_named_and_refused():
    given = dgd({"scalingAdapter": {"enabled": True}}, {"name": "x", **main(imag="i")}, metadata={"label": {}}) | {
        "x": None
    }
    body, unknown = defaulted(DERIVED, given)
    assert body == dgd({"scalingAdapter": {}}, {"name": "x", **main()})
    assert unknown == (
        "metadata.label",
        "spec.components[0].scalingAdapter.enabled",
        "spec.components[1].podTemplate.spec.containers[0].imag",
        "x",
    )
    with pytest.raises(Refused, match=r'unknown field "metadata\.label"'):
        accept(DERIVED, given)


def test_preserved_fields_and_the_status_are_left_alone():
    config = {"plugins": [{"name": "p", "type": "t", "parameters": {"any": None}}], "schedulingProfiles": [], "more": 1}
    given = dgd({"eppConfig": {"config": config}}) | {"status": {"fromALaterRelease": 1}}
    assert accept(DERIVED, given) == given
    validate(DERIVED, given)


@pytest.mark.parametrize(
    ("component", "message"),
    [
        ({"replicsa": 1}, "either a typo"),
        (main(imag="i"), "either a typo"),
        ({"roles": []}, r"do not model spec.components\[0\].roles, which 1.5.0 has"),
        ({"multinode": {"leader": {}}}, "multinode.leader"),
        ({"type": "lpx"}, "or a value of 1.5.0"),
    ],
)
def test_a_release_out_of_reach_may_know_more_than_its_layout(component, message):
    with pytest.raises(Unsupported, match=message):
        validate(OUT_OF_REACH, accept(OUT_OF_REACH, dgd(component)))


def test_a_release_out_of_reach_still_refuses_what_is_plainly_wrong():
    with pytest.raises(Refused, match="replicas"):
        validate(OUT_OF_REACH, dgd({"type": "lpx", "replicas": "1"}))


def test_an_api_version_that_is_not_served():
    with pytest.raises(Refused, match="no matches for kind"):
        accept(catalog().release("1.1.0"), dgd({}))
    with pytest.raises(Unsupported):
        defaulted(catalog().release("1.1.0"), dgd({}))


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (dgd({"replicas": True}), 'spec.components[0].replicas: Invalid value: "boolean": must be of type integer'),
        (dgd({"replicas": 1.5}), "must be of type integer"),
        (dgd({"replicas": -1}), "greater than or equal to 0"),
        (dgd({"type": "Worker"}), 'Unsupported value: "Worker"'),
        (dgd({"name": "w\n"}), "should match"),
        (dgd({"name": "w" * 64}), "at most 63 characters"),
        (dgd(*[{"name": f"w{number}"} for number in range(26)]), "at most 25 items"),
        (dgd({"modelRef": {}}), "spec.components[0].modelRef.name: Required value"),
        (dgd({}, {}), 'spec.components[1]: Duplicate value: {"name":"w"}'),
        (dgd(main(args=[None])), 'args[0]: Invalid value: "null"'),
        (dgd(main(env=[{"name": "A", "value": 1}])), "env[0].value"),
        (dgd(main(resources={"limits": {"cpu": 0.5}})), "must be of type integer,string"),
        (dgd(main(resources={"limits": {"memory": "8GB"}})), "should match"),
        (dgd({}, metadata={"name": "My_Graph"}), "metadata.name"),
        (dgd({}, metadata={"namespace": "a.b"}), "metadata.namespace"),
        (dgd({}, metadata={"labels": {"a": "b c"}}), 'metadata.labels: Invalid value: "b c"'),
        (dgd({}, metadata={"labels": {"A.b/c": ""}}), 'metadata.labels: Invalid value: "A.b/c"'),
        (dgd({}, metadata={"labels": {"a": 1}}), "labels.a: must be a string"),
        (dgd({}, metadata={"annotations": {"a/b/c": ""}}), "metadata.annotations"),
        (dgd({}, metadata={"annotations": {"a": "\u00e9" * 2**17}}), "Too long"),
    ],
)
def test_refusals(given, message):
    with pytest.raises(Refused) as refusal:
        validate(DERIVED, accept(DERIVED, given))
    assert message in str(refusal.value)


def test_near_misses_pass():
    given = dgd({"replicas": 2.0, **main(resources={"limits": {"cpu": 2}})}, metadata={"annotations": {"A.b/c": "b c"}})
    assert validate(DERIVED, given) is None


BAD = {"name": "bad", "replicas": -1}
BAD_ITEM = {"podTemplate": {"spec": {"containers": [], "tolerations": [{"key": 1}]}}}
MORE_ITEMS = {"podTemplate": {"spec": {"containers": [], "tolerations": [{"key": 1}, {}]}}}
NAMELESS = {"podTemplate": {"spec": {"containers": [{}]}}}


@pytest.mark.parametrize(
    ("old", "new", "passes"),
    [
        (dgd(BAD), dgd({}, {**BAD, "type": "worker"}), True),
        (dgd(BAD), dgd({**BAD, "replicas": -2}), False),
        (dgd(BAD), dgd({**BAD, "name": "renamed"}), False),
        (dgd({"modelRef": {}}), dgd({"modelRef": {}, "replicas": 1}), True),
        (dgd({"modelRef": {}}), dgd({"modelRef": {"revision": "r"}}), False),
        (dgd(BAD_ITEM), dgd({**BAD_ITEM, "replicas": 1}), True),
        (dgd(BAD_ITEM), dgd(MORE_ITEMS), False),
        (dgd(NAMELESS), dgd({**NAMELESS, "replicas": 1}), False),
        (dgd({}, {}), dgd({}, {}, {}), True),
        (dgd({}), dgd({}, {}), False),
    ],
)
def test_an_update_may_keep_what_was_already_invalid(old, new, passes):
    with pytest.raises(Refused):
        validate(DERIVED, new)
    if passes:
        validate(DERIVED, new, old)
    else:
        with pytest.raises(Refused):
            validate(DERIVED, new, old)


def test_cel_rules_come_with_their_paths():
    rules = cel_rules(DERIVED, "v1alpha1.DynamoGraphDeployment")
    assert any(rule.path == "spec.services{}.sharedMemory" and "self.disabled" in rule.rule for rule in rules)
    assert all(rule.message for rule in rules)
