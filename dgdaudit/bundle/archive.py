"""Files with their checksums, as a folder or a zip. Reading happens in memory, so nothing is ever unpacked."""

import os
import re
import zipfile
import zlib
from collections.abc import Iterable, Mapping
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final

from dgdaudit.model.errors import FileError, UserError

SUMS: Final = "SHA256SUMS"
MAX_FILES: Final = 200_000
MAX_FILE_BYTES: Final = 128 << 20
MAX_BYTES: Final = 1 << 30

_SUM = re.compile(r"([0-9a-f]{64}) [ *](.+)")
_LITTER = re.compile(r"(^|/)(__MACOSX/|\.DS_Store$|Thumbs\.db$)")


def check_free(path: Path) -> None:
    empty_folder = path.is_dir() and not _is_zip(path) and not any(path.iterdir())
    if path.is_symlink() or (path.exists() and not empty_folder):
        raise UserError(f"{path} already exists. A bundle never replaces anything: name a new folder or .zip file.")
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise FileError(str(path), None, f"cannot write the bundle: {folder} is no folder that you may write to")


def write_archive(path: Path, files: Mapping[str, bytes]) -> None:
    """All of it appears at once, or none."""
    sums = "".join(f"{sha256(content).hexdigest()}  {name}\n" for name, content in sorted(files.items()))
    files = {**files, SUMS: sums.encode()}
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=path.absolute().parent, prefix=".dgdaudit-") as staging:
            draft = Path(staging, "bundle")
            (_write_zip if _is_zip(path) else _write_folder)(draft, files)
            check_free(path)
            if path.is_dir():  # Kept, since it may be someone's working directory.
                for child in list(draft.iterdir()):
                    child.rename(path / child.name)
            else:
                draft.rename(path)
    except OSError as error:
        raise FileError(str(path), None, f"cannot write the bundle: {error.strerror}") from error


def read_archive(path: Path) -> dict[str, bytes]:
    try:
        files = _read_folder(path) if path.is_dir() else _read_zip(path)
    except OSError as error:
        raise FileError(str(path), None, error.strerror or str(error)) from error
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise FileError(str(path), None, f"neither a folder nor a readable zip: {error}") from error
    # Zipping a folder by hand puts the folder's name in front of everything.
    roots = [name.removesuffix(SUMS) for name in files if name.rpartition("/")[2] == SUMS]
    if len(roots) != 1:
        raise FileError(str(path), None, f"not a bundle: expected one {SUMS}, found {len(roots)}")
    return {name.removeprefix(roots[0]): content for name, content in files.items()}


def sum_problems(files: Mapping[str, bytes]) -> list[str]:
    problems, listed = [], {SUMS}
    for number, line in enumerate(files[SUMS].decode(errors="replace").splitlines(), 1):
        if not (match := _SUM.fullmatch(line)):
            problems.append(f"{SUMS}:{number} is not a checksum line")
            continue
        digest, name = match.groups()
        listed.add(name)
        if name not in files:
            problems.append(f"{name} is missing")
        elif sha256(files[name]).hexdigest() != digest:
            problems.append(f"{name} does not match its checksum")
    return problems + [f"{name} is not listed in {SUMS}" for name in sorted(files.keys() - listed)]


def _is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip"


def _write_zip(path: Path, files: Mapping[str, bytes]) -> None:
    with zipfile.ZipFile(path, "x", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)


def _write_folder(path: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(content)


def _read_zip(path: Path) -> dict[str, bytes]:
    with zipfile.ZipFile(path) as archive:
        entries = [entry for entry in archive.infolist() if not entry.is_dir() and not _LITTER.search(entry.filename)]
        _check_limits(path, (entry.file_size for entry in entries))
        if len({entry.filename for entry in entries}) < len(entries):
            raise FileError(str(path), None, "holds two files of one name, and only one could be checked")
        if any(entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for entry in entries):
            raise FileError(str(path), None, "uses a compression other than deflate, whose output cannot be bounded")
        # A bare read() would inflate all that is there, whatever size the entry claims.
        return {entry.filename: archive.open(entry).read(entry.file_size + 1) for entry in entries}


def _read_folder(path: Path) -> dict[str, bytes]:
    if not (path / SUMS).is_file():
        raise FileError(str(path), None, f"not a bundle: it has no {SUMS}")
    found = {}
    for file in path.rglob("*"):
        name = file.relative_to(path).as_posix()
        if file.is_symlink():
            raise FileError(str(file), None, "a bundle holds no links")
        if file.is_file() and not _LITTER.search(name):
            found[name] = file
    _check_limits(path, (file.stat().st_size for file in found.values()))
    return {name: file.read_bytes() for name, file in found.items()}


def _check_limits(path: Path, sizes: Iterable[int]) -> None:
    listed = list(sizes)
    if len(listed) > MAX_FILES or sum(listed) > MAX_BYTES or max(listed, default=0) > MAX_FILE_BYTES:
        limits = f"{MAX_FILES:,} files, {MAX_FILE_BYTES >> 20} MiB each and {MAX_BYTES >> 20:,} MiB in all"
        raise FileError(str(path), None, f"larger than a bundle may be: {limits}")
