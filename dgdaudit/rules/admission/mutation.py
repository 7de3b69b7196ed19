"""The mutating webhook: its defaults, and what else its patch does to the object."""

from itertools import chain, repeat
from typing import Any

from dgdaudit.model.inputs import Provider
from dgdaudit.model.objects import ALPHA, BETA, ORIGIN_ANNOTATION, PROVIDER_ANNOTATION, Json, annotations_of, dig
from dgdaudit.rules.admission.forms import Forms, encoded
from dgdaudit.rules.admission.overrides import with_graph_target, with_targets
from dgdaudit.rules.admission.request import wants_grove
from dgdaudit.rules.conversion import in_version
from dgdaudit.rules.operator import Operator
from dgdaudit.rules.versions import origin_at_least


def mutated(dgd: Forms, operator: Operator, *, creating: bool) -> Forms:
    release = operator.release
    if not creating and not release.has("defaults-applied-on-update"):
        return dgd
    hook_version = BETA if release.has("admission-served-as-v1beta1") else ALPHA
    original = dgd.decoded_as(hook_version)
    converts = hook_version == ALPHA and release.has("admission-checks-v1beta1")
    completed = _with_defaults(dgd.decoded_as(BETA) if converts else original, operator, creating)
    changed = in_version(completed, hook_version, release)
    # The earlier webhooks patch even when they have nothing to add.
    if changed == original and release.has("admission-checks-v1beta1"):
        return dgd

    if hook_version == dgd.version:
        # Nothing prunes the nulls that Go writes for an empty list, so the schema then refuses them.
        patched = _keeping_omitted(encoded(changed, release), dgd.body, original if converts else None)
        return Forms(patched, release, completed, changed)
    back = in_version(changed, dgd.version, release)
    return Forms(encoded(back, release), release, back)


def _keeping_omitted(patched: Any, sent: Any, decoded: Any) -> Any:
    """The patch leaves in place what Go merely omits (`false`, `""`, `[]`), so the schema still judges that.

    What was still there in `decoded` did not go by omission: the webhook's own conversion removed it.
    """
    if patched == sent:
        return sent
    if isinstance(patched, dict) and isinstance(sent, dict):
        decoded = decoded if isinstance(decoded, dict) else {}
        kept = {key: value for key, value in sent.items() if key not in patched and key not in decoded}
        return {key: _keeping_omitted(value, sent.get(key), decoded.get(key)) for key, value in patched.items()} | kept
    if isinstance(patched, list) and isinstance(sent, list) and len(patched) == len(sent):
        return list(map(_keeping_omitted, patched, sent, chain(decoded or (), repeat(None))))
    return patched


def _with_defaults(dgd: Json, operator: Operator, creating: bool) -> Json:
    annotations = annotations_of(dgd)
    if creating:
        annotations = _stamped(annotations, operator)
        dgd = {**dgd, "metadata": {**dgd["metadata"], "annotations": annotations}}
    if not (spec := dgd.get("spec")):
        return dgd

    release = operator.release
    parts = spec.get("components") or [service or {} for service in (spec.get("services") or {}).values()]
    minimum = any("minAvailable" not in part for part in parts) and _defaults_minimum(parts, annotations, operator)

    def completed(part: Json) -> Json:
        if "replicas" not in part and release.has("replicas-default-to-one"):
            part = {**part, "replicas": 1}
        if minimum and "minAvailable" not in part:
            part = {**part, "minAvailable": 1}
        return with_targets(part)

    if spec.get("components"):
        spec = {**spec, "components": [completed(component) for component in spec["components"]]}
    elif spec.get("services"):
        spec = {**spec, "services": {name: completed(part or {}) for name, part in spec["services"].items()}}
    return {**dgd, "spec": with_graph_target(spec)}


def _stamped(annotations: dict[str, str], operator: Operator) -> dict[str, str]:
    release = operator.release
    origin = annotations.get(ORIGIN_ANNOTATION, release.version)
    if origin != release.version and release.has("origin-cannot-be-supplied"):
        origin = release.version
    stamps = {ORIGIN_ANNOTATION: origin}
    if release.has("workload-provider-recorded"):
        stamps[PROVIDER_ANNOTATION] = "grove" if wants_grove(annotations, operator) else "component"
    return annotations | stamps


def _defaults_minimum(parts: list[Json], annotations: dict[str, str], operator: Operator) -> bool:
    release = operator.release
    recorded = annotations.get(PROVIDER_ANNOTATION)
    if operator.provider is not Provider.GROVE and recorded != "grove":
        return False
    # A DGD that predates the recorded provider gets no Grove default until the operator has adopted it.
    on_grove = recorded == "grove" if release.has("workload-provider-recorded") else wants_grove(annotations, operator)
    if not on_grove or not release.has("min-available-defaults-to-one"):
        return False
    native = origin_at_least(annotations, "1.6.0") or any(map(_sets_native_minimum, parts))
    return not native or any("minAvailable" in part for part in parts) or not release.has("min-available-left-to-grove")


def _sets_native_minimum(part: Json) -> bool:
    value = dig(part, "providerOverride", "value")
    return bool(dig(value, "minAvailable") or dig(value, "spec", "minAvailable"))
