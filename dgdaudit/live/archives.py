"""Unpacking archives, within limits and never outside their folder."""

import tarfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from dgdaudit.model.errors import UserError

MIB = 1 << 20
MAX_MEMBERS = 200_000
UNREADABLE_ARCHIVE = (tarfile.TarError, EOFError, zlib.error)


class TooLarge(UserError):
    def __init__(self, what: str, limit: int) -> None:
        super().__init__(f"{what} is larger than the limit of {limit // MIB} MiB")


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
