"""Fleets in which no two DGDs, and no two components, are alike."""

import json
import re
from itertools import cycle, islice
from pathlib import Path

import yaml

from dgdaudit.catalog.releases import catalog
from dgdaudit.model.objects import Json
from dgdaudit.selftest.generate import generate

SHARED = Path(__file__).parents[2] / "shared"
REAL_DGDS = SHARED / "reference" / "cases.json"


class _Dumper(yaml.CSafeDumper):
    """Also quotes the strings that only kubectl takes for booleans."""


_Dumper.add_implicit_resolver("tag:yaml.org,2002:bool", re.compile(r"[yYnN]\Z"), "yYnN")


def originals(count: int, *, real: bool) -> list[Json]:
    if not real:
        return generate(catalog().release("1.4.0"), None, 1, count)
    dgds = [case["dgd"] for case in json.loads(REAL_DGDS.read_bytes())]
    # A small fleet is drawn from the whole collection, not from its first sources.
    return list(islice(cycle(dgds[:: max(len(dgds) // count, 1)]), count))


def write_fleet(path: Path, dgds: list[Json]) -> None:
    with path.open("w", encoding="utf-8") as stream:
        yaml.dump_all(map(varied, dgds, range(len(dgds))), stream, _Dumper, sort_keys=False)


def varied(original: Json, number: int) -> Json:
    """In a namespace of its own, and with a variable of its own in each component that has a container to take it."""
    dgd: Json = json.loads(json.dumps(original))
    dgd["metadata"]["namespace"] = f"team-{number}"
    spec = dgd.get("spec") or {}
    holders = [(service, "envs") for service in (spec.get("services") or {}).values() if service]
    for component in spec.get("components") or ():
        containers = ((component.get("podTemplate") or {}).get("spec") or {}).get("containers") or ()
        holders += ((container, "env") for container in containers)
    for position, (holder, key) in enumerate(holders):
        holder[key] = [*(holder.get(key) or ()), {"name": "DEPLOYMENT_ID", "value": f"id-{number}-{position}"}]
    return dgd
