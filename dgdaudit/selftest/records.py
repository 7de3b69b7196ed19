"""A disagreement on disk: the manifest, and the real operators' answer, to which a test can hold the rules."""

import re
from dataclasses import asdict
from pathlib import Path

import orjson

from dgdaudit.catalog.releases import catalog
from dgdaudit.model.inputs import Installation, Provider, PullSecret
from dgdaudit.model.objects import Json
from dgdaudit.model.snapshot import Snapshot
from dgdaudit.selftest.conditions import Case
from dgdaudit.selftest.trial import Setup, Trial

_ANSWER_SUFFIX = ".answer.json"
_LASTING = ("name", "namespace", "labels", "annotations")


def write_record(folder: Path, trial: Trial) -> Path:
    """Returns the manifest's path. The name comes from the kind, so a run replaces an earlier record of that kind."""
    name = re.sub(r"[^A-Za-z0-9.]+", "-", trial.kind or "agreement").strip("-")[:200]
    installation = trial.setup.installation
    answer = {
        "provider": installation.provider,
        "values": installation.values,
        "pullSecrets": [asdict(secret) for secret in trial.case.pull_secrets],
        "snapshots": list(map(_answer, trial.real)),
    }
    manifest = folder / f"{name}.json"
    manifest.write_bytes(_text(trial.case.dgd))
    (folder / f"{name}{_ANSWER_SUFFIX}").write_bytes(_text(answer))
    return manifest


def read_record(manifest: Path) -> Trial:
    answer = orjson.loads(manifest.with_suffix(_ANSWER_SUFFIX).read_bytes())
    real = [Snapshot(**snapshot) for snapshot in answer["snapshots"]]
    releases = tuple(catalog().release(snapshot.release) for snapshot in real)
    secrets = tuple(PullSecret(secret["name"], tuple(secret["registries"])) for secret in answer["pullSecrets"])
    installation = Installation(Provider(answer["provider"]), answer["values"])
    return Trial(Setup(releases, installation), Case(orjson.loads(manifest.read_bytes()), secrets), real)


def _answer(real: Snapshot) -> Json:
    facts: Json = {
        "release": real.release,
        "refused": real.refused,
        "failed": real.failed,
        "unsupported": real.unsupported,
    }
    facts |= {"dgd": real.dgd and _bare(real.dgd), "objects": list(map(_bare, (*real.objects, *real.orphans)))}
    return {key: fact for key, fact in facts.items() if fact}


def _bare(obj: Json) -> Json:
    """Without what differs from run to run."""
    metadata = {key: part for key, part in obj["metadata"].items() if key in _LASTING}
    if owners := obj["metadata"].get("ownerReferences"):
        metadata["ownerReferences"] = [{key: owner[key] for key in owner if key != "uid"} for owner in owners]
    return {key: part for key, part in obj.items() if key != "status"} | {"metadata": metadata}


def _text(value: Json) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)
