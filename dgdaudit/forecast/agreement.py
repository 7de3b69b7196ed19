"""Where a real operator's snapshot differs from the rules' prediction, in what runs and what is selected."""

from dgdaudit.audit.diff import differences
from dgdaudit.audit.results import ABSENT, Difference
from dgdaudit.model.names import RENDERED_KINDS
from dgdaudit.model.objects import Json, reference_to, without
from dgdaudit.model.snapshot import Snapshot
from dgdaudit.rules.hashing import stored_hashes

# Some releases write these lists in Go's random map order.
_UNORDERED = ("cliques", "podCliqueScalingGroups", "resourceClaimTemplates")
# Whether these are filled in depends on the installed InferencePool CRD, not on the operator.
_PICKER_DEFAULTS = {"group": "", "kind": "Service", "failureMode": "FailClose"}


def disagreements(real: Snapshot, predicted: Snapshot) -> list[Difference]:
    """In each, `old` is the prediction and `new` is what really happened. None where either side cannot tell."""
    if real.unsupported or predicted.unsupported:
        return []
    if _outcome(predicted) != _outcome(real):
        return [Difference("outcome", _outcome(predicted), _outcome(real))]
    if not real.dgd or not predicted.dgd or real.failed:
        return []
    found = list(differences(stored_hashes(predicted.dgd), stored_hashes(real.dgd), "hash"))
    expected, stored = _specs(predicted), _specs(real)
    for reference in sorted(expected.keys() | stored.keys()):
        if reference in expected and reference in stored:
            found += differences(expected[reference], stored[reference], f"objects[{reference}].spec")
        else:
            old, new = ("exists" if reference in side else ABSENT for side in (expected, stored))
            found.append(Difference(f"objects[{reference}]", old, new))
    return found


def _outcome(snapshot: Snapshot) -> str:
    return "refused" if snapshot.refused else "failed" if snapshot.failed else "reconciled"


def _specs(snapshot: Snapshot) -> dict[str, Json]:
    objects = (*snapshot.objects, *snapshot.orphans)
    return {
        reference_to(obj): _comparable(obj["kind"], obj["spec"]) for obj in objects if obj["kind"] in RENDERED_KINDS
    }


def _comparable(kind: str, spec: Json) -> Json:
    match kind:
        case "Service":
            return {key: spec.get(key) for key in ("selector", "ports")}
        case "LeaderWorkerSet":
            return without(spec, "rolloutStrategy")
        case "InferencePool":
            return {**spec, "endpointPickerRef": _PICKER_DEFAULTS | spec.get("endpointPickerRef", {})}
        case "PodCliqueSet":
            template = spec["template"]
            ordered = {
                key: sorted(template[key], key=lambda item: item["name"]) for key in _UNORDERED if key in template
            }
            return {**spec, "template": template | ordered}
    return spec
