"""The released charts and images, and a real kind cluster. Opt in with DGDAUDIT_TEST_RELEASED=1."""

import json
import os
import subprocess
import sys

import pytest

from dgdaudit.catalog.folders import CASES

pytestmark = pytest.mark.skipif(
    not os.environ.get("DGDAUDIT_TEST_RELEASED"), reason="needs the internet, and kind with a container engine"
)


def dgdaudit(*arguments):
    done = subprocess.run([sys.executable, "-m", "dgdaudit", *arguments, "--format", "json"], stdout=subprocess.PIPE)
    return done.returncode, json.loads(done.stdout)


def kind_clusters():
    return subprocess.run(["kind", "get", "clusters"], capture_output=True, check=True).stdout


def handoff(*options):
    manifest = str(CASES / "published/custom-1.5.yaml")
    code, report = dgdaudit("handoff", manifest, "--from", "1.4.0", "--to", "1.5.0", "--provider", "grove", *options)
    [result] = report["results"]
    return code, result["upgrades"][0]["verdict"], result["hashes"]


def assert_rolls_as_predicted(*options):
    assert handoff(*options) == (1, "rolls", handoff("--operator", "rules")[2])


def test_chart():
    code, report = dgdaudit("chart", "--from", "1.3.0", "--to", "1.4.0")
    rules = {finding["rule"] for finding in report["findings"]}
    assert code == 1
    assert {"dependency-removed", "webhook-outage"} <= rules
    assert "crds-not-found" not in rules


def test_images():
    assert_rolls_as_predicted("--operator", "image")


def test_kind():
    before = kind_clusters()
    assert_rolls_as_predicted("--kind")
    assert kind_clusters() == before
