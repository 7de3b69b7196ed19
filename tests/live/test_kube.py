import json
import socket
import sys
import threading
from contextlib import contextmanager
from itertools import islice
from urllib.parse import parse_qsl, urlsplit

import pytest
import yaml

from dgdaudit.live import kube as module
from dgdaudit.live.crds import CRDS, install_crds
from dgdaudit.live.kube import ApiError, Kube
from dgdaudit.live.processes import free_port
from dgdaudit.live.survey.access import Reader
from dgdaudit.model.errors import UserError
from tests.chart.local_registry import running
from tests.chart.small_chart import crd
from tests.live.cluster import plane  # noqa: F401


def kubeconfig(folder, server, user=None):
    config = {
        "current-context": "other",
        "clusters": [{"name": "c", "cluster": {"server": server}}],
        "users": [{"name": "u", "user": user or {"token": "t"}}],
        "contexts": [{"name": "mine", "context": {"cluster": "c", "user": "u", "namespace": "shop"}}],
    }
    (folder / "kubeconfig").write_text(json.dumps(config))
    return folder / "kubeconfig"


@contextmanager
def scripted(folder, *answers, user=None):
    """A server that gives these answers in turn. Each is a status and the documents of its body."""
    left, asked = list(answers), []

    def answer(request):
        asked.append(dict(parse_qsl(urlsplit(request.path).query)) | {"as": request.headers["Authorization"]})
        status, *documents = left.pop(0)
        wait = {"Retry-After": "0"} if status in (429, 504) else {}
        return status, wait, "".join(json.dumps(each) + "\n" for each in documents).encode()

    with running(answer) as host:
        yield Kube.connect(kubeconfig(folder, f"http://{host}", user), "mine", direct=True), asked


def pod(name, version="1"):
    return {"metadata": {"name": name, "resourceVersion": version}}


def page(*names, **metadata):
    return 200, {"apiVersion": "v1", "kind": "PodList", "metadata": metadata, "items": [pod(name) for name in names]}


def names(objects):
    return [obj["metadata"]["name"] for obj in objects]


GONE = {"code": 410, "reason": "Expired", "message": "too old"}


def test_a_list_whose_place_has_expired_starts_over(tmp_path):
    with scripted(tmp_path, page("a", **{"continue": "x"}), (410, GONE), page("a", "b")) as (kube, asked):
        assert names(kube.items("/pods")) == ["a", "b"]
    assert [query.get("continue") for query in asked] == [None, "x", None]


def test_a_watch_resumes_from_its_bookmark_and_lists_again_once_expired(tmp_path):
    answers = [
        page("a", resourceVersion="1"),
        (200, {"type": "MODIFIED", "object": pod("a", "2")}, {"type": "BOOKMARK", "object": pod("", "7")}),
        (200, {"type": "ERROR", "object": GONE}),
        page("b", resourceVersion="9"),
    ]
    with scripted(tmp_path, *answers) as (kube, asked):
        events = list(islice(kube.watch("/pods", threading.Event()), 3))
    assert [(change, *names([obj])) for change, obj in events] == [("ADDED", "a"), ("MODIFIED", "a"), ("ADDED", "b")]
    assert [query.get("resourceVersion") for query in asked] == [None, "1", "7", None]


@pytest.mark.parametrize("status", [429, 504])
def test_throttling_is_waited_out(tmp_path, status):
    with scripted(tmp_path, (status, {"message": "slow down"}), (200, pod("a"))) as (kube, _):
        assert kube.get("/pods/a") == pod("a")


def test_a_read_is_sent_again_when_the_connection_drops(tmp_path):
    asked = []

    def answer(request):
        asked.append(request.path)
        if len(asked) == 1:
            request.connection.shutdown(socket.SHUT_RDWR)
        return 200, {}, b"{}"

    with running(answer) as host:
        assert Kube.connect(kubeconfig(tmp_path, f"http://{host}"), "mine").get("/") == {}
    assert len(asked) == 2


def test_a_login_page_is_no_api_server(tmp_path):
    with running(lambda request: (200, {}, b"<html>")) as host, pytest.raises(ApiError, match="does not answer as"):
        Kube.connect(kubeconfig(tmp_path, f"http://{host}"), "mine").resources()


def test_grove_is_read_in_the_version_that_the_operator_writes(tmp_path):
    sets = {"resource": "podcliquesets", "responseKind": {"kind": "PodCliqueSet"}, "scope": "Namespaced", "verbs": []}
    versions = [{"version": version, "resources": [sets]} for version in ("v1beta1", "v1alpha1")]
    grove = {"metadata": {"name": "grove.io"}, "versions": versions}
    with scripted(tmp_path, (200, {"items": []}), (200, {"items": [grove]})) as (kube, _):
        assert Reader(kube).versions("grove.io", "PodCliqueSet")[0].api_version == "grove.io/v1alpha1"


def test_an_expired_token_runs_the_credential_plugin_again(tmp_path):
    script = """
import json, pathlib, sys
count = pathlib.Path(sys.argv[1]); count.write_text(count.read_text() + "x")
status = {"token": count.read_text(), "expirationTimestamp": "2020-01-01T00:00:00Z"}
print(json.dumps({"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential", "status": status}))"""
    (tmp_path / "count").write_text("")
    plugin = {"apiVersion": "client.authentication.k8s.io/v1", "command": sys.executable}
    plugin["args"] = ["-c", script, str(tmp_path / "count")]
    with scripted(tmp_path, (200, {}), (200, {}), user={"exec": plugin}) as (kube, asked):
        kube.get("/"), kube.get("/")
    first, second = (query["as"] for query in asked)
    assert first.startswith("Bearer x")
    assert len(second) > len(first)


def test_an_answer_that_is_no_status_is_still_our_error(tmp_path):
    with scripted(tmp_path, (502, "bad gateway")) as (kube, _), pytest.raises(ApiError, match=r"HTTP 502.*bad gateway"):
        kube.get("/")


def test_no_answer_names_the_server(tmp_path):
    server = f"http://127.0.0.1:{free_port()}"
    kube = Kube.connect(kubeconfig(tmp_path, server), "mine", direct=True)
    assert (kube.context, kube.namespace) == ("mine", "shop")
    with pytest.raises(ApiError, match=f"no answer from {server}") as raised:
        kube.get("/")
    assert raised.value.status == 0


@pytest.mark.parametrize("content", [None, "", "a: [", "[1]", "text", "contexts: 3", '{"contexts": []}'])
def test_an_unusable_kubeconfig_is_a_user_error(tmp_path, content):
    if content is not None:
        (tmp_path / "config").write_text(content)
    with pytest.raises(UserError, match="kubeconfig"):
        Kube.connect(tmp_path / "config", "mine")


@pytest.fixture
def kube(plane):  # noqa: F811
    return plane.kube


def config_map(name, **rest):
    metadata = {"name": name, "namespace": "default", "labels": {"test": name.partition("-")[0]}}
    return {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, **rest}


@pytest.mark.live
def test_pages_are_joined_and_typed(kube, monkeypatch):
    monkeypatch.setattr(module, "PAGE_SIZE", 2)
    made = [kube.create(config_map(f"paged-{number}")) for number in range(5)]
    assert kube.items("/api/v1/configmaps", labelSelector="test=paged") == made
    for obj in made:
        kube.delete(kube.path(obj))


@pytest.mark.live
def test_discovery_without_aggregation_finds_the_same(kube, monkeypatch):
    def built_in():
        return {resource for resource in kube.resources() if "." not in resource.group.removesuffix(".k8s.io")}

    aggregated = built_in()
    monkeypatch.setattr(module, "_DISCOVERY", "application/json")
    assert built_in() == aggregated != set()


@pytest.mark.live
def test_the_server_sees_the_user_and_groups_that_the_kubeconfig_impersonates(plane, tmp_path):  # noqa: F811
    config = yaml.safe_load(plane.kubeconfig.read_text())
    groups = ["x", "system:masters"]
    extra = {"example.com/why": ["a", "b"]}
    config["users"][0]["user"] |= {"as": "ci", "as-uid": "7", "as-groups": groups, "as-user-extra": extra}
    (tmp_path / "config").write_text(json.dumps(config))
    review = {"apiVersion": "authentication.k8s.io/v1", "kind": "SelfSubjectReview", "metadata": {}}
    seen = Kube.connect(tmp_path / "config").create(review)["status"]["userInfo"]
    assert seen == {"username": "ci", "uid": "7", "groups": [*groups, "system:authenticated"], "extra": extra}


@pytest.mark.live
def test_an_update_survives_a_conflict(kube):
    path = kube.path(kube.create(config_map("contested", data={})))

    def edit(stored):
        kube.patch(path, {"data": {"theirs": "1"}})
        return stored | {"data": stored.get("data", {}) | {"ours": "1"}}

    assert kube.update(path, edit)["data"] == {"theirs": "1", "ours": "1"}
    with pytest.raises(ApiError) as raised:
        kube.delete(path, uid="another")
    assert raised.value.status == 409
    kube.delete(path)
    assert kube.find(path) is None


@pytest.mark.live
def test_unknown_fields_are_refused(kube):
    with pytest.raises(ApiError, match='unknown field "dta"') as raised:
        kube.create(config_map("misspelt", dta={}))
    assert raised.value.is_refusal


@pytest.mark.live
def test_another_user_has_only_the_rights_granted(plane):  # noqa: F811
    with pytest.raises(ApiError, match='User "visitor" cannot list'):
        Kube.connect(plane.kubeconfig_for("visitor"), direct=True).items("/api/v1/secrets")


@pytest.mark.live
def test_a_crd_is_served_with_its_whole_schema_but_no_descriptions(kube):
    fields = {"description": {"type": "string", "default": "kept", "description": "dropped"}}
    definition = crd({"type": "object", "properties": fields}, kind="Gadget")
    gadget = {"apiVersion": "nvidia.com/v1alpha1", "kind": "Gadget", "spec": {}}
    install_crds(kube, [definition])
    created = kube.create(gadget | {"metadata": {"name": "a", "namespace": "default"}})
    stored = kube.get(f"{CRDS}/gadgets.nvidia.com")
    install_crds(kube, [definition])
    unchanged = kube.get(f"{CRDS}/gadgets.nvidia.com")
    kube.delete(f"{CRDS}/gadgets.nvidia.com")
    assert created["spec"] == {"description": "kept"}
    assert "dropped" not in json.dumps(stored)
    assert unchanged["metadata"]["generation"] == stored["metadata"]["generation"]
