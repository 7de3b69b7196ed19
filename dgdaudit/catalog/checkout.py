"""The operator and chart folders of a release's commit, in the user's cache."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from dgdaudit.catalog.cache import cache_entry, cached_folder, sha256
from dgdaudit.model.errors import UserError
from dgdaudit.model.release import UPSTREAM, Release

FOLDERS = ("deploy/operator", "deploy/helm")
# Git sets these for its hooks. Inherited, they would turn every command here on the user's own repository.
_ELSEWHERE = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR")


@dataclass(frozen=True)
class Checkout:
    folder: Path
    commit: str
    verified: bool
    """False where no commit is pinned, so that a tag was taken on trust."""


def checkout(release: Release, repo: str | None = None, *, offline: bool = False) -> Checkout:
    """`repo` is a URL or a clone on this machine, which is only ever fetched from."""
    local = Path(repo).expanduser().resolve() if repo and Path(repo).expanduser().exists() else None
    source = local.as_uri() if local else repo or f"{UPSTREAM}.git"
    # A pinned commit is the same wherever it came from. A tag is only as good as its repository.
    key = release.commit or f"tag-{sha256(source)[:12]}"
    folder = cache_entry("checkouts", f"{release.name}-{key}")
    if not folder.is_dir():
        if offline and not source.startswith("file:"):
            raise UserError(f"the source of {release.name} is not in the cache. Drop --offline, or give a local --repo")
        try:
            cached_folder("checkouts", folder.name, lambda work: _fetch(work, release, source))
        except OSError as error:
            raise UserError(f"cannot write the checkout to {folder}: {error.strerror}") from None
    # HEAD is detached, so it holds the commit itself.
    return Checkout(folder, (folder / ".git" / "HEAD").read_text().strip(), verified=release.commit is not None)


def _fetch(work: Path, release: Release, source: str) -> None:
    try:
        import git
    except ImportError:
        raise UserError("checking out a release needs git, which is not on the PATH") from None

    wanted = release.commit or f"refs/tags/v{release.name}"
    run = git.Git(work)
    run.update_environment(GIT_TERMINAL_PROMPT="0", GIT_LFS_SKIP_SMUDGE="1")
    inherited = {name: os.environ.pop(name) for name in _ELSEWHERE if name in os.environ}
    try:
        run.init("--template=")
        run.config("core.autocrlf", "false")
        run.remote("add", "--", "origin", source)
        run.sparse_checkout("set", "--no-cone", *(f"/{name}/" for name in FOLDERS))
        # A clone serves no filtered fetch unless it is told to, and would then send every file of the commit.
        if source.startswith("file:"):
            run.config("remote.origin.uploadpack", "git -c uploadpack.allowFilter=true upload-pack")
        run.fetch("--depth=1", "--filter=blob:none", "--no-tags", "origin", wanted)
        run.checkout("--detach", "FETCH_HEAD")
        commit = run.rev_parse("HEAD")
        run.remote("remove", "origin")  # Its URL may hold a token.
    except git.GitCommandError as error:
        cause = _shown(str(error.stderr).strip().removeprefix("stderr: ").strip("'\n"))
        raise UserError(f"cannot fetch {release.name} ({wanted}) from {_shown(source)}: {cause}") from None
    finally:
        os.environ.update(inherited)
    if release.commit not in (None, commit):
        raise UserError(f"{_shown(source)} gave {commit} for {release.name}, which is pinned to {release.commit}")
    if not (work / FOLDERS[0]).is_dir():
        raise UserError(f"{_shown(source)} has no {FOLDERS[0]} at {release.name}: is it a copy of {UPSTREAM}?")


def _shown(text: str) -> str:
    return re.sub(r"(?<=://)[^/\s]*@", "", text)
