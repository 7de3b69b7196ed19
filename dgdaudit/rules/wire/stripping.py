"""What the operator sends to the API server.

Its v1beta1 resources drop the `{}` that Go writes for an unset struct. A pointer to an empty struct is kept, since
its presence is a setting (`scalingAdapter: {}`).
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from dgdaudit.catalog.layouts import Layout, digest, layout_of
from dgdaudit.model.objects import DCD_KIND, DGD_KIND, Json
from dgdaudit.model.release import Release
from dgdaudit.rules.reuse import BULKY, by_content
from dgdaudit.rules.wire.normal_form import normalize

_STRIPPING = (f"v1beta1.{DGD_KIND}", f"v1beta1.{DCD_KIND}")


def written(release: Release, type_name: str, value: Any) -> Json:
    normal = normalize(release, type_name, value)
    if type_name not in _STRIPPING:
        return normal
    stripped = without_empty_structs(release, type_name, normal)
    return stripped if "metadata" in stripped else dict(sorted({**stripped, "metadata": {}}.items()))


def without_empty_structs(release: Release, type_name: str, normal: Json) -> Json:
    """For a value that is in normal form already. Keys come out sorted."""
    return _stripper(layout_of(release), type_name)(normal)


@cache
def _stripper(layout: Layout, type_name: str) -> Callable[[Json], Json]:
    if type_name == "json":
        return lambda value: value
    nested = _nested(layout, type_name)

    def run(value: Json) -> Json:
        result = {}
        for key in sorted(value):
            item = value[key]
            if item is not None and key in nested:
                wrapper, inner = nested[key]
                strip = _stripper(layout, inner)
                if wrapper == "[":
                    item = [each and strip(each) for each in item]
                elif wrapper == "m":
                    item = {name: each and strip(each) for name, each in item.items()}
                elif (item := strip(item)) == {} and not wrapper:
                    continue
            result[key] = item
        return result

    return by_content(run, (written, digest(layout, "types", type_name))) if type_name in BULKY else run


@cache
def _nested(layout: Layout, type_name: str) -> dict[str, tuple[str, str]]:
    """The fields that hold structs: the first letter of "*", "[]" or "map[string]" if any, and the struct."""
    nested = {}
    for name, field in layout.fields(type_name).items():
        inner = field.type.rpartition("]")[2].lstrip("*")
        if inner in layout.types or field.type == "json":
            nested[name] = (field.type.removesuffix(inner)[:1], inner)
    return nested
