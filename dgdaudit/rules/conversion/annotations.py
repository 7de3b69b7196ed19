"""The annotations in which one API version carries what only the other can say."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import orjson

from dgdaudit.model.objects import DCD_KIND, DGD_KIND, Json, annotations_of, without
from dgdaudit.model.release import Release
from dgdaudit.rules.outcomes import Refused
from dgdaudit.rules.reuse import reused
from dgdaudit.rules.wire import encode, normalize, normalizer

SPEC_ANNOTATIONS = {DGD_KIND: "nvidia.com/dgd-spec", DCD_KIND: "nvidia.com/dcd-spec"}
STATUS_ANNOTATIONS = {DGD_KIND: "nvidia.com/dgd-status", DCD_KIND: "nvidia.com/dcd-status"}


def carried_spec(obj: Json, version: str, release: Release) -> Json | None:
    text = annotations_of(obj).get(SPEC_ANNOTATIONS[obj["kind"]])
    return _opened(text, normalizer(release, f"{version}.{obj['kind']}Spec")) if text else None


@lru_cache(maxsize=256)
def _opened(text: str, decode: Callable[[Any], Json]) -> Json | None:
    """The operator ignores an annotation that it cannot read."""
    try:
        envelope = orjson.loads(text)
        return decode(envelope.get("spec", envelope)) if isinstance(envelope, dict) else None
    except (orjson.JSONDecodeError, Refused):
        return None


def carries_anything(obj: Json) -> bool:
    annotations = annotations_of(obj)
    return SPEC_ANNOTATIONS[obj["kind"]] in annotations or STATUS_ANNOTATIONS[obj["kind"]] in annotations


def carrying(obj: Json, spec: Json | None, version: str, release: Release) -> Json:
    """The object's metadata, with `spec` in place of whatever it carried."""
    kind = obj["kind"]
    if spec is None and not carries_anything(obj):
        return dict(obj["metadata"])
    stale = (SPEC_ANNOTATIONS[kind], STATUS_ANNOTATIONS[kind])
    annotations = without(annotations_of(obj), *stale)
    if spec is not None:
        annotations[SPEC_ANNOTATIONS[kind]] = sealed(spec, f"{version}.{kind}Spec", release)
    metadata = {**obj["metadata"], "annotations": annotations}
    if not annotations:
        del metadata["annotations"]
    return metadata


def sealed(spec: Json, type_name: str, release: Release, unset: tuple[str, ...] = ()) -> str:
    return _sealed(spec, type_name, unset, release)


@reused
def _sealed(spec: Json, type_name: str, unset: tuple[str, ...], release: Release) -> str:
    envelope = {"version": 1, "spec": normalize(release, type_name, spec)}
    if unset:
        envelope["rawJSON"] = [{"path": path, "nil": True} for path in unset]
    return encode(envelope).decode()
