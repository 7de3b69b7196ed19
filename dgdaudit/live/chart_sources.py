"""Turns what the user named as a chart into a folder on this machine."""

import os
import re
import tempfile
from pathlib import Path

from dgdaudit.catalog.cache import cache_entry, cached_folder, sha256, store
from dgdaudit.live.archives import MIB, unpack
from dgdaudit.live.registry import open_repository
from dgdaudit.model.errors import UserError

PUBLISHED = "https://helm.ngc.nvidia.com/nvidia/ai-dynamo/charts/dynamo-platform-{version}.tgz"
VERSION = re.compile(r"v?(\d+\.\d+)(?:(\.\d+)([-+][\w.+-]+)?)?", re.ASCII)
CHART_LAYER = "application/vnd.cncf.helm.chart.content.v1.tar+gzip"
MAX_PACKAGE, MAX_CHART = 32 * MIB, 256 * MIB
# From the chart itself, a checkout's root, its deploy/, and its deploy/operator.
PLACES = (".", "deploy/helm/charts/platform", "helm/charts/platform", "../helm/charts/platform")


def locate(source: str, offline: bool) -> tuple[Path, bool]:
    """The folder with the Chart.yaml, and whether it came out of a package."""
    if "://" in source:
        return _fetched(source, offline, immutable="@sha256:" in source), True
    # A version wins over a folder of the same name, which can be written ./1.4.0.
    if version := VERSION.fullmatch(source.strip()):
        full = f"{version[1]}{version[2] or '.0'}{version[3] or ''}"
        url = (os.environ.get("DGDAUDIT_CHART_URL") or PUBLISHED).replace("{version}", full)
        return _fetched(url, offline, immutable=True), True
    path = Path(source).expanduser()
    if path.is_file() and path.name != "Chart.yaml":
        return unpacked(path, source), True
    if not source or not path.exists():
        raise UserError(f"{source!r} is not a version such as 1.4.0, a URL, or an existing chart folder or package")
    start = (path.parent if path.is_file() else path).resolve()
    for place in PLACES:
        if (start / place / "Chart.yaml").is_file():
            return (start / place).resolve(), False
    raise UserError(f"{source} holds neither a Chart.yaml nor deploy/helm/charts/platform")


def unpacked(package: Path, what: str) -> Path:
    if package.stat().st_size > MAX_PACKAGE:
        raise UserError(f"{what} is larger than the limit of {MAX_PACKAGE // MIB} MiB for a packaged chart")
    folder = cached_folder(
        "packages", sha256(package.read_bytes()), lambda into: unpack(package, into, MAX_CHART, what)
    )
    found = list(folder.glob("*/Chart.yaml"))
    if len(found) != 1:
        raise UserError(f"{what} is not a packaged chart: it must hold one folder with a Chart.yaml")
    return found[0].parent


def shown(source: str) -> str:
    if not source.startswith(("http://", "https://")):
        return source
    from dgdaudit.live.downloads import without_login

    return without_login(source)


def _fetched(url: str, offline: bool, *, immutable: bool) -> Path:
    package = cache_entry("chart-downloads", sha256(url))
    if (offline or immutable) and package.is_file():
        return unpacked(package, shown(url))
    if offline:
        raise UserError(f"the chart {shown(url)} is not in the cache, and --offline forbids downloading it")
    try:
        content = _download(url)
    except UserError as error:
        raise UserError(
            f"cannot download the chart: {error}. A chart folder, a packaged chart or a mirror's URL will do as well"
        ) from error
    # Unpacked before it is kept, so that a proxy's login page never stands in for a release.
    with tempfile.NamedTemporaryFile() as file:
        Path(file.name).write_bytes(content)
        folder = unpacked(Path(file.name), shown(url))
    store(package, content)
    return folder


def _download(url: str) -> bytes:
    from dgdaudit.live.downloads import download

    if url.startswith(("http://", "https://")):
        return download(url, MAX_PACKAGE)
    if not url.startswith("oci://"):
        raise UserError(f"{url.partition('://')[0]}:// is not supported; use https:// or oci://")
    if ":" not in url.rpartition("/")[2]:
        raise UserError(f"{url} names no version; write {url}:VERSION")
    # A tag cannot hold the + of a version, so Helm pushes it as _.
    with open_repository(url.replace("+", "_")) as repository:
        _, manifest = repository.manifest(repository.version)
        for layer in manifest.get("layers", []):
            if layer["mediaType"] == CHART_LAYER:
                return b"".join(repository.blob(layer, MAX_PACKAGE))
    raise UserError(f"{url} is not a Helm chart")
