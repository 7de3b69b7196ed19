import json

import pytest

from dgdaudit.live import chart_sources
from dgdaudit.live.chart_crds import read_crds
from dgdaudit.live.charts import load_chart
from dgdaudit.live.rendering import ChartRefused, render
from dgdaudit.model.errors import UserError
from tests.chart.local_registry import archive
from tests.chart.small_chart import OPERATOR, crd, packaged, small_chart, subchart, write

CONFIG_MAP = "{apiVersion: v1, kind: ConfigMap, metadata: {name: nats-config}}"


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("place", [".", "deploy", "deploy/operator", "deploy/helm/charts/platform/Chart.yaml"])
def test_a_checkout_renders_as_it_stands(tmp_path, place):
    small_chart(tmp_path / "deploy/helm/charts/platform", nats=True)
    write(tmp_path, {"deploy/operator/config/crd/bases/a.yaml": json.dumps(crd(kind="FromCheckout"))})
    before = snapshot(tmp_path)
    chart = load_chart(str(tmp_path / place), offline=True)
    rendering = render(chart, {})
    assert rendering.manager["image"].endswith("/kubernetes-operator:1.3.0")
    assert rendering.config["infrastructure"] == {"natsAddress": "nats://dynamo-platform-nats.dynamo-system:4222"}
    assert [each["spec"]["names"]["kind"] for each in read_crds(chart.crd_folder)] == ["FromCheckout"]
    assert snapshot(tmp_path) == before


def test_helm_decides_which_missing_dependencies_are_enabled(tmp_path):
    chart = load_chart(str(small_chart(tmp_path, nats=True)))
    assert render(chart, {}).enabled == {"dynamo-operator", "nats"}
    switched = render(chart, {"global": {"nats": {"install": False}, "grove": {"install": True}}, "grove": {"a": 1}})
    assert switched.enabled == {"dynamo-operator", "grove"}
    assert switched.stand_ins["grove"]["a"] == 1


@pytest.mark.parametrize(("version", "rendered"), [("1.3.2", ["nats-config"]), ("1.0.0", [])])
def test_a_vendored_dependency_counts_only_in_the_declared_version(tmp_path, version, rendered):
    chart = load_chart(str(small_chart(tmp_path, nats=True, files=subchart("nats", version, config=CONFIG_MAP))))
    rendering = render(chart, {})
    assert [obj["metadata"]["name"] for obj in rendering.by_subchart["nats"]] == rendered
    assert ("nats" in rendering.stand_ins) == (not rendered)


def test_the_working_tree_wins_over_its_stale_package_and_the_cache(tmp_path):
    small_chart(tmp_path, files=subchart("dynamo-operator", "1.3.0", config=CONFIG_MAP))
    assert render(load_chart(str(tmp_path)), {}).deployment["spec"]["replicas"] == 1
    small_chart(tmp_path, replicas=3)
    assert render(load_chart(str(tmp_path)), {}).deployment["spec"]["replicas"] == 3


def test_a_rendering_is_cached_privately(tmp_path, own_cache, monkeypatch):
    chart = load_chart(str(small_chart(tmp_path)))
    first = render(chart, {"dynamo-operator": {"replicas": 2}})
    monkeypatch.delattr("subprocess.run")
    assert render(chart, {"dynamo-operator": {"replicas": 2}}) == first
    assert (own_cache / "renderings").stat().st_mode & 0o077 == 0


def test_a_published_version_is_downloaded_once(registry, monkeypatch):
    registry.files["platform-1.4.0.tgz"] = packaged("1.4.0")
    monkeypatch.setenv("DGDAUDIT_CHART_URL", f"http://{registry.host}/files/platform-{{version}}.tgz")
    with pytest.raises(UserError, match="--offline"):
        load_chart("1.4.0", offline=True)
    assert not registry.requests
    assert render(load_chart("v1.4"), {}).manager["args"] == ["--operator-version=1.4.0"]
    assert load_chart("1.4.0").app_version == load_chart("1.4.0", offline=True).app_version == "1.4.0"
    assert len(registry.requests) == 1
    with pytest.raises(UserError, match=r"platform-9\.9\.9\.tgz answered 404"):
        load_chart("9.9.9")


def test_a_login_page_is_not_kept_as_the_release(registry, monkeypatch):
    monkeypatch.setenv("DGDAUDIT_CHART_URL", f"http://me:hunter2@{registry.host}/files/{{version}}")
    registry.files["1.4.0"] = b"<html>Sign in</html>"
    with pytest.raises(UserError, match=r"not a readable \.tgz") as caught:
        load_chart("1.4.0")
    assert "hunter2" not in str(caught.value)
    registry.files["1.4.0"] = packaged("1.4.0")
    assert load_chart("1.4.0").version == "1.4.0"


def test_a_mirrors_url_is_fetched_afresh_and_shown_without_its_secrets(registry):
    url = f"http://me:hunter2@{registry.host}/files/candidate.tgz?signature=hunter2"
    for version in ("1.4.0", "1.4.1"):
        registry.files["candidate.tgz"] = packaged(version)
        assert load_chart(url).version == version
    assert load_chart(url).source == f"http://{registry.host}/files/candidate.tgz"


def test_an_oci_chart(registry):
    layer = registry.blob(packaged("1.6.0"), chart_sources.CHART_LAYER)
    registry.manifest("1.6.0_build", {"layers": [layer]})
    assert load_chart(f"oci://{registry.reference('1.6.0+build')}").version == "1.6.0"
    registry.image("image", {})
    with pytest.raises(UserError, match="not a Helm chart"):
        load_chart(f"oci://{registry.reference('image')}")
    with pytest.raises(UserError, match="names no version"):
        load_chart(f"oci://{registry.host}/team/operator")


@pytest.mark.parametrize(
    ("files", "source", "cause"),
    [
        ({}, "missing", "is not a version"),
        ({}, ".", "holds neither a Chart.yaml"),
        ({"Chart.yaml": "name: [unclosed"}, ".", "Chart.yaml"),
        ({"Chart.yaml": "name: a"}, ".", "needs a name and a version"),
        ({"Chart.yaml": "{name: a, version: 1, dependencies: [{name: ../b}]}"}, ".", "plain name"),
        ({"Chart.yaml": "{name: a, version: 1, dependencies: [{name: a, repository: 'file://.'}]}"}, ".", "itself"),
        ({"Chart.yaml": "{name: a, version: 1, dependencies: [{name: b, repository: 'file://b'}]}"}, ".", "neither at"),
        ({"a.tgz": archive({"a/values.yaml": ""})}, "a.tgz", "not a packaged chart"),
        ({"a.tgz": archive({"../outside": ""})}, "a.tgz", "outside the archive's folder"),
        ({"a.tgz": packaged()[:-200]}, "a.tgz", "not a readable"),
    ],
)
def test_what_is_no_chart_is_refused_with_its_cause(tmp_path, files, source, cause):
    with pytest.raises(UserError, match=cause):
        load_chart(str(write(tmp_path, files) / source))


def test_a_package_that_unpacks_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(chart_sources, "MAX_CHART", 100)
    with pytest.raises(UserError, match="larger than the limit"):
        load_chart(str(write(tmp_path, {"a.tgz": packaged()}) / "a.tgz"))


def test_helms_refusal_is_one_line(tmp_path):
    chart = load_chart(str(small_chart(tmp_path, files={f"{OPERATOR}/templates/no.yaml": '{{ fail "two\\nlines" }}'})))
    with pytest.raises(ChartRefused) as caught:
        render(chart, {})
    assert caught.value.reason.endswith("two lines")
