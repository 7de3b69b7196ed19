"""Masking in Kubernetes objects, and in the parts of them that a finding shows.

Values that were equal stay equal and values that differed still differ, so masked snapshots give the same verdict.
"""

import re
from typing import Any

from dgdaudit.audit.results import ABSENT
from dgdaudit.model.objects import Json
from dgdaudit.report.masking.text import PLAIN, VOCABULARY, TextMasker
from dgdaudit.report.masking.tokens import SECRET_NAME
from dgdaudit.report.masking.written import (
    COMMANDS,
    EMBEDDING_ANNOTATION,
    LABEL_MAPS,
    NAMED_VALUES,
    is_record,
    text_of,
)

_IDENTITY = frozenset({"apiVersion", "kind", "name", "namespace", "uid"})
_NAMED_PATH = re.compile(r"(?:^|\.)(?:envs?|httpHeaders)\[(.*?)(?:#\d+)?\](\.value)?$")
_ANNOTATION_PATH = re.compile(r"(?:^|\.)annotations(?:\.(.+)|\[(.+)\])$")


class Masker(TextMasker):
    def at(self, path: str | None, value: Any, component: str | None = None) -> Any:
        """A value from the given place in an object."""
        if value is ABSENT or value is None:
            return value
        path = path or ""
        component = component if component in self.written.components else None
        if match := _ANNOTATION_PATH.search(path):
            return self._annotation(match[1] or match[2], value, component)
        if match := _NAMED_PATH.search(path):
            return self._named(match[1], value, component) if match[2] else self._entry(value, component)
        parent, _, key = f".{path}".rpartition(".")
        is_order = key in NAMED_VALUES and isinstance(value, list) and all(isinstance(name, str) for name in value)
        if is_order or parent.rpartition(".")[2] in LABEL_MAPS:
            return self._field("", value, component)
        return self._field(key.partition("[")[0], value, component)

    def object(self, value: Json) -> Json:
        return self._map(value, None)

    def _map(self, value: Json, component: str | None) -> Json:
        return {key: self._field(key, item, component) for key, item in value.items()}

    def _field(self, key: str, value: Any, component: str | None) -> Any:
        if value is None:
            return None
        if key in COMMANDS:
            return self._command(value)
        if key in NAMED_VALUES:
            return self._each_entry(value, component)
        if isinstance(value, str):
            return value if key in _IDENTITY else self._string(key, value)
        if isinstance(value, list | tuple):
            return [self._field("", item, component) for item in value]
        if not isinstance(value, dict):
            return value
        if key == "annotations":
            return {name: self._annotation(name, item, component) for name, item in value.items()}
        if key in LABEL_MAPS or key == "services":  # Their keys are the user's, and may be "command" or "env".
            return {name: self._field("", item, component) for name, item in value.items()}
        return self._map(value, component)

    def _string(self, key: str, value: str) -> str:
        if value in self.written.helm and not (
            PLAIN.fullmatch(value) or value in VOCABULARY or value in self.written.shown
        ):
            return self.tokens.of(value)
        return self.prose(value) if key == "message" else self.scrub(value)

    def _command(self, value: Any) -> Any:
        if not isinstance(value, list | tuple):
            return self.command(value) if isinstance(value, str) else self.tokens.of(text_of(value))
        texts = ["", *map(text_of, value), ""]
        return [self.command(texts[at], texts[at - 1], texts[at + 1]) for at in range(1, len(value) + 1)]

    def _each_entry(self, value: Any, component: str | None) -> Any:
        if isinstance(value, list | tuple):
            return [self._entry(entry, component) for entry in value]
        return self._entry(value, component)

    def _entry(self, entry: Any, component: str | None) -> Any:
        if not isinstance(entry, dict) or "name" not in entry:
            return self.tokens.of(text_of(entry))
        if entry.get("value") is None:
            return entry
        return {**entry, "value": self._named(str(entry["name"]), entry["value"], component)}

    def _named(self, name: str, value: Any, component: str | None) -> Any:
        text = text_of(value)
        values = self.written.named.get(name, {})
        if text in values:
            private = not PLAIN.fullmatch(text) or component is None or bool(values[text] & {component, None})
        elif name.isdigit():  # A list in which some item has no name is addressed by position.
            private = text in self.written.values
        else:
            # The user's variable with another value is an earlier one of theirs, still in the cluster.
            private = bool(values or SECRET_NAME.search(name)) and not PLAIN.fullmatch(text)
        return self.tokens.of(text) if private else self._field("", value, component)

    def _annotation(self, key: str, value: Any, component: str | None) -> Any:
        if EMBEDDING_ANNOTATION.search(key):
            return self.tokens.of(text_of(value))
        return value if is_record(key, text_of(value)) else self._named(key, value, component)


class StrictMasker(Masker):
    """For objects that a cluster holds and the manifest does not explain: anyone may have written any of it."""

    def _named(self, name: str, value: Any, component: str | None) -> Any:
        text = text_of(value)
        return super()._named(name, value, component) if PLAIN.fullmatch(text) else self.tokens.of(text)

    def command(self, argument: str, previous: str = "", following: str = "") -> str:
        return self.tokens.of(argument)
