"""Kubeconfigs as kubectl reads them. Every server and proxy here is on loopback."""

import json
import os
import ssl
import sys
from contextlib import contextmanager

import pytest
import trustme

from dgdaudit.live import kubeconfig
from dgdaudit.live.kube import Kube
from dgdaudit.live.processes import free_port
from dgdaudit.model.errors import UserError
from tests.chart.local_registry import running

NOWHERE = "http://127.0.0.1:1"


@pytest.fixture(autouse=True)
def nothing_of_this_machine(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr(kubeconfig, "SERVICE_ACCOUNT", tmp_path)
    for name in [name for name in os.environ if name.lower().endswith("_proxy") or name.startswith("KUBE")]:
        monkeypatch.delenv(name)


def written(path, cluster, user=None, name="a", current=None):
    config = {
        "current-context": name if current is None else current,
        "clusters": [{"name": name, "cluster": cluster}],
        "users": [{"name": name, "user": user or {}}],
        "contexts": [{"name": name, "context": {"cluster": name, "user": name}}],
    }
    path.write_text(json.dumps(config))
    return path


@contextmanager
def echoing(folder=None, name="127.0.0.1"):
    """Answers with the request's headers. With a folder it speaks TLS, and leaves ca.crt there."""
    context = None
    if folder:
        authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert(name).configure_cert(context)
        authority.cert_pem.write_to_path(folder / "ca.crt")

    def answer(request):
        return 200, {}, json.dumps({key.lower(): value for key, value in request.headers.items()}).encode()

    with running(answer, context) as host:
        yield host


@pytest.mark.parametrize(("currents", "chosen"), [(("a", "b"), "a"), (("a", ""), "a"), (("", "b"), "b")])
def test_the_first_file_that_names_a_current_context_wins(tmp_path, monkeypatch, currents, chosen):
    files = [
        written(tmp_path / name, {"server": NOWHERE}, name=name, current=current)
        for name, current in zip("ab", currents, strict=True)
    ]
    (tmp_path / "empty").touch()
    monkeypatch.setenv("KUBECONFIG", os.pathsep.join(map(str, [tmp_path / "missing", tmp_path / "empty", *files])))
    assert Kube.connect().context == chosen


def test_relative_paths_a_token_file_and_another_server_name(tmp_path):
    (tmp_path / "token").write_text("secret\n")
    with echoing(tmp_path, "api.internal") as host:
        cluster = {"server": f"https://{host}", "certificate-authority": "ca.crt", "tls-server-name": "api.internal"}
        seen = Kube.connect(written(tmp_path / "config", cluster, {"tokenFile": "token"})).get("/")
    assert seen["authorization"] == "Bearer secret"


def test_a_credential_plugin_that_fails_is_named(tmp_path):
    plugin = {"apiVersion": "client.authentication.k8s.io/v1", "command": "./absent", "installHint": "Install it."}
    with pytest.raises(UserError, match=r"plugin ./absent failed. Install it\."):
        Kube.connect(written(tmp_path / "config", {"server": NOWHERE}, {"exec": plugin}))


def test_a_credential_plugin_may_prompt_while_the_report_goes_to_a_file(tmp_path, monkeypatch):
    script = """
import json, os
given = json.loads(os.environ["KUBERNETES_EXEC_INFO"])
print(json.dumps(given | {"status": {"token": str(given["spec"]["interactive"])}}))"""
    plugin = {"apiVersion": "client.authentication.k8s.io/v1", "command": sys.executable, "args": ["-c", script]}
    outer, inner = os.openpty()
    with os.fdopen(outer), os.fdopen(inner, "w") as terminal, echoing() as host, monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", terminal)
        patch.setattr(sys, "stdin", terminal)
        seen = Kube.connect(written(tmp_path / "config", {"server": f"http://{host}"}, {"exec": plugin})).get("/")
    assert seen["authorization"] == "Bearer True"


def test_the_kubeconfigs_proxy_is_used_with_its_login_whatever_no_proxy_says(tmp_path, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with echoing() as proxy:
        cluster = {"server": f"http://127.0.0.1:{free_port()}", "proxy-url": f"http://me:p%40ss@{proxy}"}
        seen = Kube.connect(written(tmp_path / "config", cluster)).get("/")
    assert seen["proxy-authorization"] == "Basic bWU6cEBzcw=="


def test_a_socks_proxy_resolves_the_servers_name(tmp_path):
    config = written(tmp_path / "config", {"server": NOWHERE, "proxy-url": "socks5://127.0.0.1:1"})
    assert kubeconfig.access(config, None).configuration.proxy == "socks5h://127.0.0.1:1"


def test_the_environments_proxy_is_not_used_for_this_machine(tmp_path, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", f"http://127.0.0.1:{free_port()}")
    with echoing() as host:
        assert Kube.connect(written(tmp_path / "config", {"server": f"http://{host}"})).get("/")["host"] == host


def test_a_pod_uses_its_service_account_unless_something_else_was_asked_for(tmp_path, monkeypatch):
    (tmp_path / "token").write_text("secret")
    (tmp_path / "namespace").write_text("ci")
    with echoing(tmp_path) as host:
        monkeypatch.setenv("KUBERNETES_SERVICE_HOST", "127.0.0.1")
        monkeypatch.setenv("KUBERNETES_SERVICE_PORT", host.partition(":")[2])
        kube = Kube.connect()
        assert (kube.namespace, kube.get("/")["authorization"].lower()) == ("ci", "bearer secret")
    for asked in ((None, "prod"), (tmp_path / "missing", None)):
        with pytest.raises(UserError, match="there is no kubeconfig"):
            Kube.connect(*asked)
