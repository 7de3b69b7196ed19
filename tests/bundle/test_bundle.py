import json
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

from dgdaudit.audit.compare import compare
from dgdaudit.audit.results import Column, Finding, HashCell, Upgrade, Verdict
from dgdaudit.bundle import archive
from dgdaudit.bundle.archive import read_archive, write_archive
from dgdaudit.bundle.local import Machine
from dgdaudit.bundle.verification import verify_bundle
from dgdaudit.bundle.write import write_bundle
from dgdaudit.model.errors import UserError
from dgdaudit.model.objects import HASH_ANNOTATIONS
from dgdaudit.model.snapshot import Snapshot
from tests.commands import dgdaudit
from tests.report.reports import dgd, report, result

SECRET = "hf_Zq81LmNo77xy"
KEY = "-----BEGIN EC PRIVATE KEY-----\nMHcCAQEEIB\n-----END EC PRIVATE KEY-----"
CONTAINER = {"env": [{"name": "TOKEN", "value": SECRET}], "args": ["--key", SECRET]}


def snapshot(name, release, script):
    pod = {"containers": [{"name": "main", **CONTAINER, "args": [script], "resources": {"limits": {"a/gpu": "4"}}}]}
    objects = (
        {"kind": "Deployment", "metadata": {"name": name}, "spec": {"replicas": 2, "template": {"spec": pod}}},
        {"kind": "Secret", "metadata": {"name": "ssh"}, "data": {"id": "c3NoLWtleQ=="}},
    )
    stored = dgd(name, annotations={"note": SECRET}, **CONTAINER)
    stored["metadata"]["annotations"] = {HASH_ANNOTATIONS["v2"]: "7be83b1f"}
    return Snapshot(release, stored, objects)


def write(path, folder=Path("/home/ada/work"), extra=(), **options):
    """One DGD whose arguments change only inside what gets masked, and one that stays."""
    scripts = {"rolling": f"{SECRET} --key", "steady": f"--key {SECRET}"}
    snapshots = {
        (f"prod/{name}", "lws"): [snapshot(name, "1.4.0", f"--key {SECRET}"), snapshot(name, "1.5.0", script)]
        for name, script in scripts.items()
    }
    results = []
    for before, after in snapshots.values():
        found = compare(before, after)
        hop = Upgrade("1.4.0", "1.5.0", "lws", (*found.findings, *extra), found.cost)
        hashes = {name: HashCell("7be83b1f", "v2", hashed=json.dumps(CONTAINER)) for name in ("1.4.0", "1.5.0")}
        results.append(result(before.dgd, hop, file=str(folder / "dgds/fleet.yaml"), hashes=hashes))
    manager = folder / "bin/manager"
    handoff = replace(
        report(*results, command="handoff", values=({"a": SECRET, "pin": 4711},)),
        releases=(Column("1.4.0", "live"), Column("1.5.0", "live", operator=f"{manager} sha256:ab")),
        arguments=("handoff", str(folder / "dgds"), "--to-manager", str(manager), f"--set=a={SECRET}"),
    )
    logs = {"../manager": f'started {manager}\nread {Path.home()}/.kube/config\nbad "{SECRET}"\n{KEY}\n'}
    write_bundle(path, handoff, snapshots, logs, **options)
    return path


def rewritten(path, name, edit):
    """A bundle that someone changed, and then summed again."""
    files = read_archive(path)
    del files["SHA256SUMS"]
    content = json.loads(files[name])
    edit(content)
    write_archive(path.with_name("edited"), files | {name: json.dumps(content).encode()})
    return path.with_name("edited")


@pytest.mark.parametrize("name", ["bundle", "bundle.zip"])
def test_a_masked_bundle_verifies_and_holds_nothing_private(tmp_path, name):
    path = write(tmp_path / name)
    verification = verify_bundle(path)
    assert verification.problems == []
    assert [verdict for _, verdict in verification.verdicts] == [Verdict.ROLLS, Verdict.SAFE]
    files = read_archive(path)
    everything = b"\n".join(files.values()).decode()
    private = (SECRET, "/home/ada", f"{Path.home()}/", "MHcCAQEEIB", "c3NoLWtleQ", '"pin": 4711')
    assert [text for text in private if text in everything] == []
    assert {name.partition("/")[0] for name in files} == {
        *("bundle.json", "report.json", "report.md", "report.html", "revisions.json", "repeat.sh", "SHA256SUMS"),
        *("inputs", "values", "snapshots", "hash-inputs", "differences", "logs"),
    }
    assert files["repeat.sh"].startswith(b"dgdaudit handoff inputs --to-manager '<local>/manager' '--set=a=<masked-")
    assert [child.name for child in tmp_path.iterdir()] == [name]


def test_the_repeat_command_reads_the_bundles_inputs():
    arguments = ("handoff", "-n", "prod", "--offline", "prod", "more.yaml", "--from-source", "..", "--tilt=/src/x")
    repeated = Machine(arguments, ["prod/a.yaml", "more.yaml"]).arguments()
    assert " ".join(repeated) == "handoff -n prod --offline inputs --from-source .. --tilt=<local>/x"


def test_a_bundle_of_format_1_opens_for_ever(tmp_path):
    """Written out here, so that no change to the writer can move it."""
    stored = {"release": "1.4.0", "dgd": {"metadata": {"name": "a"}}, "objects": [], "orphans": []}
    hop = {"from": "1.4.0", "to": "1.5.0", "provider": "grove", "verdict": "breaks", "cost": {"pods": 0, "gpus": 0}}
    hop["findings"] = [{"rule": "reconcile-fails", "verdict": "breaks"}]
    entry = {"namespace": "n", "name": "a", "verdict": "breaks", "hashes": {"1.4.0": None}, "upgrades": [hop]}
    takeover = {"dgd": "n/a", "provider": "grove", "snapshots": ["1.json", "2.json"]}
    files = {
        "bundle.json": {"format": "dgdaudit-bundle", "formatVersion": 1, "takeovers": [takeover]},
        "report.json": {"simulated": False, "verdict": "breaks", "findings": [], "results": [entry]},
        "1.json": stored,
        "2.json": stored | {"release": "1.5.0", "failed": "No."},
    }
    write_archive(tmp_path / "old", {name: json.dumps(content).encode() for name, content in files.items()})
    verification = verify_bundle(tmp_path / "old")
    assert (verification.problems, verification.verdicts) == ([], [("n/a, 1.4.0 to 1.5.0 under grove", Verdict.BREAKS)])


def test_show_values_keeps_values_but_no_key_or_path(tmp_path):
    files = read_archive(write(tmp_path / "bundle", show_values=True))
    assert files["hash-inputs/0001-prod-rolling/1-1.4.0.json"] == json.dumps(CONTAINER).encode()
    assert not any(text in content for content in files.values() for text in (b"/home/ada", b"MHcCAQ", b"c3NoLWtleQ"))


@pytest.mark.parametrize("taken", ["bundle.zip", "bundle/notes.txt"])
def test_nothing_is_overwritten(tmp_path, taken):
    (tmp_path / taken).parent.mkdir(exist_ok=True)
    (tmp_path / taken).write_text("mine")
    with pytest.raises(UserError, match="already exists"):
        write(tmp_path / taken.partition("/")[0])
    assert [path.read_text() for path in tmp_path.rglob("*") if path.is_file()] == ["mine"]


def test_an_empty_folder_is_filled_and_may_be_zipped_by_hand(tmp_path):
    (tmp_path / "bundle").mkdir()
    write(tmp_path / "bundle")
    (tmp_path / "bundle/.DS_Store").touch()
    assert verify_bundle(Path(shutil.make_archive(tmp_path / "by-hand", "zip", tmp_path, "bundle"))).problems == []


def test_changed_missing_and_added_files_are_named(tmp_path):
    path = write(tmp_path / "bundle")
    (path / "report.md").write_text("safe")
    (path / "repeat.sh").unlink()
    (path / "extra").touch()
    assert verify_bundle(path).problems == [
        "repeat.sh is missing",
        "report.md does not match its checksum",
        "extra is not listed in SHA256SUMS",
    ]


@pytest.mark.parametrize(
    ("edit", "problem"),
    [
        (lambda r: r["results"][0]["upgrades"][0].update(verdict="safe", findings=[]), "the snapshots give rolls"),
        (lambda r: r["results"][0]["upgrades"][0]["cost"].update(gpus=0), "restart 2 pods and 8 GPUs"),
        (lambda r: r["results"][0].update(verdict="safe"), "its upgrades give rolls"),
        (lambda r: r["results"][0]["hashes"].update({"1.5.0": "00000000"}), "does not hold the reported hash"),
        (lambda r: r["results"].pop(0), "is not in the report"),
        (lambda r: r.update(verdict="safe"), "its findings give rolls"),
    ],
)
def test_a_report_that_its_snapshots_do_not_bear_out_fails(tmp_path, edit, problem):
    found = verify_bundle(rewritten(write(tmp_path / "bundle"), "report.json", edit)).problems[0]
    assert problem in found


def test_safe_needs_snapshots(tmp_path):
    edited = rewritten(write(tmp_path / "bundle"), "bundle.json", lambda index: index["takeovers"].pop())
    assert "the report says safe, but the snapshots give unknown" in verify_bundle(edited).problems[0]


def test_what_only_the_run_could_see_is_taken_as_recorded(tmp_path):
    verification = verify_bundle(write(tmp_path / "bundle", extra=[Finding("update-refused", Verdict.BREAKS, "No.")]))
    assert (verification.problems, verification.taken_as_recorded) == ([], 2)


@pytest.mark.parametrize(
    ("edit", "cause"),
    [(lambda index: index.update(formatVersion=2), "a later dgdaudit"), (dict.clear, "not a bundle as dgdaudit")],
)
def test_another_layout_is_bad_input(tmp_path, edit, cause):
    with pytest.raises(UserError, match=cause):
        verify_bundle(rewritten(write(tmp_path / "bundle"), "bundle.json", edit))


def test_what_is_no_bundle_is_bad_input(tmp_path):
    (tmp_path / "text.zip").write_text("hello")
    for name, cause in {"text.zip": "readable zip", "absent": "No such file", ".": "has no SHA256SUMS"}.items():
        with pytest.raises(UserError, match=cause):
            verify_bundle(tmp_path / name)


def test_a_zip_is_never_unpacked(tmp_path):
    (tmp_path / "in").mkdir()
    path = write(tmp_path / "in/bundle.zip")
    with zipfile.ZipFile(path, "a") as zipped:
        zipped.writestr("../outside", "x")
    assert verify_bundle(path).problems == ["../outside is not listed in SHA256SUMS"]
    assert [file for file in tmp_path.rglob("*") if file.is_file()] == [path]


def test_a_link_is_not_followed(tmp_path):
    path = write(tmp_path / "bundle")
    (path / "link").symlink_to(path / "report.md")
    with pytest.raises(UserError, match="no links"):
        verify_bundle(path)


@pytest.mark.parametrize("name", ["bundle", "bundle.zip"])
@pytest.mark.parametrize("limit", ["MAX_FILES", "MAX_FILE_BYTES", "MAX_BYTES"])
def test_limits(tmp_path, monkeypatch, name, limit):
    path = write(tmp_path / name)
    monkeypatch.setattr(archive, limit, 5)
    with pytest.raises(UserError, match="larger than a bundle may be"):
        verify_bundle(path)


def test_the_command_exits_0_for_a_sound_bundle_whatever_its_verdicts(tmp_path):
    path = write(tmp_path / "bundle")
    sound = dgdaudit("verify", path)
    assert (sound.code, sound.out.splitlines()[0]) == (0, "rolls    prod/rolling, 1.4.0 to 1.5.0 under lws")
    (path / "report.md").write_text("safe")
    changed = dgdaudit("verify", path)
    assert (changed.code, changed.out.splitlines()[-1]) == (1, "Not verified: 1 problem.")


def test_a_place_that_cannot_take_a_bundle_is_refused_before_the_run(tmp_path):
    archive.check_free(tmp_path / "new/folders/b.zip")
    (tmp_path / "file").touch()
    with pytest.raises(UserError, match="no folder"):
        archive.check_free(tmp_path / "file/b.zip")
