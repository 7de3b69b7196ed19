import json
import os
import subprocess

import pytest
import yaml

from dgdaudit.catalog.folders import CASES
from tests.commands import dgdaudit, graph, worker

UPGRADE = ("--from", "1.4.0", "--to", "1.5.0")
FIX = (*UPGRADE, "--runtime-version", "1.4.0")
IMAGE = "registry.example.com/runtime:2.3.0"
COMMENTED = (CASES / "published/custom-1.5.yaml").read_text().replace("v1.5.0-9aa3-repro", "2.3.0  # ours")
ALPHA = f"""\
apiVersion: nvidia.com/v1alpha1
kind: DynamoGraphDeployment
metadata: {{name: a}}
spec:
  services:
    Worker:
      extraPodSpec:
        mainContainer: {{image: "{IMAGE}", command: [python3, -m, dynamo.vllm]}}
      componentType: worker"""
FORMS = {
    "commented": COMMENTED.encode(),
    "crlf with a mark": ("# é\n" + COMMENTED).replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": COMMENTED.encode("utf-16"),
    "alpha without a last newline": ALPHA.encode(),
    "json list": json.dumps({"kind": "List", "items": [graph(), graph(worker(image=IMAGE))]}, indent=2).encode(),
    "one line of json": json.dumps(graph(worker(image=IMAGE))).encode(),
    "flow": yaml.safe_dump(graph(worker(image=IMAGE)), default_flow_style=True).encode(),
}


def is_subsequence(shorter, longer):
    rest = iter(longer)
    return all(byte in rest for byte in shorter)


@pytest.mark.parametrize("form", FORMS)
def test_write_only_inserts_makes_it_safe_and_is_idempotent(tmp_path, form):
    (path := tmp_path / "d.yaml").write_bytes(FORMS[form])
    path.chmod(0o640)
    (link := tmp_path / "link.yaml").symlink_to(path)
    assert dgdaudit("matrix", path, *UPGRADE).code == 1

    run = dgdaudit("fix", link, *FIX, "--write")
    fixed = path.read_bytes()

    assert (run.code, "rolls -> safe" in run.out) == (0, True)
    assert dgdaudit("matrix", path, *UPGRADE, "--fail-on", "warns").code == 0
    assert is_subsequence(FORMS[form], fixed)
    assert fixed.count(b"\n") - fixed.count(b"\r\n") == 0 or b"\r\n" not in FORMS[form]
    assert (link.is_symlink(), path.stat().st_mode & 0o777, len(list(tmp_path.iterdir()))) == (True, 0o640, 2)
    assert "nothing to edit" in dgdaudit("fix", path, *FIX, "--write").out
    assert path.read_bytes() == fixed


@pytest.mark.parametrize(
    ("image", "options", "said"),
    [
        (IMAGE, FIX, '+  runtimeVersionOverride: "1.4.0"'.replace("+", "+  ")),
        (IMAGE, (*UPGRADE, "--write"), "never guessed"),
        (
            IMAGE,
            ("--from", "1.3.0", "--to", "1.5.0", "--runtime-version", "1.3.0", "--write"),
            "Upgrade to 1.4.0 first",
        ),
        ("nvcr.io/nvidia/ai-dynamo/vllm-runtime:1.5.0", (*FIX, "--write"), "No edit that dgdaudit has replayed avoids"),
        ("r.example.com/x:1.3.0", ("--from", "1.3.0", "--to", "1.4.0", "--write"), "#       install: true"),
        ("r.example.com/x:latest", FIX, "warns -> safe"),
    ],
)
def test_what_is_said_without_touching_the_file(tmp_path, image, options, said):
    (path := tmp_path / "d.yaml").write_text(text := yaml.safe_dump(graph(worker(image=image))))
    assert said in dgdaudit("fix", path, *options).out
    assert path.read_text() == text


def test_an_edit_that_rolls_pods_by_itself_says_so(tmp_path):
    (path := tmp_path / "d.yaml").write_text(COMMENTED)
    run = dgdaudit("fix", path, "--from", "1.5.0", "--to", "1.6.0", "--runtime-version", "1.4.0")
    assert "The edit itself replaces pods under 1.5.0" in run.out


def test_an_anchor_that_would_carry_the_edit_elsewhere_is_refused(tmp_path):
    text = (
        ALPHA.replace("Worker:", "Worker: &w")
        + "\n    Other: {<<: *w, extraPodSpec: {mainContainer: {image: 'x:1.4.0'}}}"
    )
    (path := tmp_path / "d.yaml").write_text(text)
    run = dgdaudit("fix", path, *FIX, "--write")
    assert (run.code, "by hand" in run.err, path.read_text()) == (2, True, text)


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_a_file_keeps_its_owner(tmp_path):
    (path := tmp_path / "d.yaml").write_text(ALPHA)
    os.chown(path, 1234, 5678)
    dgdaudit("fix", path, *FIX, "--write")
    assert (path.read_text() != ALPHA, path.stat().st_uid, path.stat().st_gid) == (True, 1234, 5678)


def test_the_diff_applies_to_a_file_with_a_space_in_its_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my dgd.yaml").write_text(ALPHA)
    diff = dgdaudit("fix", "my dgd.yaml", *FIX).out
    assert "\n+++ my dgd.yaml\t\n" in diff
    subprocess.run(["git", "apply", "-p0"], input=diff, text=True, check=True)
    assert dgdaudit("matrix", "my dgd.yaml", *UPGRADE).code == 0
