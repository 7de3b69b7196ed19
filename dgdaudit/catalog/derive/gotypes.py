"""Go type definitions, read with tree-sitter, to the `types` section of a layout table."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import tree_sitter_go
from tree_sitter import Language, Node, Parser

from dgdaudit.catalog.derive.modules import Modules
from dgdaudit.model.errors import FileError, UserError

_MACHINERY = "k8s.io/apimachinery/pkg"
# Types with encoders of their own, each of which has a counterpart in rules/wire.
_SCALARS = {
    f"{_MACHINERY}/api/resource.Quantity": "quantity",
    f"{_MACHINERY}/util/intstr.IntOrString": "int-or-string",
    f"{_MACHINERY}/apis/meta/v1.Duration": "duration",
    f"{_MACHINERY}/apis/meta/v1.Time": "time",
    f"{_MACHINERY}/apis/meta/v1.FieldsV1": "json",
    f"{_MACHINERY}/runtime.RawExtension": "json",
    "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1.JSON": "json",
    "encoding/json.RawMessage": "*json",  # A slice, and so nil when unset.
}
_BUILT_IN = {"int": "int64"} | {name: name for name in ("string", "bool", "int32", "int64", "float32", "float64")}
# These strip empty structs from what the default encoder wrote: see `written` in rules/wire.
_STRIPPING = {"v1beta1.DynamoGraphDeployment", "v1beta1.DynamoComponentDeployment"}
_SHORT_NAMES = {
    r".*/deploy/operator/api/(v\w+)": r"\1",
    r".*/(grove|lws)/.*": r"\1",
    r".*/gateway-api-inference-extension/apix/.*": "picker",
    r".*/gateway-api-inference-extension/.*": "inference",
    r".*/([^/]+)/v\d\w*": r"\1",
    r".*/([^/]+)": r"\1",
}
_GENERATED = ("*_test.go", "*.pb.go", "zz_generated*", "types_swagger_doc_generated.go")


@dataclass(frozen=True)
class _Source:
    path: Path
    package: str
    imports: dict[str, str]


@dataclass
class _Package:
    definitions: dict[str, tuple[Node, _Source]] = field(default_factory=dict)
    encoders: dict[str, tuple[Node, _Source]] = field(default_factory=dict)
    """MarshalJSON methods, by receiver."""


class GoTypes:
    """Collects in `structs` every struct that the types asked for can reach."""

    def __init__(self, modules: Modules) -> None:
        self.structs: dict[str, dict[str, str]] = {}
        self._modules = modules
        self._parser = Parser(Language(tree_sitter_go.language()))
        self._packages: dict[str, _Package] = {}
        self._origins: dict[str, str] = {}

    def defines(self, package: str, name: str) -> bool:
        return name in self._package(package).definitions

    def named(self, package: str, name: str) -> str:
        if scalar := _SCALARS.get(f"{package}.{name}"):
            return scalar
        if not self.defines(package, name):
            raise UserError(f"{self._modules.folder(package)} defines no type {name} that has a known JSON form")
        node, source = self._package(package).definitions[name]
        short = f"{_short_name(package)}.{name}"
        if short not in _STRIPPING and (encoder := self._package(package).encoders.get(name)):
            node, source = _struct_encoded_by(*encoder)
        if node.type != "struct_type":
            return self._expression(node, source)
        if self._origins.setdefault(short, package) != package:
            raise UserError(f"{package} and {self._origins[short]} would both be named {short} in the table")
        if short not in self.structs:
            self.structs[short] = {}  # A struct may reach itself.
            self.structs[short] = dict(self._fields(node, source))
        return short

    def _fields(self, struct: Node, source: _Source) -> Iterator[tuple[str, str]]:
        for declaration in _find(struct.named_children[0], "field_declaration"):
            tag = re.search(r'json:\\?"([^"\\]*)', _text(declaration.child_by_field_name("tag")))
            json_name, *options = (tag[1] if tag else "").split(",")
            names = [_text(name) for name in declaration.children_by_field_name("name")]
            exported = [name for name in names if name[0].isupper()]
            if (json_name == "-" and not options) or (names and not exported):
                continue
            if "string" in options:
                raise _unreadable(declaration, source, "the `string` option")
            go_type = self._expression(_child(declaration, "type"), source)
            if declaration.children[0].type == "*":
                go_type = f"*{go_type}"
            if not names and not json_name:
                yield go_type.lstrip("*"), f"{go_type},inline"
                continue
            kept = [option for option in options if option in ("omitempty", "omitzero")]
            for name in [json_name] if json_name else exported:
                yield name, ",".join([go_type, *kept])

    def _expression(self, node: Node, source: _Source) -> str:
        match node.type:
            case "pointer_type":
                return f"*{self._expression(node.named_children[0], source)}"
            case "slice_type":
                return f"[]{self._expression(_child(node, 'element'), source)}"
            case "map_type" if self._expression(_child(node, "key"), source) == "string":
                return f"map[string]{self._expression(_child(node, 'value'), source)}"
            case "qualified_type" if (alias := _text(_child(node, "package"))) in source.imports:
                return self.named(source.imports[alias], _text(_child(node, "name")))
            case "type_identifier":
                if local := _local_definition(node):
                    return self._expression(local, source)
                return _BUILT_IN.get(_text(node)) or self.named(source.package, _text(node))
        raise _unreadable(node, source, f"the type {_text(node)}")

    def _package(self, package: str) -> _Package:
        if package not in self._packages:
            found = self._packages[package] = _Package()
            for path in sorted(self._modules.folder(package).glob("*.go")):
                if not any(map(path.match, _GENERATED)):
                    self._read(path, package, found)
        return self._packages[package]

    def _read(self, path: Path, package: str, found: _Package) -> None:
        root = self._parser.parse(path.read_bytes()).root_node
        source = _Source(path, package, {})
        for node in root.named_children:
            if node.type == "import_declaration":
                for spec in _find(node, "import_spec"):
                    imported = _text(_child(spec, "path")).strip('"`')
                    source.imports[_text(spec.child_by_field_name("name")) or imported.rpartition("/")[2]] = imported
            elif node.type == "type_declaration":
                if node.has_error:
                    raise FileError(str(path), node.start_point.row + 1, "this type definition is not valid Go")
                for spec in _find(node, "type_spec", "type_alias"):
                    found.definitions[_text(_child(spec, "name"))] = (_child(spec, "type"), source)
            elif node.type == "method_declaration" and _text(_child(node, "name")) == "MarshalJSON":
                found.encoders[_text(next(_find(_child(node, "receiver"), "type_identifier")))] = (node, source)


def _struct_encoded_by(method: Node, source: _Source) -> tuple[Node, _Source]:
    """The usual MarshalJSON fills in one anonymous struct and encodes that instead."""
    structs = list(_find(method, "struct_type"))
    if len(structs) != 1:
        raise _unreadable(method, source, "this MarshalJSON")
    return structs[0], source


def _local_definition(name: Node) -> Node | None:
    """What a name means where the enclosing method defines it."""
    scope = name.parent
    while scope and scope.type != "method_declaration":
        scope = scope.parent
    specs = _find(scope, "type_spec", "type_alias") if scope else ()
    return next((_child(spec, "type") for spec in specs if _child(spec, "name").text == name.text), None)


def _short_name(package: str) -> str:
    names = (found.expand(name) for pattern, name in _SHORT_NAMES.items() if (found := re.fullmatch(pattern, package)))
    return next(names, package)


def _find(node: Node, *kinds: str) -> Iterator[Node]:
    for child in node.named_children:
        yield from [child] if child.type in kinds else _find(child, *kinds)


def _child(node: Node, name: str) -> Node:
    return node.children_by_field_name(name)[0]


def _text(node: Node | None) -> str:
    return node.text.decode() if node and node.text else ""


def _unreadable(node: Node, source: _Source, what: str) -> FileError:
    return FileError(str(source.path), node.start_point.row + 1, f"dgdaudit has no JSON encoder for {what}")
