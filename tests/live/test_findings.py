import pytest

from dgdaudit.audit.results import ABSENT, Difference, Verdict
from dgdaudit.forecast.agreement import disagreements
from dgdaudit.handoff.findings import (
    changes_to_resource,
    doubts_about_export,
    passing_changes,
    stored_hash_row,
    workloads,
)
from dgdaudit.handoff.operators import names_between, release_name
from dgdaudit.live.driver import Hop
from dgdaudit.model.inputs import Manifest
from dgdaudit.model.objects import HASH_ANNOTATIONS
from dgdaudit.model.snapshot import Snapshot

KEY = "models/a"


def stored(spec=None, uid="1", generation=1, **hashes):
    annotations = {HASH_ANNOTATIONS[algorithm]: value for algorithm, value in hashes.items()}
    return {"metadata": {"uid": uid, "generation": generation, "annotations": annotations}, "spec": spec or {}}


def workload(kind, generation=1, **spec):
    return {"kind": kind, "metadata": {"name": "w", "generation": generation}, "spec": spec}


def hop(resource=None, *objects, replica_sets=()):
    resource = resource or stored()
    replicas = {KEY: {"Deployment/w": frozenset(replica_sets)}}
    return Hop("x", {KEY: Snapshot("x", resource, objects)}, replicas, {KEY: resource["spec"]})


@pytest.mark.parametrize(
    ("after", "verdicts"),
    [
        pytest.param(stored({"a": 1}, generation=2), [], id="same"),
        pytest.param(stored({"a": 1}, uid="2"), [Verdict.UNKNOWN], id="another object"),
        pytest.param(stored({"a": 2}, generation=2), [Verdict.UNKNOWN], id="rewritten"),
        pytest.param(stored({}, generation=2), [Verdict.UNKNOWN], id="field lost"),
        pytest.param(stored({"a": 1, "b": 1}, generation=2), [Verdict.SAFE], id="default added"),
        pytest.param(stored({"a": 2}), [], id="only converted otherwise"),
    ],
)
def test_the_resource_must_stay_itself(after, verdicts):
    assert [finding.verdict for finding in changes_to_resource(KEY, hop(stored({"a": 1})), hop(after))] == verdicts


@pytest.mark.parametrize(
    ("kind", "generation", "had", "has", "found"),
    [
        ("PodCliqueSet", 3, "", "", True),
        ("PodCliqueSet", 1, "", "", False),
        ("Deployment", 3, "a", "ab", True),
        ("Deployment", 3, "a", "a", False),
        ("Deployment", 1, "", "a", False),
    ],
)
def test_a_change_that_was_undone_is_not_safe(kind, generation, had, has, found):
    before, after = hop(None, workload(kind), replica_sets=had), hop(None, workload(kind, generation), replica_sets=has)
    seen = workloads(KEY, before, after)
    assert bool(list(passing_changes(seen, before.snapshots[KEY], after.snapshots[KEY]))) == found


def test_stored_hashes_are_compared_like_with_like():
    hashes = [{"v1": "a"}, {"v1": "a", "v2": "b"}, {"v2": "c"}]
    snapshots = [Snapshot(f"9.{minor}", stored(**each)) for minor, each in enumerate(hashes)]
    cells = stored_hash_row([*snapshots, Snapshot("9.9", unsupported="no proof\nlog")], False).values()
    assert [(cell.value or cell.missing, cell.changed) for cell in cells] == [
        *(("a", False), ("b", False), ("c", True), ("no proof", False))
    ]


@pytest.mark.parametrize(
    ("old", "new", "between"),
    [
        ("v1.2", "1.5.0", ["1.3.0", "1.4.0"]),
        ("1.7.1", "v1.10", ["1.8.0", "1.9.0"]),
        ("1.3-ref", "1.9.0", []),
        ("1.2.0", "main", []),
        ("1.10.0", "1.7.0", []),
    ],
)
def test_the_minors_between_two_versions(old, new, between):
    assert names_between(release_name(old), release_name(new), direct=False) == between


def state(*objects, v2="a", **outcome):
    return Snapshot("x", stored(v2=v2), objects, **outcome)


def cliques(*names, image="a"):
    return workload("PodCliqueSet", template={"cliques": [{"name": name, "image": image} for name in names]})


@pytest.mark.parametrize(
    ("predicted", "real", "found"),
    [
        (state(cliques("a", "b")), state(cliques("b", "a"), workload("Role")), None),
        (state(workload("Service")), state(workload("Service", clusterIP="10.0.0.1")), None),
        (state(failed="one way"), state(cliques("a"), failed="another"), None),
        (state(), Snapshot("x", unsupported="no proof"), None),
        (state(), Snapshot("x", refused="no"), Difference("outcome", "reconciled", "refused")),
        (state(), state(v2="b"), Difference("hash.v2", "a", "b")),
        (state(), state(cliques("a")), Difference("objects[PodCliqueSet/w]", ABSENT, "exists")),
        (
            state(cliques("a")),
            state(cliques("a", image="b")),
            Difference("objects[PodCliqueSet/w].spec.template.cliques[a].image", "a", "b"),
        ),
    ],
)
def test_disagreement_with_the_rules(predicted, real, found):
    assert disagreements(real, predicted) == ([found] if found else [])


@pytest.mark.parametrize(("image", "found"), [("a", []), ("b", ["not-checked"])])
def test_an_export_that_the_old_operator_would_already_roll_is_in_doubt(image, found):
    def deployment(image):
        template = {"metadata": {}, "spec": {"containers": [{"name": "main", "image": image}]}}
        return workload("Deployment", selector={}, template=template) | {"apiVersion": "apps/v1"}

    manifest = Manifest(stored(), "export.json", owned=(deployment("a"),))
    assert [finding.rule for finding in doubts_about_export(manifest, state(deployment(image)))] == found
