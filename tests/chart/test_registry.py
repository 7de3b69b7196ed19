import json
import os
import ssl
import tarfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import trustme

from dgdaudit.live import registry as images
from dgdaudit.live.registry import ImageUnavailable, pull_operator
from tests.chart.local_registry import HERE, archive, login, running, serving

CRDS = "opt/dynamo-operator/crds"
OPERATOR = {"manager": "the manager", f"{CRDS}/dgd.yaml": "a CRD", "etc/passwd": "not wanted"}


def contents(image):
    folder = image.manager.parent
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != "platform")
    return {str(path.relative_to(folder)): path.read_text() for path in files}


def refusal(reference, **options):
    with pytest.raises(ImageUnavailable) as caught:
        pull_operator(reference, **options)
    assert "\n" not in str(caught.value)
    return str(caught.value)


def log_in(config):
    folder = Path(os.environ["DOCKER_CONFIG"])
    folder.mkdir()
    (folder / "config.json").write_text(json.dumps(config))


def test_takes_only_the_manager_and_the_crds(registry):
    pushed = registry.image("1.4.0", OPERATOR)
    image = pull_operator(registry.reference("1.4.0"))
    assert contents(image) == {"manager": "the manager", "crds/dgd.yaml": "a CRD"}
    assert image.digest == pushed["digest"]
    assert os.access(image.manager, os.X_OK)


def test_the_token_does_not_follow_a_redirect_to_storage(registry):
    registry.image("1.4.0", OPERATOR)
    pull_operator(registry.reference("1.4.0"))
    assert {authorization for host, _, authorization in registry.requests if host == registry.storage} == {None}


def test_picks_this_platform_from_an_index(registry):
    entries = [
        registry.image("attestation", {}, system="unknown", architecture="unknown"),
        registry.image("other", {"manager": "other"}, architecture="s390x"),
        registry.image("ours", OPERATOR),
    ]
    index = registry.manifest("1.4.0", {"manifests": entries})
    image = pull_operator(registry.reference("1.4.0"))
    assert (image.manager.read_text(), image.digest) == ("the manager", index["digest"])


def test_another_platform_gives_crds_but_no_manager(registry):
    registry.manifest("1.4.0", {"manifests": [registry.image("other", OPERATOR, architecture="s390x")]})
    assert f"built for linux/s390x, and this machine is linux/{HERE}" in refusal(registry.reference("1.4.0"))
    assert pull_operator(registry.reference("1.4.0"), to_run=False).crd_folder.is_dir()


@pytest.mark.parametrize(
    ("upper", "left"),
    [
        ({"./manager": "newer"}, {"manager": "newer", "crds/dgd.yaml": "a CRD"}),
        ({f"{CRDS}/.wh.dgd.yaml": ""}, {"manager": "the manager"}),
        ({"opt/.wh.dynamo-operator": ""}, {"manager": "the manager"}),
        ({f"{CRDS}/a.yaml": "new", f"{CRDS}/.wh..wh..opq": ""}, {"manager": "the manager", "crds/a.yaml": "new"}),
        ({".wh..wh..opq": "", "manager": "alone"}, {"manager": "alone"}),
        ({".wh.man": "", "opt": (tarfile.DIRTYPE, "")}, {"manager": "the manager", "crds/dgd.yaml": "a CRD"}),
        ({"opt": (tarfile.SYMTYPE, "elsewhere")}, {"manager": "the manager"}),
        ({"bin/m": "linked", "manager": (tarfile.LNKTYPE, "bin/m")}, {"manager": "linked", "crds/dgd.yaml": "a CRD"}),
    ],
)
def test_upper_layers_replace_and_hide(registry, upper, left):
    registry.image("1.4.0", OPERATOR, upper)
    image = pull_operator(registry.reference("1.4.0"))
    assert contents(image) == left
    assert (image.crd_folder is None) == (list(left) == ["manager"])


def test_no_path_or_link_leads_out_of_the_cache(registry, tmp_path):
    (tmp_path / "mine").write_text("untouched")
    layer = {"manager": (tarfile.SYMTYPE, str(tmp_path / "mine")), f"../../../../..{tmp_path}/new": "written"}
    registry.image("1.4.0", layer)
    assert "has no file /manager" in refusal(registry.reference("1.4.0"))
    registry.image("1.4.1", layer, {"manager": "the manager"})
    pull_operator(registry.reference("1.4.1"))
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"mine": "untouched"}


@pytest.mark.parametrize("part", ["layer", "manifest"])
def test_content_that_differs_from_its_digest_is_not_kept(registry, own_cache, part):
    pushed = registry.image("1.4.0", OPERATOR)
    digest = pushed["digest"] if part == "manifest" else registry.blob(archive(OPERATOR))["digest"]
    registry.blobs[digest] += b" "
    assert f"does not match the digest {digest}" in refusal(registry.reference("1.4.0"))
    assert not list(own_cache.glob("images/*"))


def test_an_interrupted_download_leaves_nothing_in_the_way(registry):
    registry.image("1.4.0", OPERATOR)
    registry.cut = True
    assert "broke off" in refusal(registry.reference("1.4.0"))
    registry.cut = False
    assert pull_operator(registry.reference("1.4.0")).manager.read_text() == "the manager"


def test_pulls_at_once_agree(registry):
    registry.image("1.4.0", OPERATOR)
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(pull_operator, [registry.reference("1.4.0")] * 4))) == 1


def test_a_moved_tag_is_followed_and_a_digest_is_not_asked_for_twice(registry):
    first = registry.image("dev", OPERATOR)
    pull_operator(registry.reference("dev"))
    pull_operator(registry.reference(first["digest"]))
    registry.image("dev", {"manager": "rebuilt"})
    assert pull_operator(registry.reference("dev")).manager.read_text() == "rebuilt"
    registry.requests.clear()
    assert pull_operator(registry.reference(first["digest"])).manager.read_text() == "the manager"
    assert not registry.requests


def test_offline_uses_the_cache_or_nothing(registry):
    registry.image("1.4.0", OPERATOR)
    assert "--offline" in refusal(registry.reference("1.4.0"), offline=True)
    assert not registry.requests
    online = pull_operator(registry.reference("1.4.0"))
    registry.requests.clear()
    assert pull_operator(registry.reference("1.4.0"), offline=True) == online
    assert not registry.requests


@pytest.mark.parametrize("scheme", ["Bearer", "Basic"])
def test_uses_the_docker_login(registry, scheme):
    registry.image("1.4.0", OPERATOR)
    registry.scheme, registry.login = scheme, login("me", "secret")
    assert f"docker login {registry.host}" in refusal(registry.reference("1.4.0"))
    log_in({"auths": {registry.host: {"auth": registry.login}}})
    assert pull_operator(registry.reference("1.4.0")).manager.is_file()


def test_uses_a_credential_helper(registry, tmp_path, monkeypatch):
    registry.image("1.4.0", OPERATOR)
    registry.login = login("me", "secret")
    (tmp_path / "docker-credential-test").write_text("""#!/bin/sh\necho '{"Username": "me", "Secret": "secret"}'""")
    (tmp_path / "docker-credential-test").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    log_in({"credsStore": "test"})
    assert pull_operator(registry.reference("1.4.0")).manager.is_file()


@pytest.mark.parametrize("key", ["https://{}", "https://{}/v2/"])
def test_a_login_may_be_kept_under_a_url(registry, key):
    registry.image("1.4.0", OPERATOR)
    registry.login = login("me", "secret")
    log_in({"auths": {key.format(registry.host): {"auth": registry.login}}})
    assert pull_operator(registry.reference("1.4.0")).manager.is_file()


def test_a_stale_login_of_one_tool_does_not_hide_that_of_another(registry, tmp_path, monkeypatch):
    registry.image("1.4.0", OPERATOR)
    registry.login = login("me", "secret")
    log_in({"auths": {registry.host: {"auth": login("me", "stale")}}})
    (tmp_path / "registry").mkdir()
    (tmp_path / "registry/config.json").write_text(json.dumps({"auths": {registry.host: {"auth": registry.login}}}))
    monkeypatch.delenv("HELM_REGISTRY_CONFIG")
    monkeypatch.setenv("HELM_CONFIG_HOME", str(tmp_path))
    assert pull_operator(registry.reference("1.4.0")).manager.is_file()


def test_a_login_for_https_is_not_sent_to_a_token_service_without_it(registry, tmp_path, monkeypatch):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "ca.pem"))
    challenge = {"WWW-Authenticate": f'Bearer realm="http://{registry.host}/token"'}
    with running(lambda request: (401, challenge, b""), context) as host:
        log_in({"auths": {host: {"auth": login("me", "secret")}}})
        assert "denies access" in refusal(f"https://{host}/team/operator:1.4.0")
    assert {authorization for _, _, authorization in registry.requests} == {None}


def test_a_login_that_is_denied_does_not_hide_a_public_image(registry, capsys):
    registry.image("1.4.0", OPERATOR)
    log_in({"auths": {registry.host: {"auth": login("me", "for another organisation")}}})
    assert pull_operator(registry.reference("1.4.0")).manager.is_file()
    assert capsys.readouterr() == ("", "")


def test_says_in_one_line_why_not(registry):
    assert "does not have 9.9.9" in refusal(registry.reference("9.9.9"))
    assert "not of the form" in refusal("two words")
    registry.manifest("chart", {"layers": "none"})
    assert "not an OCI or Docker v2 manifest" in refusal(registry.reference("chart"))
    registry.image("zstd", b"\x28\xb5\x2f\xfd" + b"x" * 600)
    assert "cannot be unpacked" in refusal(registry.reference("zstd"))
    registry.status = 429
    assert "429 Too Many Requests" in refusal(registry.reference("1.4.0"))
    with serving() as stopped:
        pass
    assert "cannot be reached" in refusal(stopped.reference("1.4.0"))


@pytest.mark.parametrize("limit", ["MAX_IMAGE", "MAX_UNPACKED_LAYER"])
def test_size_limits(registry, monkeypatch, limit):
    registry.image("1.4.0", {"manager": "x" * 1000})
    monkeypatch.setattr(images, limit, 50)
    assert "larger than the limit" in refusal(registry.reference("1.4.0"))
