"""Wire layouts: how a release's Go types appear as JSON, and what its CustomResourceDefinitions say of them.

A table in `releases/layouts/` has three sections, and holds only the entries that differ from its `base`:

- `types`: each Go struct, as JSON name to "type,options", in declaration order.
- `schemas`: each object of the OpenAPI schemas, named after its Go type. `{"$ref": name}` stands for one.
- `crds`: each kind's names and versions.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from hashlib import sha256
from typing import NamedTuple

import orjson

from dgdaudit.catalog.folders import RELEASES
from dgdaudit.catalog.layout_edits import edited
from dgdaudit.model.errors import UserError
from dgdaudit.model.objects import Json
from dgdaudit.model.release import Release

LAYOUTS = RELEASES / "layouts"
SECTIONS = ("types", "schemas", "crds")
_REFERENCES = {"types": re.compile(r':"[^",]*?(\w+\.[^",]+)'), "schemas": re.compile(r'"\$ref":"([^"]+)"')}
Table = dict[str, Json]


class Field(NamedTuple):
    type: str
    """A struct's name, a scalar such as `int32` or `quantity`, or one of `*T`, `[]T` and `map[string]T`."""
    omitempty: bool
    omitzero: bool


@dataclass(frozen=True, eq=False)
class Layout:
    types: Mapping[str, Mapping[str, str]]
    schemas: Mapping[str, Json]
    crds: Mapping[str, Json]
    derived: bool = True
    """False for the nearest table plus stated edits: the release may then know fields that this lacks."""
    _fields: dict[str, dict[str, Field]] = field(default_factory=dict, repr=False)

    def fields(self, type_name: str) -> dict[str, Field]:
        """In the order that Go writes them, with inline structs spread out."""
        if type_name not in self._fields:
            self._fields[type_name] = dict(self._spread(self.types[type_name]))
        return self._fields[type_name]

    def _spread(self, declared: Mapping[str, str]) -> Iterator[tuple[str, Field]]:
        for name, tag in declared.items():
            go_type, *options = tag.split(",")
            if "inline" in options:
                yield from (each for each in self.fields(go_type.lstrip("*")).items() if each[0] not in declared)
            else:
                yield name, Field(go_type, "omitempty" in options, "omitzero" in options)

    def has_field(self, type_name: str, name: str) -> bool:
        return type_name in self.types and name in self.fields(type_name)

    def served(self, kind: str) -> list[str]:
        return [name for name, version in self.crds[kind]["versions"].items() if version["served"]]

    def storage(self, kind: str) -> str:
        return str(next(name for name, version in self.crds[kind]["versions"].items() if version["storage"]))

    def schema(self, kind: str, version: str) -> Json:
        return self.resolved(self.crds[kind]["versions"][version]["schema"])

    def resolved(self, schema: Json) -> Json:
        """With the properties that its `$ref` stands for."""
        return {"type": "object", **self.schemas[schema["$ref"]], **schema} if "$ref" in schema else schema


@cache
def digest(layout: Layout, section: str, name: str) -> bytes:
    """Of an entry of `types` or `schemas` with all that it refers to. Layouts that agree on it treat it alike."""
    entries: Mapping[str, object] = getattr(layout, section)
    texts, pending = {}, [name]
    while pending:
        if (each := pending.pop()) not in texts:
            text = texts[each] = orjson.dumps(entries[each]).decode()
            pending += _names_in(text, section)
    return sha256(orjson.dumps(texts)).digest()


@cache
def _names_in(entry: str, section: str) -> list[str]:
    return _REFERENCES[section].findall(entry)


def shipped_tables() -> list[str]:
    return sorted(path.stem for path in LAYOUTS.glob("*.json"))


@cache
def load_table(name: str) -> Table:
    try:
        stored = orjson.loads((LAYOUTS / f"{name}.json").read_bytes())
    except FileNotFoundError:
        raise UserError(f"no layout table {name!r}. Shipped tables: {', '.join(shipped_tables())}") from None
    base = load_table(stored["base"]) if "base" in stored else {}
    merged = {section: {**base.get(section, {}), **stored.get(section, {})} for section in SECTIONS}
    return {section: {key: entry for key, entry in merged[section].items() if entry is not None} for section in merged}


_BY_RELEASE: dict[tuple[str, str, int], tuple[object, Layout]] = {}
look_ups = 0
"""While this stands still, a computation owes nothing to a release's layout."""


def layout_of(release: Release) -> Layout:
    global look_ups
    look_ups += 1
    # Toggled copies of a release share its tuple of edits, and so everything compiled from its layout.
    key = (release.name, release.layout, id(release.layout_edits))
    if key not in _BY_RELEASE:
        if (LAYOUTS / f"{release.name}.json").exists():
            layout = _shipped(release.name, derived=True)
        elif release.layout_edits:
            table = edited(load_table(release.layout), release.layout_edits)
            layout = Layout(table["types"], table["schemas"], table["crds"], derived=False)
        else:
            layout = _shipped(release.layout, derived=False)
        _BY_RELEASE[key] = (release.layout_edits, layout)
    return _BY_RELEASE[key][1]


@cache
def grove_layout(version: str) -> Layout:
    """Grove's CRDs are installed apart from the operator, so they need not be the version that it was built with."""
    if (LAYOUTS / f"grove-{version}.json").exists():
        return _shipped(f"grove-{version}", derived=True)
    return _shipped(_newest(grove=True), derived=False)


@cache
def lws_layout() -> Layout:
    """One for every release, since upgrading the operator leaves LeaderWorkerSet's CRD alone."""
    return _shipped(_newest(grove=False), derived=True)


def _newest(*, grove: bool) -> str:
    tables = [name for name in shipped_tables() if name.startswith("grove-") == grove]
    return max(tables, key=lambda name: [int(number) for number in re.findall(r"\d+", name)])


@cache
def _shipped(name: str, derived: bool) -> Layout:
    table = load_table(name)
    return Layout(table["types"], table["schemas"], table["crds"], derived)
