"""Labels and annotations that both the Grove path and the component path put on pods."""

from collections.abc import Mapping
from typing import Any

from dgdaudit.model.names import DISCOVERY_BACKEND_ANNOTATION, METRICS_ANNOTATION, SUBTYPE_LABEL, TYPE_LABEL
from dgdaudit.model.objects import dig
from dgdaudit.rules.operator import Operator

Strings = dict[str, str]

DISCOVERY_LABELS = {"nvidia.com/dynamo-discovery-backend": "kubernetes", "nvidia.com/dynamo-discovery-enabled": "true"}

_METRICS_LABELS = {"nvidia.com/metrics-enabled": "true"}


def strings(value: Any, *keys: str) -> Strings:
    return dig(value, *keys) or {}


def present(labels: Mapping[str, str | None]) -> Strings:
    return {key: value for key, value in labels.items() if value}


def discovery_backend(annotations: Mapping[str, str], operator: Operator) -> str:
    backend = annotations.get(DISCOVERY_BACKEND_ANNOTATION)
    return operator.settings.get("discovery.backend", "") if backend is None else backend


def metrics_labels(annotations: Mapping[str, str]) -> Strings:
    return {} if annotations.get(METRICS_ANNOTATION) == "false" else _METRICS_LABELS


def has_legacy_type(labels: Mapping[str, str], component_type: str) -> bool:
    """Whether these are the labels that operators up to 1.1 gave a prefill or decode worker."""
    return (
        component_type in ("prefill", "decode")
        and labels.get(TYPE_LABEL) == "worker"
        and (labels.get(SUBTYPE_LABEL) or component_type) == component_type
    )
