"""The download cache, and unpacking into it. An entry appears whole or not at all, so runs may overlap or be killed."""

import hashlib
import tarfile
import tempfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from dgdaudit.catalog.folders import cache_folder
from dgdaudit.model.errors import UserError

MIB = 1 << 20
MAX_MEMBERS = 200_000
UNREADABLE_ARCHIVE = (tarfile.TarError, EOFError, zlib.error)


class TooLarge(UserError):
    def __init__(self, what: str, limit: int) -> None:
        super().__init__(f"{what} is larger than the limit of {limit // MIB} MiB")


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


def limited(chunks: Iterable[bytes], limit: int, what: str) -> Iterator[bytes]:
    total = 0
    for chunk in chunks:
        total += len(chunk)
        if total > limit:
            raise TooLarge(what, limit)
        yield chunk


def members(archive: tarfile.TarFile, limit: int, what: str) -> Iterator[tarfile.TarInfo]:
    """Stops at the header that passes the limit, before its content is decompressed."""
    total = 0
    for count, member in enumerate(archive):
        total += member.size
        if total > limit:
            raise TooLarge(f"{what}, unpacked,", limit)
        if count >= MAX_MEMBERS:
            raise UserError(f"{what} holds more than the limit of {MAX_MEMBERS:,} files")
        yield member


def unpack(archive: Path, folder: Path, limit: int, what: str) -> None:
    """Regular files only, and none outside `folder`."""
    try:
        with tarfile.open(archive) as opened:
            opened.extractall(
                folder, (member for member in members(opened, limit, what) if member.isfile()), filter="data"
            )
    except tarfile.FilterError as error:
        raise UserError(f"{what} is refused: {error.tarinfo.name!r} lies outside the archive's folder") from error
    except (*UNREADABLE_ARCHIVE, OSError) as error:
        raise UserError(f"{what} is not a readable .tgz archive: {str(error).splitlines()[0]}") from error
