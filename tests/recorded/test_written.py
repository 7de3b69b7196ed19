"""The rules against what the real operators stored."""

import subprocess
import sys
from os import environ

import pytest

from dgdaudit.model.objects import DCD_KIND, annotations_of, labels_of, reference_to
from dgdaudit.rules.conversion import to_alpha, to_beta
from dgdaudit.rules.inventory import is_old_generation
from dgdaudit.rules.storage import decoded
from tests.recorded import written
from tests.shared import SHARED, needs_shared
from tests.takeover.graphs import release, settled

BOTH_VERSIONS = [name for name in written.recordings() if name.count("--") == 1 and name.endswith("-ref")]


def essence(obj, pinned):
    spec = obj["spec"]
    match obj["kind"]:
        case "Service":
            return spec.get("selector"), spec["ports"]
        case "LeaderWorkerSet":  # its own webhook, which did not run, fills this in
            return {**spec, "rolloutStrategy": None}
        case "PodCliqueSet":  # up to 1.1 these lists come in a random order
            lists = [key for key in ("cliques", "podCliqueScalingGroups") if key in spec["template"]]
            return {
                **spec,
                "template": spec["template"] | {k: {i["name"]: i for i in spec["template"][k]} for k in lists},
            }
        case kind if kind == DCD_KIND:  # Ingresses are not modelled
            return labels_of(obj), {**decoded(obj, pinned)["spec"], "ingress": None}
    return spec


def content(dgd, pinned):
    return dgd["apiVersion"], annotations_of(dgd), decoded(dgd, pinned)["spec"]


@pytest.mark.parametrize("recording", written.recordings())
def test_stores_what_the_operator_stored(recording):
    provider, *releases = recording.split("--")
    last = release(releases[-1])
    for trait, state in written.states(recording).items():
        snapshot = settled(written.manifests()[trait], *releases, provider=provider)
        outcome = {key for key in ("refused", "failed", "unsupported") if getattr(snapshot, key)}
        assert outcome == state.keys() & {"refused", "failed"}, trait
        if not outcome:
            standing = [*snapshot.objects, *(obj for obj in snapshot.orphans if not is_old_generation(obj))]
            assert content(snapshot.dgd, last) == content(state["dgd"], last), trait
            found = {reference_to(obj): essence(obj, last) for obj in standing}
            assert found == {reference_to(obj): essence(obj, last) for obj in state["objects"]}, trait


@pytest.mark.parametrize("recording", BOTH_VERSIONS)
def test_converts_as_the_operator_converted(recording):
    pinned = release(recording.partition("--")[2])
    states = {trait: state for trait, state in written.states(recording).items() if "alpha" in state}
    assert states
    for trait, state in states.items():
        as_beta, as_alpha = decoded(state["dgd"], pinned), decoded(state["alpha"], pinned)
        assert content(to_alpha(as_beta, pinned), pinned) == content(as_alpha, pinned), trait
        if pinned.name != "1.5-ref":  # there v1beta1 is what is stored, and the way back was never taken
            assert content(to_beta(as_alpha, pinned), pinned) == content(as_beta, pinned), trait


@needs_shared
def test_condensed_recordings_are_current():
    assert written.packed() == written.condensed()


@needs_shared
def test_whole_conformance():
    run = subprocess.run(
        [sys.executable, SHARED / "reference" / "conformance"],
        env={**environ, "DGDAUDIT": f"'{sys.executable}' -m dgdaudit"},
        capture_output=True,
        text=True,
        check=False,
    )
    assert run.returncode == 0, run.stdout + run.stderr
