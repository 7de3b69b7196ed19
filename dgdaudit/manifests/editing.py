"""Adds one key to components of a manifest by inserting text, so that every other byte stays as it was."""

import json
import os
import re
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from dgdaudit.manifests.documents import parse
from dgdaudit.model.errors import FileError
from dgdaudit.model.objects import DGD_KIND, dig

_LINE_END = re.compile(r"\r?\n|\Z")
Insertion = tuple[int, str]
"""A position in a text, and what goes there."""


@dataclass(frozen=True, slots=True)
class Addition:
    line: int | None
    """Where the DGD starts."""
    dgd: str
    components: tuple[str, ...]
    key: str
    value: str


@dataclass(frozen=True, slots=True)
class Edit:
    path: Path
    encoding: str
    before: str
    after: str
    insertions: tuple[Insertion, ...]

    def write(self) -> None:
        """Atomically, through a link, and keeping the file's mode and owner."""
        target = self.path.resolve()
        try:
            with tempfile.TemporaryDirectory(dir=target.parent, prefix=".dgdaudit-") as folder:
                draft = Path(folder, target.name)
                with draft.open("wb") as stream:
                    stream.write(self.after.encode(self.encoding))
                    os.fsync(stream.fileno())
                # Root in a container would otherwise lock the user out of their own file.
                if hasattr(os, "chown"):
                    with suppress(PermissionError):
                        os.chown(draft, target.stat().st_uid, target.stat().st_gid)
                shutil.copymode(target, draft)
                draft.replace(target)
        except OSError as error:
            raise FileError(str(self.path), None, f"cannot be written: {error.strerror}") from None


def edited(path: Path, additions: Sequence[Addition]) -> Edit:
    """Raises FileError where the text cannot be edited so that just those keys are gained."""
    data = path.read_bytes()
    encoding = json.detect_encoding(data)
    text = data.decode(encoding)
    try:
        insertions = tuple(sorted(set(_insertions(text, additions))))
        after = spliced(text, insertions)
        if parse(after, str(path)).values == _expected(text, additions):
            return Edit(path, encoding, text, after, insertions)
    except (yaml.YAMLError, FileError):
        pass
    cause = (
        "cannot be edited safely, as when a component is shared through an anchor, or the DGD is inside an export "
        "or a request; make the edit by hand"
    )
    raise FileError(str(path), additions[0].line, cause)


def spliced(text: str, insertions: Sequence[Insertion]) -> str:
    """`insertions` are in order."""
    pieces: list[str] = []
    start = 0
    for position, insertion in insertions:
        pieces += text[start:position], insertion
        start = position
    return "".join([*pieces, text[start:]])


def _expected(text: str, additions: Sequence[Addition]) -> list[Any]:
    documents = parse(text, "")
    # Through JSON, so that what the file shares by an alias is apart here.
    copies: list[Any] = json.loads(json.dumps(documents.values))
    by_line = defaultdict(list)
    for original, copy in zip(_objects(documents.values), _objects(copies), strict=True):
        by_line[documents.line_of(original)].append(copy)
    for addition in additions:
        matches = [copy for copy in by_line[addition.line] if dig(copy, "metadata", "name") == addition.dgd]
        if len(matches) != 1 or matches[0].get("kind") != DGD_KIND:
            raise FileError("", None, "")
        spec = matches[0]["spec"]
        components = spec.get("services") or {component["name"]: component for component in spec["components"]}
        for name in addition.components:
            components[name][addition.key] = addition.value
    return copies


def _objects(values: list[Any]) -> Iterator[Any]:
    for value in values:
        items = dig(value, "items") or value
        yield from items if isinstance(items, list) else [value]


def _insertions(text: str, additions: Sequence[Addition]) -> Iterator[Insertion]:
    newline = "\r\n" if "\r\n" in text else "\n"
    by_line = defaultdict(list)
    for addition in additions:
        by_line[addition.line].append(addition)
    for document in yaml.compose_all(text, yaml.CSafeLoader):
        items = _child(document, "items") or document
        for dgd in items.value if isinstance(items, SequenceNode) else [document]:
            name = _child(dgd, "metadata", "name")
            for addition in by_line[dgd.start_mark.line + 1]:
                if name and name.value == addition.dgd:
                    for component in _components(dgd, addition.components):
                        yield _insertion(text, component, addition.key, addition.value, newline)


def _child(node: Node | None, *keys: str) -> Node | None:
    for key in keys:
        pairs = node.value if isinstance(node, MappingNode) else []
        node = next((value for name, value in reversed(pairs) if name.value == key), None)
    return node


def _components(dgd: Node, names: Sequence[str]) -> Iterator[MappingNode]:
    listed = _child(dgd, "spec", "components")
    named = {it.value: node for node in (listed.value if listed else ()) if (it := _child(node, "name"))}
    for name in names:
        if isinstance(node := named.get(name) or _child(dgd, "spec", "services", name), MappingNode) and node.value:
            yield node


def _insertion(text: str, component: MappingNode, key: str, value: str, newline: str) -> Insertion:
    first = component.value[0][0]
    next_line = newline + text[first.start_mark.index - first.start_mark.column : first.start_mark.index].replace(
        "-", " "
    )
    if component.flow_style:
        separator = next_line if first.start_mark.line > component.start_mark.line else " "
        spelt = json.dumps(key) if first.style == '"' else key
        return first.start_mark.index, f"{spelt}: {json.dumps(value)},{separator}"
    entry = f"{key}: {json.dumps(value)}"
    for name, node in component.value:
        # After a line of its own, so that no comment is parted from the key below it.
        if isinstance(node, ScalarNode) and name.start_mark.line == node.end_mark.line:
            line_end = _LINE_END.search(text, node.end_mark.index)
            return line_end.start() if line_end else len(text), next_line + entry
    return first.start_mark.index, entry + next_line
