"""CustomResourceDefinition files to the `schemas` and `crds` sections of a layout table.

Upstream patches its generated CRDs, so these files are truer than the markers on the Go types.
"""

import re
from itertools import count
from pathlib import Path

import yaml

from dgdaudit.catalog.layouts import Layout
from dgdaudit.model.errors import FileError
from dgdaudit.model.objects import Json, without

_APPROVAL = "api-approved.kubernetes.io"


class _Loader(yaml.CSafeLoader):
    """An enum may list a bare `=`, which PyYAML takes for a type of its own."""


_Loader.add_constructor("tag:yaml.org,2002:value", lambda _, node: node.value)


class Schemas:
    def __init__(self, types: dict[str, dict[str, str]]) -> None:
        self.objects: dict[str, Json] = {}
        self.crds: dict[str, Json] = {}
        self._layout = Layout(types, {}, {})

    def read(self, path: Path, packages: dict[str, str]) -> None:
        """`packages` names the Go package of each kind whose schema is wanted. "{version}" is the API version."""
        try:
            documents = list(yaml.load_all(path.read_bytes(), _Loader))
        except (OSError, yaml.YAMLError) as error:
            raise FileError(str(path), None, str(error)) from None
        for crd in documents:
            if not isinstance(crd, dict) or crd.get("kind") != "CustomResourceDefinition":
                continue
            spec, kind = crd["spec"], crd["spec"]["names"]["kind"]
            versions = {each["name"]: self._version(each, kind, packages.get(kind)) for each in spec["versions"]}
            entry = {"group": spec["group"], "plural": spec["names"]["plural"], "scope": spec["scope"]}
            if approval := crd["metadata"].get("annotations", {}).get(_APPROVAL):
                entry["annotations"] = {_APPROVAL: approval}
            self.crds[kind] = {**entry, "versions": versions}

    def _version(self, version: Json, kind: str, package: str | None) -> Json:
        entry: Json = {key: version[key] for key in ("served", "storage", "subresources") if key in version}
        if package:
            go_type = f"{package.format(version=version['name'])}.{kind}"
            entry["schema"] = self._shared(version["schema"]["openAPIV3Schema"], go_type)
        return entry

    def _shared(self, schema: Json, name: str) -> Json:
        """Without descriptions, and with each object stored once under its Go type's name, or else its key."""
        facts = without(schema, "description")
        for key in ("items", "additionalProperties"):
            if isinstance(facts.get(key), dict):
                facts[key] = self._shared(facts[key], name)
        if "properties" not in facts:
            return facts
        fields = self._layout.fields(name) if name in self._layout.types else {}
        properties = {
            key: self._shared(child, re.sub(r".*[\]*]", "", fields[key].type) if key in fields else key)
            for key, child in facts.pop("properties").items()
        }
        shape = {"properties": properties} | ({"required": facts.pop("required")} if "required" in facts else {})
        facts.pop("type")
        # One Go type can have several schemas, where a CRD was patched.
        variants = (name if number == 1 else f"{name}~{number}" for number in count(1))
        return {"$ref": next(each for each in variants if self.objects.setdefault(each, shape) == shape), **facts}
