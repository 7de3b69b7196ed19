"""An update may keep whatever was already invalid, so long as it leaves that part alone."""

from collections.abc import Sequence
from typing import Any

from dgdaudit.catalog.layouts import Layout
from dgdaudit.model.objects import Json
from dgdaudit.rules.schema.checks import Problem, identity, problems


def new_problems(layout: Layout, root: str, found: Sequence[Problem], new: Json, old: Json) -> list[Problem]:
    # Duplicates are forgiven wholesale: one in the stored object turns the check off.
    had_duplicates = any(problem.duplicate for problem in problems(layout, root, {"spec": old.get("spec")}))
    return [
        problem
        for problem in found
        if not (had_duplicates if problem.duplicate else _unchanged(layout, {"$ref": root}, problem.path, new, old))
    ]


def _unchanged(layout: Layout, schema: Json, path: Sequence[str | int], new: Any, old: Any) -> bool:
    for step in path:
        schema = layout.resolved(schema)
        if isinstance(step, str):
            if not isinstance(old, dict) or step not in old:
                return False
            schema, new, old = schema.get("additionalProperties") or schema["properties"][step], new[step], old[step]
        elif (keys := schema.get("x-kubernetes-list-map-keys")) and isinstance(old, list):
            schema, new = schema["items"], new[step]
            if not isinstance(new, dict) or None in identity(new, keys):
                return False
            old = next((item for item in old if identity(item, keys) == identity(new, keys)), None)
        else:
            break  # The items of any other list cannot be paired, so all of it must be the same.
    return bool(new == old)
