"""Finds Helm and the control plane's programs, and installs pinned builds from conda-forge on first use."""

import asyncio
import os
import shutil
import sys
import tempfile
from pathlib import Path

from filelock import FileLock

from dgdaudit.catalog.cache import cache_folder
from dgdaudit.model.errors import UserError

KUBERNETES_VERSION = "1.34.3"
PACKAGES = {
    "etcd": ("etcd", "3.4.16"),
    "helm": ("kubernetes-helm", "4.2.0"),
    "kube-apiserver": ("kubernetes-server", KUBERNETES_VERSION),
    "kube-controller-manager": ("kubernetes-server", KUBERNETES_VERSION),
}


class ToolMissing(UserError):
    """A program is neither on this machine nor to be had."""


def tool(name: str, *, offline: bool = False) -> Path:
    """As in envtest, TEST_ASSET_<NAME> wins over KUBEBUILDER_ASSETS, which wins over the pinned build."""
    variable = f"TEST_ASSET_{name.upper().replace('-', '_')}"
    if named := os.environ.get(variable):
        if not shutil.which(named):
            raise UserError(f"{variable} names {named}, which is not an executable file")
        return Path(shutil.which(named) or named).absolute()
    assets = os.environ.get("KUBEBUILDER_ASSETS")
    if assets and not Path(assets).is_dir():
        raise UserError(f"KUBEBUILDER_ASSETS names {assets}, which is not a folder")
    if assets and (found := shutil.which(name, path=assets)):
        return Path(found).absolute()

    package, version = PACKAGES[name]
    home = cache_folder().absolute() / "tools" / f"{package}-{version}"
    if not home.is_dir():
        way_out = f"Set {variable} to a copy of your own."
        if offline and name == "helm" and (found := shutil.which(name)):
            return Path(found).absolute()
        if offline:
            raise ToolMissing(f"{name} is not installed, and --offline forbids downloading it. {way_out}")
        try:
            _install(f"{package}=={version}", home)
        except Exception as error:  # rattler's errors share no base class.
            raise ToolMissing(f"cannot install {package} {version} from conda-forge: {error}. {way_out}") from None
    return home / "bin" / name


def _install(spec: str, home: Path) -> None:
    """`home` appears whole or not at all, however many runs want it and wherever one is interrupted."""
    home.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(home.parent / "lock"):
        if home.is_dir():
            return
        for abandoned in home.parent.glob("partial-*"):
            shutil.rmtree(abandoned)
        print(f"Installing {spec} from conda-forge into {home.parent}", file=sys.stderr)
        with tempfile.TemporaryDirectory(prefix="partial-", dir=home.parent) as partial:
            asyncio.run(_fetch(spec, Path(partial), home))
            Path(partial, "prefix").rename(home)


async def _fetch(spec: str, partial: Path, home: Path) -> None:
    import rattler

    gateway = rattler.Gateway(cache_dir=home.parent / "index")
    records = await rattler.solve(["conda-forge"], [spec], gateway, virtual_packages=rattler.VirtualPackage.detect())
    # The server package depends on the kubelet and kubectl, which are most of the download and never run here.
    needed = [record for record in records if record.name.normalized not in ("kubernetes-node", "kubernetes-client")]
    await rattler.install(
        needed,
        partial / "prefix",
        cache_dir=partial / "packages",
        execute_link_scripts=False,
        show_progress=sys.stderr.isatty(),
    )
