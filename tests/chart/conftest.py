import pytest

from dgdaudit.catalog.cache import cache_folder
from tests.chart.local_registry import serving


@pytest.fixture(autouse=True)
def own_cache(tmp_path_factory, monkeypatch):
    """An empty cache but for the installed tools, no logins, and mirrors that lead nowhere."""
    tools = cache_folder().absolute() / "tools"
    tools.mkdir(parents=True, exist_ok=True)
    cache, home = tmp_path_factory.mktemp("cache"), tmp_path_factory.mktemp("home")
    (cache / "tools").symlink_to(tools)
    monkeypatch.setenv("DGDAUDIT_CACHE", str(cache))
    monkeypatch.setenv("DGDAUDIT_CHART_URL", "unreachable://{version}")
    monkeypatch.setenv("DGDAUDIT_IMAGE_REPOSITORY", "no such registry")
    monkeypatch.setenv("NO_PROXY", "127.0.0.1,localhost")
    monkeypatch.setenv("no_proxy", "127.0.0.1,localhost")
    monkeypatch.setattr("oras.utils.find_docker_config", lambda: None)
    for name in ("DOCKER_CONFIG", "REGISTRY_AUTH_FILE", "HELM_REGISTRY_CONFIG"):
        monkeypatch.setenv(name, str(home / name))
    return cache


@pytest.fixture
def registry():
    with serving() as running:
        yield running
