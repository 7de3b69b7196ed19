"""The stated differences between a release whose source is out of reach and the nearest derived table.

Each edit names a Go `type` (or a list of them) and one `field`, and then any of:

- `go`: the field's "type,options", which adds or replaces it. `after` or `before` places it; the default is last.
  "{api}" stands for the type's API version, so that one edit can serve both.
- `schema`: OpenAPI facts to set, where null removes one. `required`: true or false.
- `remove: true`.
- `unmodelled: true`: the release has the field, but the rules do not know what it does. It stays out of the table, so
  that a DGD which sets it is `unknown`, and the message does not suspect a typo.
"""

from collections.abc import Iterable, Mapping
from typing import Any

from dgdaudit.model.objects import Json

_INT_OR_STRING = {"anyOf": [{"type": "integer"}, {"type": "string"}], "x-kubernetes-int-or-string": True}
_SCALARS: dict[str, Json] = {
    "string": {"type": "string"},
    "duration": {"type": "string"},
    "bool": {"type": "boolean"},
    "int32": {"type": "integer", "format": "int32"},
    "int64": {"type": "integer", "format": "int64"},
    "float32": {"type": "number"},
    "float64": {"type": "number"},
    "quantity": _INT_OR_STRING,
    "int-or-string": _INT_OR_STRING,
    "json": {"type": "object", "x-kubernetes-preserve-unknown-fields": True},
}


def edited(table: dict[str, Json], edits: Iterable[Mapping[str, Any]]) -> dict[str, Json]:
    types, schemas = dict(table["types"]), dict(table["schemas"])
    for edit in (each for each in edits if not each.get("unmodelled")):
        for type_name in [edit["type"]] if isinstance(edit["type"], str) else edit["type"]:
            if type_name not in types:
                types[type_name], schemas[type_name] = {}, {"properties": {}}
            tag = edit.get("go", "").replace("{api}", type_name.partition(".")[0])
            types[type_name] = _edited_type(types[type_name], edit, tag)
            inline = f"{type_name},inline"
            holders = {type_name, *(name for name, fields in types.items() if fields.get(type_name) == inline)}
            for name in [name for name in schemas if name.partition("~")[0] in holders]:
                schemas[name] = _edited_schema(schemas[name], edit, tag)
    return {**table, "types": types, "schemas": schemas}


def _edited_type(fields: dict[str, str], edit: Mapping[str, Any], tag: str) -> dict[str, str]:
    name = edit["field"]
    others = [each for each in fields.items() if each[0] != name]
    if edit.get("remove"):
        return dict(others)
    if neighbour := edit.get("after") or edit.get("before"):
        others.insert([key for key, _ in others].index(neighbour) + ("after" in edit), (name, tag or fields[name]))
        return dict(others)
    return {**fields, name: tag or fields[name]}


def _edited_schema(schema: Json, edit: Mapping[str, Any], tag: str) -> Json:
    name, properties, required = edit["field"], dict(schema["properties"]), schema.get("required", [])
    if edit.get("remove"):
        properties.pop(name, None)
    elif tag or name in properties:
        facts = {**(_schema_of(tag.partition(",")[0]) if tag else properties[name]), **edit.get("schema", {})}
        properties[name] = {key: fact for key, fact in facts.items() if fact is not None}
    if "required" in edit or edit.get("remove"):
        required = [each for each in required if each != name] + [name] * edit.get("required", False)
    return {"properties": properties, "required": required} if required else {"properties": properties}


def _schema_of(go_type: str) -> Json:
    go_type = go_type.removeprefix("*")
    if go_type.startswith("[]"):
        return {"type": "array", "items": _schema_of(go_type.removeprefix("[]"))}
    if go_type.startswith("map[string]"):
        return {"type": "object", "additionalProperties": _schema_of(go_type.removeprefix("map[string]"))}
    return _SCALARS.get(go_type) or {"$ref": go_type}
