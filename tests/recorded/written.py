"""What six real operator builds stored for the DGDs that were written for this project, each isolating one trait.

`python -m tests.recorded.written` condenses them anew from ../shared.
"""

import json
import lzma
from functools import cache
from pathlib import Path

from tests.shared import SHARED

FILE = Path(__file__).with_name("written.json.xz")
_KINDS = ("PodCliqueSet", "LeaderWorkerSet", "Deployment", "Service", "InferencePool", "DynamoComponentDeployment")


@cache
def packed():
    return json.loads(lzma.decompress(FILE.read_bytes()))


def manifests():
    """By the name of the trait."""
    return packed()["manifests"]


def recordings():
    """Named `provider--release[--release...]`: created under the first release, then taken over by each other."""
    return list(packed()["recordings"])


def states(recording):
    """By trait: `refused` or `failed`, or else `dgd`, `objects` and, where both versions are served, `alpha`."""
    pool = packed()["pool"]

    def unpacked(value):
        if isinstance(value, list):
            return [pool[index] for index in value]
        return value if value is True else pool[value]

    recorded = packed()["recordings"][recording]
    return {trait: {key: unpacked(value) for key, value in state.items()} for trait, state in recorded.items()}


def condensed():
    reference = SHARED / "reference"
    cases = [
        case for case in json.loads((reference / "cases.json").read_bytes()) if case["source"].startswith("written/")
    ]
    traits = {case["id"]: case["source"].removeprefix("written/") for case in cases}
    pool = {}

    def pooled(obj):
        annotations = {k: v for k, v in obj["metadata"].get("annotations", {}).items() if "last-applied" not in k}
        metadata = {key: obj["metadata"][key] for key in ("name", "namespace", "labels") if key in obj["metadata"]}
        slim = {key: obj[key] for key in ("apiVersion", "kind", "spec") if key in obj}
        text = json.dumps({**slim, "metadata": {**metadata, "annotations": annotations}}, sort_keys=True)
        return pool.setdefault(text, len(pool))

    def slimmed(state):
        if outcome := {key: True for key in ("refused", "failed") if state.get(key)}:
            return outcome
        alpha = {"alpha": pooled(state["dgdAsV1alpha1"])} if "dgdAsV1alpha1" in state else {}
        return {
            "dgd": pooled(state["dgd"]),
            "objects": [pooled(o) for o in state["objects"] if o["kind"] in _KINDS],
        } | alpha

    recorded = {}
    for path in sorted((reference / "recordings").glob("*.json.xz")):
        found = json.loads(lzma.decompress(path.read_bytes()))["cases"]
        recorded[path.name.removesuffix(".json.xz")] = {traits[i]: slimmed(found[i]) for i in traits if i in found}
    return {
        "manifests": {traits[case["id"]]: case["dgd"] for case in cases},
        "recordings": recorded,
        "pool": [json.loads(text) for text in pool],
    }


if __name__ == "__main__":
    FILE.write_bytes(lzma.compress(json.dumps(condensed(), separators=(",", ":")).encode(), preset=9))
