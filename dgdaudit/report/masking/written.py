"""Finds what the user wrote in env, args, commands, probe headers, annotations and Helm values."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import pairwise
from typing import Any, Final

import orjson

from dgdaudit.model.objects import HASH_ANNOTATIONS, ORIGIN_ANNOTATION, PROVIDER_ANNOTATION, Json

NAMED_VALUES: Final = frozenset({"env", "envs", "httpHeaders"})
COMMANDS: Final = frozenset({"command", "args"})
LABEL_MAPS: Final = frozenset({"labels", "matchLabels", "nodeSelector"})

# Copies of a whole spec, and a checksum of one against which a guess could be tried.
EMBEDDING_ANNOTATION: Final = re.compile(r"last-applied-(?!generation$)|^nvidia\.com/(dgd|dcd|dgdr|dgdsa)-")
# The operator's own records, which a DGD exported from a cluster carries beside the user's annotations.
_RECORDS: Final = {
    ORIGIN_ANNOTATION: re.compile(r"v?\d+\.\d+\.\d+([-+][\w.+-]{1,20})?"),
    PROVIDER_ANNOTATION: re.compile(r"grove|component"),
    **dict.fromkeys(HASH_ANNOTATIONS.values(), re.compile(r"[0-9a-f]{8}|legacy")),
}

# The operator splits commands at blanks, inserts flags before | & ; and escapes quotes, $ and `. Words survive that.
WORD: Final = re.compile(r"""[^\s'"\\$`|&;=,]+""")
_SHOWN_KEYS = frozenset(
    {"name", "namespace", "image", "mountPath", "mountPoint", "claimName"}
    | {"type", "componentType", "subComponentType", "backendFramework"}
)


def text_of(value: Any) -> str:
    """A number or a map where a string belongs is refused by the API server, but is no less private."""
    return value if isinstance(value, str) else json.dumps(value)


def leaves(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from leaves(item)
    elif value is not None:
        yield text_of(value)


def is_record(key: str, value: str) -> bool:
    return key in _RECORDS and _RECORDS[key].fullmatch(value) is not None


class Written:
    """The private values of some DGDs, each with where it was written."""

    def __init__(self, bodies: Iterable[Json] = (), helm_values: Iterable[Json] = ()) -> None:
        self.named: dict[str, dict[str, set[str | None]]] = {}
        """Env, header or annotation name, to value, to the components that set it (None: the whole DGD)."""
        self.commands: list[list[str]] = []
        self.components: set[str] = set()
        self.helm: set[str] = set(leaves(list(helm_values)))
        self._bodies = tuple(bodies)
        for body in self._bodies:
            self._visit(body, None)

    @cached_property
    def arguments(self) -> frozenset[str]:
        return frozenset[str]().union(*self.commands)

    @cached_property
    def values(self) -> frozenset[str]:
        return self.arguments.union(self.helm, *self.named.values())

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(WORD.findall(" ".join(self.arguments)))

    @cached_property
    def neighbours(self) -> frozenset[tuple[str, ...]]:
        """Each two words that follow each other in a command, and each word that is a command by itself."""
        commands = [WORD.findall(" ".join(command)) for command in self.commands]
        alone = (tuple(words) for words in commands if len(words) == 1)
        return frozenset[tuple[str, ...]](alone).union(*map(pairwise, commands))

    @cached_property
    def shown(self) -> str:
        """Names, images and mount points, which reports print. A value that is part of one is no secret."""
        return "\n".join(set(_shown_in([{**body, "status": None} for body in self._bodies])))

    def _visit(self, node: Any, component: str | None) -> None:
        if type(node) is list:
            for item in node:
                self._visit(item, component)
        elif type(node) is dict:
            for key, value in node.items():
                if key in COMMANDS:
                    self.commands.append(list(leaves(value)))
                elif key in NAMED_VALUES:
                    self._named_values(value, component)
                elif type(value) is str or key in LABEL_MAPS:
                    continue
                elif key == "annotations" and type(value) is dict:
                    self._annotations(value, component)
                elif key == "services" and type(value) is dict and component is None:
                    self._components(value.items())
                elif key == "components" and type(value) is list and component is None:
                    self._components((str(item.get("name")), item) for item in value if type(item) is dict)
                else:
                    self._visit(value, component)

    def _components(self, components: Iterable[tuple[str, Any]]) -> None:
        for name, spec in components:
            self.components.add(name)
            self._visit(spec, name)

    def _add(self, name: str, value: str, component: str | None) -> None:
        self.named.setdefault(name, {}).setdefault(value, set()).add(component)

    def _named_values(self, entries: Any, component: str | None) -> None:
        for entry in entries if type(entries) is list else [entries]:
            if type(entry) is not dict or "name" not in entry:
                self.commands += ([leaf] for leaf in leaves(entry))
            elif entry.get("value") is not None:
                self._add(str(entry["name"]), text_of(entry["value"]), component)

    def _annotations(self, annotations: Json, component: str | None) -> None:
        for key, value in annotations.items():
            text = text_of(value)
            if not is_record(key, text):
                self._add(key, text, component)
            if EMBEDDING_ANNOTATION.search(key):
                # Conversion brings what is kept here back into the spec.
                with suppress(orjson.JSONDecodeError):
                    self._visit(orjson.loads(text), component)


def _shown_in(node: Any) -> Iterator[str]:
    if isinstance(node, list):
        for item in node:
            yield from _shown_in(item)
    elif isinstance(node, dict):
        for key, value in node.items():
            if key == "services" and isinstance(value, dict):
                yield from value
            if key in _SHOWN_KEYS and isinstance(value, str):
                yield value
            elif key != "annotations":
                yield from _shown_in(value)
