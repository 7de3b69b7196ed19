"""From a file to JSON values: the one place where users' YAML and JSON are read."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from dgdaudit.manifests import limits
from dgdaudit.manifests.json_reader import read_json
from dgdaudit.manifests.yaml_reader import read_yaml
from dgdaudit.model.errors import FileError
from dgdaudit.model.objects import Json

HELM_TEMPLATE = "an unrendered Helm template; render it first: helm template NAME CHART | dgdaudit matrix - ..."

_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"')
_TEMPLATE_ACTION = re.compile(r"\{\{-?\s*(?:\$?\.[A-Z]|/\*|(?:include|tpl|toYaml|required|define|range|with|if) )")


@dataclass(frozen=True, slots=True)
class Documents:
    values: list[Any]
    """Without the empty ones."""
    lines: dict[int, int]

    def line_of(self, value: Any) -> int | None:
        """Where a document, or an item of a List, starts."""
        return self.lines.get(id(value))


def read_text(stream: BinaryIO, file: str) -> str:
    data = stream.read(limits.MAX_BYTES + 1)
    if len(data) > limits.MAX_BYTES:
        raise FileError(file, None, f"larger than {limits.MAX_BYTES // 2**20} MiB; split it into several files")
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        raise FileError(file, data.count(b"\n", 0, error.start) + 1, "not UTF-8 text; save it as UTF-8") from None


def parse(text: str, file: str) -> Documents:
    lines: dict[int, int] = {}
    try:
        values = [value for value in _json_or_yaml(text, file, lines) if value is not None]
    except FileError:
        if action := _TEMPLATE_ACTION.search(text):
            raise FileError(file, text.count("\n", 0, action.start()) + 1, HELM_TEMPLATE) from None
        raise
    return Documents(values, lines)


def _json_or_yaml(text: str, file: str, lines: dict[int, int]) -> list[Any]:
    """In kubectl's order. JSON is nearly YAML, but for streams of objects and escaped surrogate pairs."""
    if _JSON_START.match(text):
        with suppress(json.JSONDecodeError):
            return list(read_json(text, file, lines))
    return list(read_yaml(text, file, lines))


def read_documents(path: Path) -> Documents:
    try:
        with path.open("rb") as stream:
            return parse(read_text(stream, str(path)), str(path))
    except OSError as error:
        raise FileError(str(path), None, error.strerror or "cannot be read") from None


def read_mapping(path: Path) -> Json:
    """A settings file: one mapping, or nothing at all."""
    documents = read_documents(path)
    match documents.values:
        case []:
            return {}
        case [dict() as mapping]:
            return mapping
        case [_, second, *_]:
            raise FileError(str(path), documents.line_of(second), "holds more than one document")
    raise FileError(str(path), 1, "must be a mapping of keys to values")
