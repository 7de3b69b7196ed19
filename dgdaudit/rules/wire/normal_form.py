"""What Go's Unmarshal followed by Marshal makes of a value, from converters that are compiled as they are needed."""

from collections.abc import Callable
from functools import cache
from typing import Any

from dgdaudit.catalog.layouts import Field, Layout, digest, layout_of
from dgdaudit.model.objects import Json
from dgdaudit.model.release import Release
from dgdaudit.rules.outcomes import Refused
from dgdaudit.rules.reuse import BULKY, by_content
from dgdaudit.rules.wire.scalars import BASIC, ENCODED, Convert, mismatch

_OMITTED = object()
_VARIABLE = "core.EnvVar"
_MOST_PLANS = 4096
# A field's name, the Python type that needs no converting, its converter, whether it is written when empty, and what
# is written when it is absent.
_Step = tuple[str, type | None, Convert, bool, Any]


def normalize(release: Release, type_name: str, value: Any) -> Json:
    return _root(layout_of(release), type_name)(value)


def normalizer(release: Release, type_name: str) -> Callable[[Any], Json]:
    return _root(layout_of(release), type_name)


@cache
def _root(layout: Layout, type_name: str) -> Callable[[Any], Json]:
    convert = _converter(layout, type_name)

    def run(value: Any) -> Json:
        try:
            result: Json = _zero(layout, type_name) if value is None else convert(value)
        except ValueError as error:
            path = ".".join(reversed(getattr(error, "__notes__", []))) or type_name
            raise Refused(f"the operator cannot decode {path}: {error}") from None
        return result

    return run


@cache
def _converter(layout: Layout, go_type: str) -> Convert:
    """For a value that is not null."""
    if go_type.startswith("*"):
        return _converter(layout, go_type[1:])
    if go_type.startswith("[]"):
        convert = _list(layout, go_type.removeprefix("[]"))
        # One list of variables turns up in both API versions, and again in what conversion sets aside.
        return by_content(convert, (_list, digest(layout, "types", _VARIABLE))) if go_type[2:] == _VARIABLE else convert
    if go_type.startswith("map[string]"):
        return _map(layout, go_type.removeprefix("map[string]"))
    scalar = BASIC.get(go_type) or ENCODED.get(go_type)
    convert = scalar[0] if scalar else _struct(layout, go_type)
    return by_content(convert, (normalize, digest(layout, "types", go_type))) if go_type in BULKY else convert


@cache
def _zero(layout: Layout, go_type: str) -> Any:
    if go_type in layout.types:
        return _converter(layout, go_type)({})
    scalar = BASIC.get(go_type) or ENCODED.get(go_type)
    return scalar[1] if scalar else None


def _list(layout: Layout, element: str) -> Convert:
    convert, plain = _converter(layout, element), str if element == "string" else None

    def run(value: Any) -> list[Any]:
        if not isinstance(value, list):
            raise mismatch(value, "a list")
        return [
            item if type(item) is plain else _zero(layout, element) if item is None else convert(item) for item in value
        ]

    return run


def _map(layout: Layout, element: str) -> Convert:
    convert, plain = _converter(layout, element), str if element == "string" else None

    def run(value: Any) -> Json:
        if not isinstance(value, dict):
            raise mismatch(value, "an object")
        result = {}
        try:
            for key in sorted(value):
                item = value[key]
                result[key] = item if type(item) is plain else _zero(layout, element) if item is None else convert(item)
        except ValueError as error:
            error.add_note(key)
            raise
        return result

    return run


def _struct(layout: Layout, type_name: str) -> Convert:
    # A pod spec has forty fields and a manifest sets four, so the steps are worked out once for each set of keys.
    plans: dict[tuple[str, ...], list[_Step]] = {}

    def plan_for(keys: tuple[str, ...]) -> list[_Step]:
        if len(plans) > _MOST_PLANS:
            plans.clear()
        fields = layout.fields(type_name).items()
        plans[keys] = [_step(layout, name, field) for name, field in fields if name in keys or _always(layout, field)]
        return plans[keys]

    def run(value: Any) -> Json:
        if not isinstance(value, dict):
            raise mismatch(value, "an object")
        try:
            plan = plans[tuple(value)]
        except KeyError:
            plan = plan_for(tuple(value))
        result = {}
        try:
            for name, plain, convert, keep_empty, absent in plan:
                item = value.get(name)
                if type(item) is not plain:
                    if item is None:
                        if absent is not _OMITTED:
                            result[name] = absent
                        continue
                    item = convert(item)
                if item or keep_empty:
                    result[name] = item
        except ValueError as error:
            error.add_note(name)
            raise
        return result

    return run


def _is_struct(layout: Layout, field: Field) -> bool:
    return field.type in layout.types or field.type in ENCODED


def _always(layout: Layout, field: Field) -> bool:
    return not field.omitzero and (not field.omitempty or _is_struct(layout, field))


@cache
def _step(layout: Layout, name: str, field: Field) -> _Step:
    convert = _converter(layout, field.type)
    plain = {"string": str, "bool": bool}.get(field.type.lstrip("*"))
    if _always(layout, field):
        return name, plain, convert, True, _zero(layout, field.type)
    if _is_struct(layout, field):
        zero = _zero(layout, field.type)
        return name, plain, lambda value: None if (item := convert(value)) == zero else item, False, _OMITTED
    # `omitzero` tells an empty list or map from a nil one, as both options do a pointer to zero from a nil pointer.
    keep_empty = field.type.startswith("*") or not (field.omitempty or field.type in BASIC)
    return name, plain, convert, keep_empty, _OMITTED
