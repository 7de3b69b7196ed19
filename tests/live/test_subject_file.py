from pathlib import Path

import pytest

from dgdaudit.live.reconciles import Reconcile
from dgdaudit.live.subject_file import Side, read_subject
from dgdaudit.model.errors import UserError
from tests.live.stand_ins import widget_subject

OPENSHELL = Path(__file__).parents[2] / "subjects/openshell.yaml"


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"resource": None}, "resource is missing"),
        ({"resource": {"group": "example.org"}}, "resource.kind is missing"),
        ({"prof": {}}, "unknown key prof; did you mean proof"),
        ({"proof": "logs"}, "must be `controller-runtime`"),
        ({"proof": {"reconciled": "("}}, "not a regular expression"),
        ({"proof": {"reconciled": "done"}}, "needs the groups"),
        ({"quiet": "long"}, "quiet must be a number"),
        ({"to": {}}, "to.command is missing"),
        ({"to": {"command": "./operator --fast"}}, "to.command must be a list"),
        ({"to": {"command": ["${manager}"]}}, "--to-manager is needed"),
        ({"to": {"command": ["sh", "${webhok_port}"]}}, "unknown placeholder"),
        ({"to": {"command": ["sh", "cost: $"]}}, r"write \$\$"),
        ({"to": {"command": ["./missing"]}}, "not an executable file"),
        ({"to": {"command": ["sh"], "crds": ["missing.yaml"]}}, "missing.yaml: No such file"),
        ({"to": {"command": ["sh"], "crds": ["subject.json"]}}, "holds no CustomResourceDefinition"),
        ({"to": {"command": ["sh"], "crds": [{"kind": "CustomResourceDefinition"}]}}, "lacks apiVersion"),
        ({"to": {"command": ["sh"], "crds": [{"command": ["sh", "-c", "echo oops >&2; exit 4"]}]}}, "status 4:\noops"),
    ],
)
def test_a_mistake_is_named(tmp_path, changes, message):
    with pytest.raises(UserError, match=message):
        read_subject(widget_subject(tmp_path, **changes), Side(), Side()).operators[1].prepare()


def test_a_line_that_also_shows_a_failure_is_no_proof(tmp_path):
    key = r"(?P<namespace>\w+)/(?P<name>\w+)"
    subject = read_subject(
        widget_subject(tmp_path, proof={"reconciled": key, "failed": f"{key} badly"}), Side(), Side()
    )
    assert [each.error for each in subject.operators[0].read_proof(["a/b badly", "a/b"])] == ["a/b badly", None]


def test_the_openshell_subject_reads_its_operators_log_and_status(tmp_path):
    subject = read_subject(OPENSHELL, Side(source=tmp_path), Side("candidate", source=tmp_path))
    lines = [
        '{"level":"INFO","fields":{"message":"reconciling SandboxRuntime","name":"a.b","namespace":"demo"}}',
        '{"level":"INFO","fields":{"message":"validation passed","name":"a.b","namespace":"demo"}}',
        '{"level":"INFO","fields":{"message":"reconciled","name":"a.b","namespace":"demo"}}',
        '{"fields":{"error":"reconciler for object SandboxRuntime.v1alpha1.openshell.io/a.b.demo failed"}}',
    ]
    about = ("SandboxRuntime", "demo/a.b")
    expected = [Reconcile(*about, finished=False), Reconcile(*about), Reconcile(*about, error=lines[3])]
    assert list(subject.operators[0].read_proof(lines)) == expected
    assert [operator.name for operator in subject.operators] == ["old", "candidate"]
    assert subject.failure({"status": {"phase": "Error", "message": "unsupported"}}) == "unsupported"
    assert subject.failure({"status": {"phase": "Ready"}}) is None
