"""The user's values that the new chart no longer reads, found by altering each and rendering again.

Helm passes over a key that no template asks for without a word, and reading the templates cannot tell either: they hand
whole maps to helpers and to toYaml.
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from dgdaudit.audit.chart import rules
from dgdaudit.audit.chart.sides import ChartSide, leaves, some
from dgdaudit.audit.results import Finding, Verdict
from dgdaudit.model.objects import Json

MAX_TRIED = 500

Keys = tuple[str, ...]


def value_findings(old: ChartSide, new: ChartSide) -> Iterator[Finding]:
    given = {keys: value for keys, value in leaves(new.values) if value is not None and _is_rendered(keys, new)}
    tried, rest = list(given)[:MAX_TRIED], list(given)[MAX_TRIED:]

    def unread(side: ChartSide, candidates: list[Keys]) -> list[Keys]:
        with ThreadPoolExecutor(4) as pool:
            read = pool.map(lambda keys: side.reads(_altered(side.values, keys, given[keys])), candidates)
            return [keys for keys, is_read in zip(candidates, read, strict=True) if not is_read]

    ignored = unread(new, tried)
    idle = unread(old, ignored)
    for path in (_dotted(keys) for keys in ignored if keys not in idle):
        message = f"The old chart reads your value {path}. The new one ignores it."
        yield rules.VALUE_IGNORED.finding(message, path=path)
    if idle:
        message = f"These values change nothing that either chart renders: {some(map(_dotted, idle))}."
        yield rules.VALUE_IDLE.finding(message, remedy="They may be misspelt, or belong to a feature that is off.")
    if rest:
        message = f"Only {MAX_TRIED} values are tried. Not checked: {some(map(_dotted, rest))}."
        yield rules.VALUE_IGNORED.finding(
            message, verdict=Verdict.UNKNOWN, remedy="Give only the values that differ from the defaults."
        )


def _is_rendered(keys: Keys, new: ChartSide) -> bool:
    """A dependency that is off, or was not at hand, reads nothing. Where that matters it has a finding of its own."""
    subchart = new.subcharts.get(keys[0])
    return subchart is None or (subchart.enabled and subchart.unrendered is None)


def _dotted(keys: Keys) -> str:
    return ".".join(key.replace(".", "\\.") for key in keys)


def _altered(values: Any, keys: Keys, leaf: Any) -> Any:
    if keys:
        parent: Json = values if isinstance(values, dict) else {}
        return parent | {keys[0]: _altered(parent.get(keys[0]), keys[1:], leaf)}
    if isinstance(leaf, bool):
        return not leaf
    if isinstance(leaf, list):
        return [] if leaf else ["altered"]
    return leaf + 1 if isinstance(leaf, int | float) else f"{leaf}altered"
