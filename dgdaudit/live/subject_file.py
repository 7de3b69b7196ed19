"""Reads a subject file: any operator, described in a few lines of YAML. docs/other-operators.md has the format."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from string import Template
from typing import Any

from dgdaudit.live.control_plane import ControlPlane
from dgdaudit.live.custom_operator import AT_START, CustomOperator, ReadProof
from dgdaudit.live.reconciles import Reconcile, controller_runtime_reconciles
from dgdaudit.live.subject import Subject
from dgdaudit.manifests.documents import read_mapping
from dgdaudit.model.errors import FileError
from dgdaudit.model.objects import Json, dig

_TOP = {
    "resource": dict,
    "proof": dict | str,
    "failure": dict,
    "quiet": int | float,
    "both": dict,
    "from": dict,
    "to": dict,
}
_SIDE = {"name": str, "command": list, "env": dict, "crds": list, "webhooks": list}
_PROOF = {"reconciled": str, "failed": str, "began": str}
_FAILURE = {"field": str, "equals": str, "message": str}


@dataclass(frozen=True, slots=True)
class Side:
    """What the command line says of one side."""

    name: str | None = None
    manager: Path | None = None
    source: Path | None = None


def read_subject(file: Path, old: Side, new: Side) -> Subject[ControlPlane]:
    try:
        facts = _section(read_mapping(file), "", _TOP, required=("resource", "proof"))
        resource = _section(facts["resource"], "resource.", {"group": str, "kind": str}, required=("group", "kind"))
        proof = _proof(facts["proof"], resource["kind"])
        operators = [_operator(facts, key, side, file, proof) for key, side in (("from", old), ("to", new))]
        if operators[0].name == operators[1].name:
            operators[1].name += "+new"
        failure = "failure" in facts and _section(facts["failure"], "failure.", _FAILURE, required=("field", "equals"))
    except ValueError as error:
        raise FileError(str(file), None, str(error)) from None

    def failure_of(stored: Json) -> str | None:
        if not failure or dig(stored, *failure["field"].split(".")) != failure["equals"]:
            return None
        return str(dig(stored, *failure.get("message", "").split(".")) or f"{failure['field']} is {failure['equals']}")

    return Subject(resource["group"], resource["kind"], operators, failure=failure_of, quiet=facts.get("quiet", 1))


def _section(section: Json, prefix: str, types: Mapping[str, Any], required: Iterable[str] = ()) -> Json:
    given = {key: value for key, value in section.items() if value is not None}
    for key, value in given.items():
        if key not in types:
            hint = "".join(f"; did you mean {match}?" for match in get_close_matches(key, types, 1))
            raise ValueError(f"unknown key {prefix}{key}{hint}")
        if not isinstance(value, types[key]):
            wanted = {str: "text", list: "a list", int | float: "a number"}.get(types[key], "a mapping")
            raise ValueError(f"{prefix}{key} must be {wanted}")
    for key in required:
        if not given.get(key):
            raise ValueError(f"{prefix}{key} is missing")
    return given


def _proof(written: Json | str, kind: str) -> ReadProof:
    if written == "controller-runtime":
        return controller_runtime_reconciles
    if isinstance(written, str):
        raise ValueError("proof must be `controller-runtime`, or a mapping of log patterns")
    patterns = {}
    for key, text in _section(written, "proof.", _PROOF, required=("reconciled",)).items():
        try:
            patterns[key] = re.compile(text)
        except re.error as error:
            raise ValueError(f"proof.{key} is not a regular expression: {error}") from None
        if not {"namespace", "name"} <= patterns[key].groupindex.keys():
            raise ValueError(f"proof.{key} needs the groups (?P<namespace>...) and (?P<name>...)")

    def read(lines: Iterable[str]) -> Iterator[Reconcile]:
        for line in lines:
            # Failure first: a line that both patterns match must not count as proof.
            for key in ("failed", "reconciled", "began"):
                if key in patterns and (match := patterns[key].search(line)):
                    error = (match.groupdict().get("error") or line) if key == "failed" else None
                    yield Reconcile(kind, f"{match['namespace']}/{match['name']}", key != "began", error)
                    break

    return read


def _operator(facts: Json, key: str, side: Side, file: Path, proof: ReadProof) -> CustomOperator:
    written = _section(facts.get("both", {}), "both.", _SIDE) | _section(facts.get(key, {}), f"{key}.", _SIDE)
    _section(written, f"{key}.", _SIDE, required=("command", "crds"))
    given = {name: str(path.absolute()) for name, path in (("manager", side.manager), ("source", side.source)) if path}

    def checked(value: Any) -> str:
        if isinstance(value, dict | list) or value is None:
            raise ValueError(f"{key}: expected a word, and found {value!r}")
        text = str(value).lower() if isinstance(value, bool) else str(value)
        if not Template(text).is_valid():
            raise ValueError(f"{key}: write $$ for a plain $ in {text!r}")
        for name in Template(text).get_identifiers():
            if name in ("manager", "source") and name not in given:
                raise ValueError(f"it uses ${{{name}}}, so --{key}-{name} is needed")
            if name not in (*given, *AT_START):
                raise ValueError(f"{key}: unknown placeholder ${{{name}}}; write $$ for a plain $")
        return text

    def manifests(field: str) -> list[str | list[str] | Json]:
        entries: list[str | list[str] | Json] = []
        for entry in written.get(field, []):
            if isinstance(entry, dict) and "kind" not in entry:
                command = _section(entry, f"{key}.{field}.", {"command": list}, required=("command",))["command"]
                entries.append([checked(word) for word in command])
            else:
                entries.append(entry if isinstance(entry, dict) else checked(entry))
        return entries

    return CustomOperator(
        name=side.name or written.get("name") or {"from": "old", "to": "new"}[key],
        folder=file.absolute().parent,
        command=[checked(word) for word in written["command"]],
        env={name: checked(value) for name, value in written.get("env", {}).items()},
        crds=manifests("crds"),
        webhooks=manifests("webhooks"),
        placeholders=given,
        proof=proof,
    )
