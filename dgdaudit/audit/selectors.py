"""Whether a Service or InferencePool still finds the pods that it found."""

from collections.abc import Iterable

from dgdaudit.audit.pod_groups import PodGroup
from dgdaudit.model.objects import Json, dig

_SELECTORS = {"Service": ("spec", "selector"), "InferencePool": ("spec", "selector", "matchLabels")}


def selector_path(obj: Json) -> str | None:
    return ".".join(_SELECTORS[obj["kind"]]) if obj["kind"] in _SELECTORS else None


def loses_pods(old: Json, new: Json, running: Iterable[PodGroup]) -> bool:
    before, after = (dig(obj, *_SELECTORS[obj["kind"]]) or {} for obj in (old, new))
    running = list(running)
    # Other controllers label pods too. A label that no template has, and that the selector keeps, is one of theirs.
    theirs = {key for key in before if before[key] == after.get(key) and not any(key in g.labels for g in running)}

    def selects(selector: dict[str, str], group: PodGroup) -> bool:
        return bool(selector) and all(key in theirs or group.labels.get(key) == selector[key] for key in selector)

    return any(selects(before, group) and not selects(after, group) for group in running)
