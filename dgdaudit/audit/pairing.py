"""Which object after a takeover is which object before it."""

from collections.abc import Iterable, Iterator

from dgdaudit.model.names import COMPONENT_LABEL
from dgdaudit.model.objects import Json, dig, labels_of, reference_to


def component_of(obj: Json) -> str | None:
    return labels_of(obj).get(COMPONENT_LABEL) or dig(obj, "spec", "selector", COMPONENT_LABEL)


def paired(before: Iterable[Json], after: Iterable[Json]) -> Iterator[tuple[Json | None, Json | None]]:
    """By kind and name; what is left, by kind and component, which is how a rename shows."""
    old = {reference_to(obj): obj for obj in before}
    new = {reference_to(obj): obj for obj in after}
    added = [obj for reference, obj in new.items() if reference not in old]
    for reference, obj in old.items():
        successor = new.get(reference)
        if successor is None:
            successor = next((other for other in added if _is_same_role(obj, other)), None)
            added = [other for other in added if other is not successor]
        yield obj, successor
    for obj in added:
        yield None, obj


def _is_same_role(old: Json, new: Json) -> bool:
    return bool(old["kind"] == new["kind"]) and component_of(old) == component_of(new)
