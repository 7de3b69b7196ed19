"""The user's cache. An entry appears whole or not at all, so runs may overlap or be killed."""

import hashlib
import os
import tempfile
from collections.abc import Callable
from pathlib import Path

from dgdaudit.model.errors import UserError


def cache_folder() -> Path:
    import platformdirs

    return Path(os.environ.get("DGDAUDIT_CACHE") or platformdirs.user_cache_path("dgdaudit"))


def sha256(*parts: str | bytes) -> str:
    return hashlib.sha256(b"\0".join(part.encode() if isinstance(part, str) else part for part in parts)).hexdigest()


def cache_entry(kind: str, key: str) -> Path:
    return cache_folder() / kind / key


def _workshop(beside: Path) -> tempfile.TemporaryDirectory[str]:
    try:
        # Private, because a rendered chart holds the user's values.
        beside.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        return tempfile.TemporaryDirectory(prefix=".partial-", dir=beside.parent)
    except OSError as error:
        raise UserError(f"cannot write to the cache ({error}). Name another folder in DGDAUDIT_CACHE") from error


def cached_folder(kind: str, key: str, fill: Callable[[Path], object]) -> Path:
    entry = cache_entry(kind, key)
    if not entry.is_dir():
        with _workshop(entry) as workshop:
            draft = Path(workshop, "entry")
            draft.mkdir()
            fill(draft)
            try:
                draft.rename(entry)
            except OSError:
                if not entry.is_dir():  # Otherwise another run was first, with the same content.
                    raise
    return entry


def store(entry: Path, content: bytes) -> None:
    with _workshop(entry) as workshop:
        draft = Path(workshop, "entry")
        draft.write_bytes(content)
        draft.replace(entry)


def cached_bytes(kind: str, key: str, make: Callable[[], bytes]) -> bytes:
    entry = cache_entry(kind, key)
    if not entry.is_file():
        store(entry, make())
    return entry.read_bytes()
