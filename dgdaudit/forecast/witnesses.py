"""For a bug report: the smallest DGD that still shows each kind of finding, with nothing of its owner left in it."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

import orjson

from dgdaudit.audit import rules
from dgdaudit.audit.results import Result, Verdict, Witness
from dgdaudit.forecast.attempts import as_authored
from dgdaudit.forecast.forecaster import Forecaster
from dgdaudit.forecast.scenario import Scenario
from dgdaudit.forecast.shrink import shrink
from dgdaudit.model.inputs import Manifest, Provider
from dgdaudit.model.objects import Json, without

_Kind = tuple[str, tuple[str, ...], str, str]
_Test = Callable[[Json], bool]
_WORD = re.compile(r"[^\W_]+")
_TOLD_BY_ANY_DGD = (rules.STEP_REFUSED.id, rules.RUNTIME_UNSUPPORTED.id)


def witnesses(results: Sequence[Result], scenario: Scenario) -> Iterator[Witness]:
    examples: dict[_Kind, list[tuple[Json, str]]] = {}
    for result in results:
        for kind, provider in _kinds(result).items():
            examples.setdefault(kind, []).append((result.manifest.body, provider))
    for kind, found in examples.items():
        dgd, provider = min(found, key=lambda example: len(orjson.dumps(example[0])))
        sides = scenario.sides if scenario.sides.provider_known else scenario.sides.under(Provider(provider))
        forecaster = Forecaster(replace(scenario, sides=replace(sides, provider_known=True)))

        def shows(candidate: Json, kind: _Kind = kind, forecaster: Forecaster = forecaster) -> bool:
            return kind in _kinds(forecaster.result(Manifest(candidate, "")))

        authored = without(as_authored(dgd), "status")
        smallest = shrink(authored if shows(authored) else dgd, shows)
        yield Witness(*kind, provider, _anonymised(_without_spare_words(smallest, shows), shows))


def _kinds(result: Result) -> dict[_Kind, str]:
    """Each with a provider under which it shows."""
    return {
        (finding.rule, tuple(change.name for change in finding.changes), upgrade.old, upgrade.new): upgrade.provider
        for upgrade in reversed(result.upgrades)
        for finding in upgrade.findings
        if finding.verdict not in (Verdict.SAFE, Verdict.UNKNOWN) and finding.rule not in _TOLD_BY_ANY_DGD
    }


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        yield from value
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _texts(item)
    elif isinstance(value, str):
        yield value


def _rewritten(value: Any, rewrite: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {rewrite(key): _rewritten(item, rewrite) for key, item in value.items()}
    if isinstance(value, list):
        return [_rewritten(item, rewrite) for item in value]
    return rewrite(value) if isinstance(value, str) else value


def _without_spare_words(dgd: Json, shows: _Test) -> Json:
    """Shortens each shell line to the words that matter."""
    for line in {text for text in _texts(dgd) if len(text.split()) > 1}:
        words = line.split()
        for position in reversed(range(len(words))):
            fewer = words[:position] + words[position + 1 :]
            candidate = _swapped(dgd, line, " ".join(fewer))
            if fewer and shows(candidate):
                dgd, words, line = candidate, fewer, " ".join(fewer)
    return dgd


def _swapped(dgd: Json, old: str, new: str) -> Json:
    swapped: Json = _rewritten(dgd, lambda text: new if text == old else text)
    return swapped


def _anonymised(dgd: Json, shows: _Test) -> Json:
    """Every text, and then every word, is replaced wherever it stands. What resists has a meaning to the operator."""
    fixed = {*dgd, dgd["apiVersion"], dgd["kind"], *dgd["metadata"]}
    aliases = (f"x{number}" for number in count(1))
    alias, given = next(aliases), set()
    for text in dict.fromkeys(_texts(dgd)):
        if text and text not in fixed and shows(candidate := _swapped(dgd, text, alias)):
            given.add(alias)
            dgd, alias = candidate, next(aliases)
    for text in [text for text in dict.fromkeys(_texts(dgd)) if text not in fixed | given]:
        for word in dict.fromkeys(_WORD.findall(text)):
            # As long as the word if need be, since the length of a name can be the finding.
            for stand_in in (alias, alias.ljust(len(word), "x"), "1" * len(word)):
                other = _WORD.sub(lambda match: stand_in if match[0] == word else match[0], text)  # noqa: B023
                if other != text and shows(candidate := _swapped(dgd, text, other)):
                    dgd, text, alias = candidate, other, next(aliases)
                    break
    return dgd
