"""Positive proof of a reconcile, read from an operator's log."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import orjson

CONTROLLER_RUNTIME_FLAGS = ("--zap-encoder=json", "--zap-log-level=5", "--zap-stacktrace-level=panic")
"""At level 5, controller-runtime itself logs the beginning and the end of every reconcile."""
_SOON = re.compile(r"Reconcile done, requeueing( after ([\d.]+[nµm]s|[12](\.\d+)?s))?")


@dataclass(frozen=True, slots=True)
class Reconcile:
    kind: str
    key: str
    """`namespace/name`."""
    finished: bool = True
    error: str | None = None
    final: bool = False
    """Its error will not be tried again."""
    again: bool = False
    """It asked to be run again at once, so it has more to do."""
    unsupported: str | None = None
    """Why a simulated operator cannot tell what the real one would do."""


def controller_runtime_reconciles(lines: Iterable[str]) -> Iterator[Reconcile]:
    for line in lines:
        if '"msg":"Reconcil' not in line:
            continue
        try:
            entry = orjson.loads(line)
            kind, message = entry["controllerKind"], entry["msg"]
            key = f"{entry['namespace']}/{entry['name']}"
        except (ValueError, KeyError):
            continue
        if not entry["namespace"]:
            continue
        if message == "Reconciling":
            yield Reconcile(kind, key, finished=False)
        elif message == "Reconciler error":
            error = str(entry.get("error"))
            yield Reconcile(kind, key, error=error, final=error.startswith("terminal error"))
        elif message.startswith(("Reconcile successful", "Reconcile done")):
            yield Reconcile(kind, key, again=bool(_SOON.fullmatch(message)))
