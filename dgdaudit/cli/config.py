"""`.dgdaudit.yaml`: defaults for options, and waivers."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from dgdaudit.audit.gate import FailOn
from dgdaudit.audit.waivers import Waiver
from dgdaudit.manifests.documents import read_mapping
from dgdaudit.model.errors import FileError
from dgdaudit.model.inputs import Provider
from dgdaudit.model.objects import Json

DEFAULT_FILE = Path(".dgdaudit.yaml")
FORMAT_VERSION = 1


@dataclass(frozen=True, slots=True)
class Config:
    file: Path | None = None
    old: str | None = None
    new: str | None = None
    origin: str | None = None
    namespace: str | None = None
    provider: Provider | None = None
    values: tuple[Path, ...] = ()
    from_values: tuple[Path, ...] = ()
    to_values: tuple[Path, ...] = ()
    assignments: tuple[str, ...] = ()
    pull_secrets: tuple[str, ...] = ()
    fail_on: FailOn = FailOn.ROLLS
    allow_unknown: bool = False
    waivers: tuple[Waiver, ...] = ()


Readers = dict[str, tuple[str, Callable[[Any], Any]]]
"""For each key of the file: the field that it fills, and how its value is read."""


def load_config(path: Path | None) -> Config:
    if path is None and not DEFAULT_FILE.exists():
        return Config()
    file = path or DEFAULT_FILE

    def files(value: Any) -> tuple[Path, ...]:
        return tuple(file.parent / name for name in _texts(value))

    readers: Readers = {
        "version": ("version", _version),
        "from": ("old", _release),
        "to": ("new", _release),
        "origin": ("origin", _release),
        "namespace": ("namespace", _text),
        "provider": ("provider", lambda value: Provider(_one_of(value, Provider))),
        "values": ("values", files),
        "from-values": ("from_values", files),
        "to-values": ("to_values", files),
        "set": ("assignments", _texts),
        "pull-secrets": ("pull_secrets", _texts),
        "fail-on": ("fail_on", lambda value: FailOn(_one_of(value, FailOn))),
        "allow-unknown": ("allow_unknown", _flag),
        "waivers": ("waivers", _waivers),
    }
    try:
        fields = _fields(read_mapping(file), readers)
    except ValueError as error:
        raise FileError(str(file), None, str(error)) from None
    fields.pop("version", None)
    return Config(file, **fields)


def _fields(mapping: Json, readers: Readers) -> Json:
    fields = {}
    for key, value in mapping.items():
        name, read = readers[_one_of(key, readers, "key")]
        try:
            if value is not None:
                fields[name] = read(value)
        except ValueError as error:
            raise ValueError(f"{key}: {error}") from None
    return fields


def _waivers(entries: Any) -> tuple[Waiver, ...]:
    if not isinstance(entries, list):
        raise ValueError("must be a list")
    readers: Readers = {
        "rule": ("rule", _rule),
        "reason": ("reason", _text),
        "dgd": ("dgd", _text),
        "from": ("old", _release_pattern),
        "to": ("new", _release_pattern),
        "path": ("path", _text),
        "expires": ("expires", _day),
    }
    waivers = []
    for number, entry in enumerate(entries, 1):
        try:
            fields = _fields(entry if isinstance(entry, dict) else {}, readers)
            if missing := [key for key in ("rule", "reason") if not fields.get(key, "").strip()]:
                raise ValueError(f"needs a {' and a '.join(missing)}")
        except ValueError as error:
            raise ValueError(f"number {number}: {error}") from None
        waivers.append(Waiver(**fields))
    return tuple(waivers)


def _one_of(value: Any, choices: Iterable[str], what: str = "value") -> str:
    known = list(map(str, choices))
    if value in known:
        return str(value)
    close = get_close_matches(str(value), known, 1)
    raise ValueError(
        f"unknown {what} `{value}`; " + (f"did you mean `{close[0]}`?" if close else f"use {', '.join(known)}")
    )


def _rule(value: Any) -> str:
    from dgdaudit.audit.catalogue import ALL_RULES

    return str(value) if "*" in _text(value) else _one_of(value, ALL_RULES, "rule")


def _version(value: Any) -> None:
    if value != FORMAT_VERSION:
        raise ValueError(f"this dgdaudit reads version {FORMAT_VERSION}; upgrade it")


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise ValueError("must be text; put it in quotes")
    return value


def _release(value: Any) -> str:
    if not isinstance(value, str):
        raise ValueError("YAML reads this as a number, in which 1.10 is 1.1; write it in full, as 1.5.0")
    return value


def _release_pattern(value: Any) -> str:
    from dgdaudit.catalog.releases import catalog

    known = catalog().find(_release(value))
    return known.name if known else str(value)


def _texts(value: Any) -> tuple[str, ...]:
    return tuple(map(_text, value if isinstance(value, list) else [value]))


def _flag(value: Any) -> bool:
    if not isinstance(value, bool):
        raise ValueError("must be true or false")
    return value


def _day(value: Any) -> date:
    try:
        return date.fromisoformat(str(value))
    except ValueError:
        raise ValueError("must be a date, as 2027-03-31") from None
