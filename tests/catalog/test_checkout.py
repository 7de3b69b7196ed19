import subprocess
from dataclasses import replace

import pytest

from dgdaudit.catalog import checkout as checkouts
from dgdaudit.catalog.checkout import checkout
from dgdaudit.catalog.releases import catalog
from dgdaudit.model.errors import UserError
from tests.commands import dgdaudit

UNPINNED = catalog().release("1.4.1")


def git(folder, *arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    return subprocess.run(["git", *identity, *arguments], cwd=folder, check=True, capture_output=True, text=True).stdout


def commit(folder, text):
    for name in ("deploy/operator/go.mod", "deploy/helm/Chart.yaml", "lib/large.rs", "README.md"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(f"{name} {text}")
    git(folder, "add", ".")
    git(folder, "commit", "-m", text)
    return git(folder, "rev-parse", "HEAD").strip()


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def clone(tmp_path, monkeypatch):
    monkeypatch.setenv("DGDAUDIT_CACHE", str(tmp_path / "cache"))
    folder = tmp_path / "my clon\u00e9"
    folder.mkdir()
    git(folder, "init")
    commit(folder, "first")
    return folder


@pytest.fixture
def pinned(clone):
    release = replace(UNPINNED, commit=commit(clone, "pinned"))
    commit(clone, "later")
    return release


def test_takes_two_folders_of_one_commit_and_leaves_the_clone_alone(clone, pinned, monkeypatch):
    (clone / "deploy/operator/go.mod").write_text("uncommitted")
    before = contents(clone)
    with monkeypatch.context() as in_a_hook:
        in_a_hook.setenv("GIT_DIR", str(clone / ".git"))
        result = checkout(pinned, str(clone), offline=True)
    assert contents(clone) == before
    assert (result.commit, result.verified) == (pinned.commit, True)
    assert {path.name for path in result.folder.iterdir()} == {".git", "deploy"}
    assert (result.folder / "deploy/operator/go.mod").read_text().endswith("pinned")
    assert (result.folder / "deploy/helm/Chart.yaml").is_file()
    assert git(result.folder, "rev-list", "--count", "HEAD") == "1\n"
    fetched = git(result.folder, "cat-file", "--batch-all-objects", "--batch-check")
    assert fetched.count(" blob ") == 2


def test_the_cache_answers_offline(clone, pinned):
    with pytest.raises(UserError, match="not in the cache"):
        checkout(pinned, offline=True)
    assert checkout(pinned, str(clone)) == checkout(pinned, offline=True)


def test_a_tag_is_called_unverified(clone):
    git(clone, "tag", "--annotate", "--message=release", "v1.4.1")
    result = dgdaudit("releases", "checkout", "v1.4.1", "--repo", str(clone))
    assert f"{git(clone, 'rev-parse', 'HEAD').strip()} (unverified" in result.err
    assert result.out == f"{checkout(UNPINNED, str(clone)).folder}\n"


def test_a_tag_never_stands_in_for_a_missing_pin(clone, tmp_path):
    git(clone, "tag", "v1.4.1")
    with pytest.raises(UserError, match=r"cannot fetch 1\.4\.1"):
        checkout(replace(UNPINNED, commit="1" * 40), str(clone))
    assert not list((tmp_path / "cache/checkouts").iterdir())


def test_an_interrupted_run_leaves_nothing_that_passes_for_a_checkout(clone, pinned, monkeypatch):
    fetch = checkouts._fetch

    def interrupted(work, *arguments):
        fetch(work, *arguments)
        (work / "deploy/operator/go.mod").unlink()
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(checkouts, "_fetch", interrupted)
        checkout(pinned, str(clone))
    assert (checkout(pinned, str(clone)).folder / "deploy/operator/go.mod").is_file()


@pytest.mark.usefixtures("clone")
def test_a_token_in_the_url_is_not_shown(tmp_path):
    with pytest.raises(UserError, match="cannot fetch") as error:
        checkout(UNPINNED, f"file://user:s3cret@localhost{tmp_path}/missing")
    assert "s3cret" not in str(error.value)
