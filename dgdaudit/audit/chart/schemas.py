"""What differs between two OpenAPI schemas, in terms of what the API server then accepts, keeps and fills in."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from dgdaudit.audit.results import ABSENT
from dgdaudit.model.objects import Json, without

ITEM, VALUE = "[]", "*"
CEL, PRESERVE = "x-kubernetes-validations", "x-kubernetes-preserve-unknown-fields"
LIST_TYPE, LIST_KEYS = "x-kubernetes-list-type", "x-kubernetes-list-map-keys"
UPPER_BOUNDS = ("maximum", "maxLength", "maxItems", "maxProperties")
LOWER_BOUNDS = ("minimum", "minLength", "minItems", "minProperties")
RESTRICTING_FLAGS = ("exclusiveMaximum", "exclusiveMinimum", "uniqueItems", "x-kubernetes-embedded-resource")
PERMITTING_FLAGS = ("nullable", "x-kubernetes-int-or-string")
CONSTRAINTS = ("type", "format", "pattern", "multipleOf", "anyOf", "oneOf", "allOf", "not")
# A schema does not name its Go type, so Kubernetes' own types are known by their fields.
CORE_TYPES = (
    {"containers", "initContainers", "nodeSelector", "volumes"},
    {"image", "command", "livenessProbe", "volumeMounts"},
    {"template", "backoffLimit", "completions", "parallelism"},
    {"exec", "httpGet", "tcpSocket", "periodSeconds"},
    {"configMapKeyRef", "fieldRef", "secretKeyRef"},
    {"emptyDir", "hostPath", "persistentVolumeClaim"},
    {"effect", "key", "operator", "tolerationSeconds"},
)

Steps = tuple[str, ...]


class Edit(StrEnum):
    REMOVED = "removed"
    TIGHTENED = "tightened"
    DEFAULT = "default"
    ADDED = "added"
    LOOSENED = "loosened"


@dataclass(frozen=True, slots=True)
class SchemaChange:
    edit: Edit
    steps: Steps
    keyword: str = ""
    old: Any = ABSENT
    new: Any = ABSENT
    core: bool = False
    """Inside a type that belongs to Kubernetes."""
    schema: Json = field(default_factory=dict, repr=False, compare=False)
    """The new one, where a keyword changed."""

    @property
    def path(self) -> str:
        return ".".join(self.steps).replace(f".{ITEM}", ITEM)


def schema_changes(old: Json, new: Json, steps: Steps = (), core: bool = False) -> Iterator[SchemaChange]:
    if old == new:
        return
    old, new = _plain(old), _plain(new)
    for edit, keyword, before, after in _keyword_edits(old, new):
        # Kubernetes' types bring no CEL rules of their own, so one found there is the operator's.
        yield SchemaChange(edit, steps, keyword, before, after, core and keyword != CEL, new)
    olds, news = _children(old), _children(new)
    core = core or any(fields <= olds.keys() and fields <= news.keys() for fields in CORE_TYPES)
    required = set(new.get("required", ())) - set(old.get("required", ()))
    for name in sorted(required):
        if "default" not in news.get(name, {}):
            yield SchemaChange(Edit.TIGHTENED, (*steps, name), "required", False, True, core)
    for name in sorted(set(old.get("required", ())) - set(new.get("required", ())) & news.keys()):
        yield SchemaChange(Edit.LOOSENED, (*steps, name), "required", True, False, core)
    for name in sorted(olds.keys() | news.keys()):
        here = (*steps, name)
        if name not in news:
            kept = new.get(PRESERVE) or VALUE in news
            edit = Edit.LOOSENED if kept else Edit.REMOVED
            yield SchemaChange(edit, here, old=olds[name].get("default", ABSENT), core=core)
        elif name in olds:
            yield from schema_changes(olds[name], news[name], here, core)
        elif old.get(PRESERVE):  # It could be stored already, unchecked.
            yield from schema_changes({PRESERVE: True}, news[name], here, core)
        else:
            yield SchemaChange(Edit.ADDED, here, core=core)
            if "default" in news[name]:
                yield SchemaChange(Edit.DEFAULT, here, "default", ABSENT, news[name]["default"], core)


def _plain(schema: Json) -> Json:
    """controller-gen writes an enum that is declared twice as an allOf of both."""
    parts = schema.get("allOf")
    if not parts or "enum" in schema or any(part.keys() != {"enum"} for part in parts):
        return schema
    shared = [value for value in parts[0]["enum"] if all(value in part["enum"] for part in parts)]
    return without(schema, "allOf") | {"enum": shared}


def _children(schema: Json) -> dict[str, Json]:
    children = dict(schema.get("properties") or {})
    for step, keyword in ((ITEM, "items"), (VALUE, "additionalProperties")):
        if isinstance(schema.get(keyword), dict):
            children[step] = schema[keyword]
    return children


def _keyword_edits(old: Json, new: Json) -> Iterator[tuple[Edit, str, Any, Any]]:
    for keyword in sorted((old.keys() | new.keys()) - {CEL, LIST_KEYS, LIST_TYPE}):
        before, after = old.get(keyword, ABSENT), new.get(keyword, ABSENT)
        if before == after:
            continue
        if keyword == "default":
            yield Edit.DEFAULT, keyword, before, after
        elif keyword == PRESERVE and before is True:
            if new.get("type") == "object" and VALUE not in _children(new):
                yield Edit.REMOVED, keyword, before, sorted(_children(new))
        elif (tighter := _is_tighter(keyword, before, after)) is not None:
            yield Edit.TIGHTENED if tighter else Edit.LOOSENED, keyword, before, after
    before, after = _identity(old), _identity(new)
    if before != after:
        yield Edit.LOOSENED if after is ABSENT else Edit.TIGHTENED, LIST_TYPE, before, after
    old_rules, new_rules = _cel_rules(old), _cel_rules(new)
    yield from ((Edit.TIGHTENED, CEL, ABSENT, rule) for text, rule in new_rules.items() if text not in old_rules)
    yield from ((Edit.LOOSENED, CEL, rule, ABSENT) for text, rule in old_rules.items() if text not in new_rules)


def _is_tighter(keyword: str, before: Any, after: Any) -> bool | None:
    """None where nothing changes for stored objects, as with a description."""
    if keyword in (*RESTRICTING_FLAGS, *PERMITTING_FLAGS, PRESERVE):
        return None if (before is True) == (after is True) else (after is True) == (keyword in RESTRICTING_FLAGS)
    if keyword not in (*UPPER_BOUNDS, *LOWER_BOUNDS, *CONSTRAINTS, "enum"):
        return None
    if before is ABSENT or after is ABSENT:
        return before is ABSENT
    if keyword == "enum":
        lost, gained = any(value not in after for value in before), any(value not in before for value in after)
        return lost if lost or gained else None
    if keyword in CONSTRAINTS:
        return (before, after) != ("integer", "number")
    return bool(after < before if keyword in UPPER_BOUNDS else after > before)


def _identity(schema: Json) -> Any:
    """What must be unique among a list's items: the keys of a map, or the whole item of a set."""
    return {"map": sorted(schema.get(LIST_KEYS, ())), "set": "set"}.get(schema.get(LIST_TYPE, ""), ABSENT)


def _cel_rules(schema: Json) -> dict[str, Json]:
    """By their text alone: a reworded message or a rewrapped rule refuses nothing new."""
    return {" ".join(rule["rule"].split()): rule for rule in schema.get(CEL, ())}
