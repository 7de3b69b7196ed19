"""Kubernetes objects are plain JSON, shared freely between snapshots and therefore never mutated."""

from collections.abc import Mapping
from typing import Any

from dgdaudit.model.names import ENABLE_GROVE_ANNOTATION

Json = dict[str, Any]

DGD_KIND = "DynamoGraphDeployment"
DCD_KIND = "DynamoComponentDeployment"
ALPHA = "nvidia.com/v1alpha1"
BETA = "nvidia.com/v1beta1"

ORIGIN_ANNOTATION = "nvidia.com/dynamo-operator-origin-version"
PROVIDER_ANNOTATION = "nvidia.com/workload-provider"
HASH_ANNOTATIONS = {"v1": "nvidia.com/current-worker-hash", "v2": "nvidia.com/current-worker-hash-v2"}
OPERATORS_NOTES = (PROVIDER_ANNOTATION, *HASH_ANNOTATIONS.values())


def dig(value: Any, *keys: str) -> Any:
    """The value under nested keys, or None where the path ends early."""
    for key in keys:
        if not isinstance(value, dict) or key not in value:
            return None
        value = value[key]
    return value


def without(mapping: Json, *keys: str) -> Json:
    kept = dict(mapping)
    for key in keys:
        kept.pop(key, None)
    return kept


def annotations_of(obj: Json) -> dict[str, str]:
    return obj["metadata"].get("annotations") or {}


def labels_of(obj: Json) -> dict[str, str]:
    return obj["metadata"].get("labels") or {}


def is_exported(obj: Json) -> bool:
    """Whether an API server has stored it before."""
    return "uid" in obj["metadata"] or any(key in annotations_of(obj) for key in HASH_ANNOTATIONS.values())


def opts_out_of_grove(annotations: Mapping[str, str]) -> bool:
    return annotations.get(ENABLE_GROVE_ANNOTATION, "").lower() == "false"


def key_of(obj: Json) -> str:
    return f"{obj['metadata']['namespace']}/{obj['metadata']['name']}"


def reference_to(obj: Json) -> str:
    return f"{obj['kind']}/{obj['metadata']['name']}"


def is_rolling(dgd: Json) -> bool:
    return dig(dgd, "status", "rollingUpdate", "phase") in ("Pending", "InProgress")
