import base64
import json

import pytest
import yaml

from dgdaudit.manifests.reader import read_inputs
from dgdaudit.model.errors import UserError
from dgdaudit.model.inputs import PullSecret
from tests.commands import graph, worker


@pytest.fixture
def read(tmp_path):
    def read(*objects, **options):
        (path := tmp_path / "in.yaml").write_text(yaml.safe_dump_all(objects))
        return read_inputs([path], **options)

    return read


def names(inputs):
    return [manifest.body["metadata"]["name"] for manifest in inputs.manifests]


def test_folders_are_searched_once_whatever_the_case_and_links(tmp_path):
    for name in ("a.yml", "sub dir/é.YAML", ".hidden/c.json", ".git/d.yaml", "env/e.yaml", "f.txt"):
        (path := tmp_path / name).parent.mkdir(exist_ok=True)
        path.write_text(json.dumps(graph(name=path.stem)))
    (tmp_path / "env/pyvenv.cfg").touch()
    (tmp_path / "sub dir/loop").symlink_to(tmp_path)
    assert names(read_inputs([tmp_path, tmp_path / "a.yml"])) == ["c", "a", "é"]


def test_lists_of_every_shape_are_opened(read):
    bare = {key: value for key, value in graph(name="c").items() if key not in ("kind", "apiVersion")}
    typed = {"apiVersion": "nvidia.com/v1beta1", "kind": "DynamoGraphDeploymentList", "items": [bare]}
    inputs = read({"kind": "List", "items": [graph(name="a"), {"kind": "Service"}]}, [graph(name="b")], typed, {"x": 1})
    assert names(inputs) == ["a", "b", "c"]
    assert inputs.other_kinds == {"Service": 1, "not a Kubernetes object": 1}


@pytest.mark.parametrize(
    ("written", "option", "key", "assumed"),
    [(None, None, "default/llama", True), (None, "n", "n/llama", False), ("own", "n", "own/llama", False)],
)
def test_namespace(read, written, option, key, assumed):
    (manifest,) = read(graph(namespace=written), namespace=option).manifests
    assert (manifest.key, manifest.namespace_assumed) == (key, assumed)


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (graph(name=None), "no metadata.name"),
        (graph(name=12), "quotes"),
        (graph(labels={"a": True}), "labels[a] is not text"),
        ({**graph(), "apiVersion": "nvidia.com/v1"}, "apiVersion"),
        ({**graph(), "kind": "dynamographdeployment"}, "spelt"),
        ({**graph(), "kind": "DynamoGraphDeploymnet"}, "spelt"),
        ({**graph(), "kind": None}, "no `kind`"),
        ({**graph(), "spec": []}, "spec"),
        (graph(worker(image="{{ .Values.image }}")), "helm template"),
        (graph(annotations={"a": "x" * 2**22}), "3 MiB"),
        ({"kind": "Secret", "type": "kubernetes.io/dockerconfigjson", "data": {}}, "--pull-secret"),
    ],
)
def test_a_bad_object_is_named_and_the_others_are_still_read(read, bad, cause):
    inputs = read(bad, graph(name="good"))
    (error,) = inputs.unreadable
    assert cause in error.cause
    assert (error.line, names(inputs)) == (1, ["good"])


def test_placeholders_only_hint_and_chat_templates_are_no_helm(read):
    env = [{"name": "OWN", "value": "{{ message.role }} ${OWN}"}]
    (manifest,) = read({**graph(worker(image="${IMAGE}")), "env": env}).manifests
    (hint,) = manifest.hints
    assert "${IMAGE}" in hint
    assert "OWN" not in hint


def test_requests_are_audited_through_their_result(read):
    def request(name, **status):
        return {"kind": "DynamoGraphDeploymentRequest", "metadata": {"name": name, "namespace": "ns"}, "status": status}

    generated = {**graph(), "metadata": {"name": "made"}}
    owned = {"name": "owned", "ownerReferences": [{"kind": "DynamoGraphDeployment"}]}
    inputs = read(
        request("beta", profilingResults={"selectedConfig": generated}),
        request("alpha", generatedDeployment={**generated, "metadata": {}}),
        request("waiting"),
        {"kind": "DynamoComponentDeployment", "metadata": {"name": "alone"}},
        {"kind": "DynamoComponentDeployment", "metadata": owned},
    )
    assert [manifest.key for manifest in inputs.manifests] == ["ns/made", "ns/alpha"]
    assert [skipped.what.partition("/")[2] for skipped in inputs.skipped] == ["waiting", "alone"]


def test_a_secret_gives_its_registries(read):
    config = base64.b64encode(b'{"auths": {"r.example.com": {"auth": "hidden"}}}').decode()
    secret = {"kind": "Secret", "type": "kubernetes.io/dockerconfigjson", "metadata": {"name": "pull"}}
    inputs = read({**secret, "data": {".dockerconfigjson": config}}, namespace="n")
    assert inputs.pull_secrets == [PullSecret("pull", ("r.example.com",), "n")]


def test_nothing_to_audit_and_twins_are_errors(read):
    with pytest.raises(UserError, match="found 1 Service"):
        read({"kind": "Service"}).require_manifests()
    with pytest.raises(UserError, match=r"prod/llama is in both \S+:1 and \S+:\d\d"):
        read(graph(), graph()).require_distinct()


def test_objects_run_together_are_refused_and_not_lost(tmp_path):
    first = yaml.safe_dump(graph(name="first"))
    (path := tmp_path / "cat.yaml").write_text(first + yaml.safe_dump(graph(name="second")))
    (error,) = read_inputs([path]).unreadable
    assert (error.line, "---" in error.cause) == (first.count("\n") + 2, True)


def test_a_dgd_inside_another_object_is_listed_as_not_checked(read):
    wrapper = {"apiVersion": "kubernetes.crossplane.io/v1alpha2", "kind": "Object"}
    reference = {"kind": "Kustomization", "patches": [{"target": {"kind": "DynamoGraphDeployment"}}]}
    inputs = read(graph(), wrapper | {"spec": {"forProvider": {"manifest": graph(name="inner")}}}, reference)
    assert (names(inputs), [it.what for it in inputs.skipped]) == (["llama"], ["DynamoGraphDeployment/inner"])


def test_a_list_of_dgds_without_its_kind_is_refused(read):
    assert "kind: List" in read({"apiVersion": "v1", "items": [graph()]}).unreadable[0].cause


def test_a_request_with_a_malformed_dgd_is_unreadable(read):
    request = {"kind": "DynamoGraphDeploymentRequest", "status": {"generatedDeployment": {"metadata": "x"}}}
    assert "must be a mapping" in read(request).unreadable[0].cause
