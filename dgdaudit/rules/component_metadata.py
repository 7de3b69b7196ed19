"""The labels and annotations that a v1beta1 component deployment passes on to its workload. Both enter the v2 hash."""

from hashlib import sha256

from dgdaudit.model import names
from dgdaudit.model.objects import ORIGIN_ANNOTATION, Json, annotations_of, dig, labels_of
from dgdaudit.model.release import Release

_IDENTITY = (
    names.COMPONENT_LABEL,
    names.NAMESPACE_LABEL,
    names.GRAPH_LABEL,
    names.WORKER_HASH_LABEL,
    names.CLASS_LABEL,
)


def model_hash(name: str) -> str:
    return sha256(name.encode()).hexdigest()[:8]


def dcd_labels(dcd: Json, alpha_spec: Json) -> dict[str, str]:
    """`alpha_spec` is the same deployment's spec as v1alpha1."""
    spec, own = dcd["spec"], labels_of(dcd)
    labels = {**own, **alpha_spec.get("labels", {}), **(dig(spec, "podTemplate", "metadata", "labels") or {})}
    if model := dig(spec, "modelRef", "name"):
        labels[names.MODEL_HASH_LABEL] = model_hash(model)
    if subtype := alpha_spec.get("subComponentType"):
        labels[names.SUBTYPE_LABEL] = subtype
    for key in _IDENTITY:
        if own.get(key):
            labels[key] = own[key]
    return labels


def dcd_annotations(dcd: Json, alpha_spec: Json, release: Release) -> dict[str, str]:
    spec, own = dcd["spec"], annotations_of(dcd)
    annotations = {**alpha_spec.get("annotations", {}), **(dig(spec, "podTemplate", "metadata", "annotations") or {})}
    if model := dig(spec, "modelRef", "name"):
        annotations[names.MODEL_ANNOTATION] = model
    annotations.pop(ORIGIN_ANNOTATION, None)
    for key in names.TOPOLOGY_ANNOTATIONS.values():
        if own.get(key):
            annotations[key] = own[key]
        elif key in annotations and release.has("topology-annotations-reserved"):
            del annotations[key]
    return annotations
