"""Environment variables: building them, and laying one list over another."""

import re
from collections.abc import Iterable, Sequence

from dgdaudit.model.objects import Json
from dgdaudit.rules.outcomes import Unsupported

_REFERENCE = re.compile(r"\$\$|\$\(([^)]*)\)")


def variable(name: str, value: str) -> Json:
    return {"name": name, "value": value} if value else {"name": name}


def variables(**values: str) -> list[Json]:
    return [variable(name, value) for name, value in values.items()]


def from_field(name: str, path: str) -> Json:
    return {"name": name, "valueFrom": {"fieldRef": {"fieldPath": path}}}


def merge_env(low: Iterable[Json] | None, high: Iterable[Json] | None) -> list[Json]:
    """One variable per name, the last one written, sorted by name."""
    merged = {entry["name"]: entry for entry in low or ()}
    for entry in high or ():
        merged[entry["name"]] = entry
    return [merged[name] for name in sorted(merged)]


def stack_env(low: Sequence[Json] | None, high: Sequence[Json] | None) -> list[Json]:
    """What `high` leaves of `low`, then `high`, each in the order written."""
    replaced = {entry["name"] for entry in high or ()}
    kept = [entry for entry in low or () if entry["name"] not in replaced]
    for entry in kept:
        if needed := replaced.intersection(_REFERENCE.findall(entry.get("value", ""))):
            raise Unsupported(
                f"{entry['name']} refers to {min(needed)}, which a more specific env list defines, and the operator "
                "reorders such variables. Run `dgdaudit handoff` to see the result"
            )
    return [*kept, *(high or ())]
