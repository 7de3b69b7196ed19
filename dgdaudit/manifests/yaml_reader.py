"""Builds JSON values from libyaml's events.

PyYAML's own constructor reads scalars, merges and repeated anchors differently from kubectl, recurses in C without a
depth limit, and takes three times as long.
"""

import base64
from collections.abc import Iterator
from typing import Any

import yaml
from yaml import AliasEvent, MappingEndEvent, MappingStartEvent, ScalarEvent, SequenceEndEvent, SequenceStartEvent

from dgdaudit.manifests import limits
from dgdaudit.manifests.scalars import mapping_key, plain_scalar
from dgdaudit.model.errors import FileError
from dgdaudit.model.progress import advance

_MERGE = object()
_NO_KEY = object()
_RESOLVED_TAGS = {f"tag:yaml.org,2002:{name}" for name in ("int", "float", "bool", "null")}
# A document, the `items` of a List, and each item.
_LOCATED_DEPTH = 3
# As `cat *.yaml` leaves them. Only the last would be read, and the others would pass unseen.
_RUN_TOGETHER = "a second object starts in the same document; put a line of --- between them"
_PROGRESS = "Lines read"


def read_yaml(text: str, file: str, lines: dict[int, int]) -> Iterator[Any]:
    """Yields each document, and records in `lines`, by id, where each outer mapping starts."""
    text = _as_kubectl_splits(text)
    reader = _Reader(text, lines)
    try:
        yield from reader.documents()
    except yaml.MarkedYAMLError as error:
        # libyaml misses a key's colon only lines later.
        mark = error.context_mark if "simple key" in (error.context or "") else error.problem_mark
        cause = " ".join(filter(None, (error.problem, error.context)))
        if mark and text[mark.index : mark.index + 1] == "\t":
            cause += " (YAML is indented with spaces, and this line has a tab)"
        elif mark and text.startswith("${", mark.index):
            cause += " (a ${...} placeholder stands for whole lines here; fill it in with envsubst first)"
        raise FileError(file, mark.line + 1 if mark else None, f"not valid YAML: {cause}") from None
    except yaml.reader.ReaderError as error:
        line = text.encode()[: error.position].count(b"\n") + 1
        raise FileError(file, line, f"not valid YAML: {error.reason}") from None
    except ValueError as error:
        raise FileError(file, reader.line, str(error)) from None


def _as_kubectl_splits(text: str) -> str:
    """kubectl cuts a file into documents line by line, and parses each as if it were a file that ends in a newline."""
    text = text.replace("\n\ufeff", "\n").replace("\n---#", "\n--- #")
    return text if text.endswith("\n") else f"{text}\n"


class _Reader:
    def __init__(self, text: str, lines: dict[int, int]) -> None:
        self._next = yaml.CSafeLoader(text).get_event
        self._lines = lines
        self._length = text.count("\n") + 1
        self._plain: dict[str, Any] = {"<<": _MERGE}
        self._anchors: dict[str, Any] = {}
        self._aliased_values = self._aliased_text = 0
        self.line: int | None = None

    def documents(self) -> Iterator[Any]:
        """One flat loop, because it runs once for every scalar of a fleet."""
        plain, anchors = self._plain, self._anchors
        stack: list[tuple[Any, Any, str | None]] = []
        parent: Any = None
        key = _NO_KEY
        event: Any = None
        try:
            for count, event in enumerate(iter(self._next, None)):
                kind = type(event)
                if kind is ScalarEvent:
                    value = event.value
                    if event.tag:
                        value = _tagged(event.tag, value)
                    elif not event.style:
                        if value not in plain:
                            plain[value] = plain_scalar(value)
                        value = plain[value]
                    if event.anchor:
                        anchors[event.anchor] = event.value if value is _MERGE else value
                elif kind is MappingStartEvent or kind is SequenceStartEvent:
                    stack.append((parent, key, event.anchor))
                    parent, key = {} if kind is MappingStartEvent else [], _NO_KEY
                    if len(stack) <= _LOCATED_DEPTH:
                        self._lines[id(parent)] = event.start_mark.line + 1
                        advance(_PROGRESS, event.start_mark.line, self._length)
                    elif len(stack) > limits.MAX_DEPTH:
                        raise ValueError(limits.TOO_DEEP)
                    continue
                elif kind is MappingEndEvent or kind is SequenceEndEvent:
                    value = parent
                    parent, key, anchor = stack.pop()
                    if anchor:
                        anchors[anchor] = value
                elif kind is AliasEvent:
                    value = self._alias(event.anchor, len(stack))
                else:
                    continue

                if count > limits.MAX_VALUES:
                    raise ValueError(limits.TOO_MANY)
                if type(parent) is dict and key is _NO_KEY:
                    key = value if type(value) is str or value is _MERGE else mapping_key(value)
                    if key == "kind" and len(stack) == 1 and "kind" in parent and "spec" in parent:
                        raise ValueError(_RUN_TOGETHER)
                    continue
                if value is _MERGE:
                    value = "<<"
                if key is _MERGE:
                    _merge(parent, value)
                elif key is not _NO_KEY:
                    parent[key] = value
                elif parent is not None:
                    parent.append(value)
                else:
                    anchors.clear()
                    yield value
                key = _NO_KEY
        finally:
            self.line = event.start_mark.line + 1 if event else None
            advance(_PROGRESS, self._length, self._length)

    def _alias(self, anchor: str, depth: int) -> Any:
        """The anchored value, shared and not copied, but charged as if it were."""
        if anchor not in self._anchors:
            raise ValueError("an alias names no anchor defined earlier in its document; quote text that starts with *")
        level = [self._anchors[anchor]]
        while level:
            self._aliased_values += len(level)
            self._aliased_text += sum(len(value) for value in level if type(value) is str)
            if self._aliased_values > limits.MAX_ALIASED_VALUES or self._aliased_text > limits.MAX_ALIASED_TEXT:
                raise ValueError(
                    f"its aliases expand to more than {limits.MAX_ALIASED_VALUES:,} values"
                    f" or {limits.MAX_ALIASED_TEXT // 2**20} MiB"
                )
            if depth > limits.MAX_DEPTH:
                raise ValueError(limits.TOO_DEEP)
            level, depth = limits.next_level(level), depth + 1
        return self._anchors[anchor]


def _tagged(tag: str, text: str) -> Any:
    if tag == "tag:yaml.org,2002:binary":
        return base64.b64decode(text).decode(errors="replace")
    if tag == "tag:yaml.org,2002:merge":
        return _MERGE
    return plain_scalar(text) if tag in _RESOLVED_TAGS else text


def _merge(mapping: dict[str, Any], merged: Any) -> None:
    """Unlike the YAML spec, kubectl lets a merge overwrite the keys written before it."""
    for source in reversed(merged) if isinstance(merged, list) else [merged]:
        if not isinstance(source, dict):
            raise ValueError("<< must be followed by a mapping or a list of mappings")
        mapping.update(source)
