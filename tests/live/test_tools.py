import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest

from dgdaudit.live import tools
from dgdaudit.live.tools import ToolMissing, tool
from dgdaudit.model.errors import UserError


@pytest.fixture(autouse=True)
def downloads(tmp_path, monkeypatch):
    """An empty cache, and a conda-forge that fails as often as the list says."""
    monkeypatch.setenv("DGDAUDIT_CACHE", str(tmp_path / "cache"))
    for variable in ("KUBEBUILDER_ASSETS", "TEST_ASSET_KUBE_APISERVER", "TEST_ASSET_ETCD"):
        monkeypatch.delenv(variable, raising=False)
    record = {"specs": [], "failures": 0}

    async def fetch(spec, partial, home):
        record["specs"].append(spec)
        program(partial / "prefix/bin/etcd")
        await asyncio.sleep(0.05)
        if len(record["specs"]) <= record["failures"]:
            raise RuntimeError("connection reset")

    monkeypatch.setattr(tools, "_fetch", fetch)
    return record


def program(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(0o755)
    return path


def test_the_variables_of_envtest_win(tmp_path, monkeypatch, downloads):
    among_assets, named = program(tmp_path / "assets/kube-apiserver"), program(tmp_path / "mine")
    monkeypatch.setenv("KUBEBUILDER_ASSETS", str(among_assets.parent))
    assert tool("kube-apiserver") == among_assets
    monkeypatch.setenv("TEST_ASSET_KUBE_APISERVER", str(named))
    assert tool("kube-apiserver") == named
    assert downloads["specs"] == []


@pytest.mark.parametrize("variable", ["KUBEBUILDER_ASSETS", "TEST_ASSET_ETCD"])
def test_a_variable_that_leads_nowhere_is_an_error(tmp_path, monkeypatch, variable):
    monkeypatch.setenv(variable, str(tmp_path / "missing"))
    with pytest.raises(UserError, match=variable):
        tool("etcd")


def test_offline_downloads_nothing(downloads):
    with pytest.raises(ToolMissing, match=r"--offline.*TEST_ASSET_ETCD"):
        tool("etcd", offline=True)
    assert downloads["specs"] == []


def test_runs_at_once_install_once(downloads):
    with ThreadPoolExecutor(4) as pool:
        (found,) = set(pool.map(tool, ["etcd"] * 4))
    assert found.is_file()
    assert tool("etcd", offline=True) == found
    assert downloads["specs"] == ["etcd==3.4.16"]


def test_an_interrupted_download_leaves_nothing_to_be_mistaken_for_the_tool(downloads):
    downloads["failures"] = 1
    with pytest.raises(ToolMissing, match="connection reset"):
        tool("etcd")
    with pytest.raises(ToolMissing):
        tool("etcd", offline=True)
    assert tool("etcd").is_file()
