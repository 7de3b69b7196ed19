"""The manager and the CRDs of an operator image, taken without a container engine."""

import os
import platform
import posixpath
import re
import shutil
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TYPE_CHECKING

from dgdaudit.catalog.cache import cache_entry, cached_folder, sha256, store
from dgdaudit.live.archives import MIB, UNREADABLE_ARCHIVE, TooLarge, members
from dgdaudit.model.errors import UserError
from dgdaudit.model.objects import Json, dig

if TYPE_CHECKING:
    from dgdaudit.live.oci import Repository

REPOSITORY = "nvcr.io/nvidia/ai-dynamo/kubernetes-operator"
RELEASED = re.compile(rf"{re.escape(REPOSITORY)}:\d+\.\d+\.\d+")
MAX_IMAGE, MAX_UNPACKED_LAYER = 2048 * MIB, 4096 * MIB
MANAGER, CRDS = "/manager", "/opt/dynamo-operator/crds"
ARCHITECTURES = {"x86_64": "amd64", "aarch64": "arm64"}


class ImageUnavailable(UserError):
    """The image cannot be had, or cannot run here. The message is one line."""


@dataclass(frozen=True, slots=True)
class OperatorImage:
    reference: str
    digest: str
    """What the reference resolved to: the index, for an image of several architectures."""
    manager: Path
    crd_folder: Path | None


def default_image(version: str) -> str:
    return mirrored(f"{REPOSITORY}:{version}")


def mirrored(reference: str) -> str:
    mirror = os.environ.get("DGDAUDIT_IMAGE_REPOSITORY")
    return (
        mirror + reference.removeprefix(REPOSITORY) if mirror and reference.startswith(f"{REPOSITORY}:") else reference
    )


def pull_operator(reference: str, *, offline: bool = False, to_run: bool = True) -> OperatorImage:
    """Without `to_run` any platform's image will do, as its CRDs are the same."""
    if to_run and sys.platform != "linux":
        raise ImageUnavailable(f"the manager in {reference} runs only on Linux; --kind runs it in a container")
    machine = platform.machine().lower()
    wanted = f"linux/{ARCHITECTURES.get(machine, machine)}"
    try:
        digest = _resolve(reference, wanted, offline)
    except UserError as error:
        raise ImageUnavailable(f"cannot pull {reference}: {error}") from error
    folder = cache_entry("images", sha256(digest, wanted))
    built_for = (folder / "platform").read_text()
    if to_run and built_for != wanted:
        raise ImageUnavailable(f"{reference} is built for {built_for}, and this machine is {wanted}")
    if to_run and not (folder / "manager").is_file():
        raise ImageUnavailable(f"{reference} is not an operator image: it has no file {MANAGER}")
    return OperatorImage(reference, digest, folder / "manager", folder / "crds" if (folder / "crds").is_dir() else None)


def _resolve(reference: str, wanted: str, offline: bool) -> str:
    """Fills the cache. A tag other than a release's may have moved, so the registry is asked each time."""
    last_seen = cache_entry("image-tags", sha256(reference))
    if (offline or "@" in reference or RELEASED.fullmatch(reference)) and last_seen.is_file():
        digest = last_seen.read_text()
        if cache_entry("images", sha256(digest, wanted)).is_dir():
            return digest
    if offline:
        raise UserError("it is not in the cache, and --offline forbids downloading it")
    with open_repository(reference) as repository:
        digest, manifest = repository.manifest(repository.version)
        cached_folder("images", sha256(digest, wanted), lambda folder: _unpack(repository, manifest, wanted, folder))
    store(last_seen, digest.encode())
    return digest


@contextmanager
def open_repository(reference: str) -> Iterator["Repository"]:
    from dgdaudit.live.oci import Repository

    with closing(Repository(reference)) as repository:
        try:
            yield repository
        except (KeyError, IndexError, TypeError, AttributeError) as error:
            raise UserError(f"its manifest is not an OCI or Docker v2 manifest ({error!r})") from error


def _platform(facts: Json | None) -> str:
    return f"{dig(facts, 'os')}/{dig(facts, 'architecture')}"


def _unpack(repository: "Repository", manifest: Json, wanted: str, folder: Path) -> None:
    if "manifests" in manifest:
        # Attestations sit in the index too, as platform unknown/unknown.
        entry = min(
            manifest["manifests"],
            key=lambda entry: (_platform(entry.get("platform")) != wanted, dig(entry, "platform", "os") != "linux"),
            default=None,
        )
        if entry is None:
            raise UserError("its index lists no image")
        _, manifest = repository.manifest(entry["digest"])
    if sum(layer["size"] for layer in manifest["layers"]) > MAX_IMAGE:
        raise TooLarge("it", MAX_IMAGE)
    (folder / "platform").write_text(_platform(repository.document(manifest["config"])))
    kept: dict[str, Path] = {}
    for layer in manifest["layers"]:
        with tempfile.TemporaryFile(dir=folder) as file:
            file.writelines(repository.blob(layer, MAX_IMAGE))
            file.seek(0)
            try:
                _apply_layer(file, kept, folder)
            except (*UNREADABLE_ARCHIVE, OSError) as error:
                cause = str(error).splitlines()[0].rstrip(":")
                raise UserError(f"a layer of type {layer.get('mediaType')} cannot be unpacked: {cause}") from error


def _apply_layer(file: IO[bytes], kept: dict[str, Path], folder: Path) -> None:
    """Only wanted files are written, under names chosen here, so no path or link in a layer leads outside `folder`."""
    with tarfile.open(fileobj=file) as layer:
        entries = {
            posixpath.normpath("/" + member.name.lstrip("/")): member
            for member in members(layer, MAX_UNPACKED_LAYER, "a layer")
        }
        # Whiteouts hide lower layers only, wherever they stand in their own.
        for path, member in entries.items():
            if hidden := _hidden_by(path, member):
                for gone in [name for name in kept if f"{name}/".startswith(hidden)]:
                    kept.pop(gone).unlink()
        for path, member in entries.items():
            target = _target(path, folder)
            if target and (member.isfile() or member.islnk()) and (content := layer.extractfile(member)):
                target.parent.mkdir(exist_ok=True)
                with target.open("wb") as copy:
                    shutil.copyfileobj(content, copy)
                target.chmod(0o755 if path == MANAGER else 0o644)
                kept[path] = target
    if (folder / "crds").is_dir() and not any((folder / "crds").iterdir()):
        (folder / "crds").rmdir()


def _hidden_by(path: str, member: tarfile.TarInfo) -> str | None:
    """The prefix of the lower layers' paths that this entry removes or replaces."""
    parent, name = posixpath.split(path)
    if name == ".wh..wh..opq":
        return posixpath.join(parent, "")
    if name.startswith(".wh."):
        return posixpath.join(parent, name.removeprefix(".wh."), "")
    return None if member.isdir() else f"{path}/"


def _target(path: str, folder: Path) -> Path | None:
    parent, name = posixpath.split(path)
    if parent == CRDS and name.endswith(".yaml") and not name.startswith(".wh."):
        return folder / "crds" / name
    return folder / "manager" if path == MANAGER else None
