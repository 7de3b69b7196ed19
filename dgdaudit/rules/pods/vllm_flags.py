"""The vLLM flags that the operator reads. Older releases see one spelling of each, and the first of a repeated one."""

import re
from itertools import pairwise

from dgdaudit.model.release import Release
from dgdaudit.rules.pods.commands import mentions, parse_int, words
from dgdaudit.rules.pods.draft import choose

TENSOR_PARALLEL = "--tensor-parallel-size"
PIPELINE_PARALLEL = "--pipeline-parallel-size"
DATA_PARALLEL = "--data-parallel-size"
DATA_PARALLEL_BACKEND = "--data-parallel-backend"
EXECUTOR = "--distributed-executor-backend"
ELASTIC_EP = "--enable-elastic-ep"

_SHORT = {"-tp": TENSOR_PARALLEL, "-pp": PIPELINE_PARALLEL, "-dp": DATA_PARALLEL, "-dpb": DATA_PARALLEL_BACKEND}
_TAKES_VALUE = frozenset({*_SHORT.values(), EXECUTOR})
_SHELL_TAIL = re.compile(r"[;&|<>()].*")
_SPELLINGS = "vllm-flag-spellings"
_LAST_WINS = "vllm-last-flag-wins"


class Flags:
    def __init__(self, parts: list[str], release: Release) -> None:
        self._release = release
        self._written = words(parts)
        self._canonical = _canonical(self._written)

    def has(self, flag: str) -> bool:
        return choose(self._release, _SPELLINGS, before=flag in self._written, after=flag in self._canonical)

    def size(self, flag: str) -> int:
        written, canonical = _sizes(self._written, flag), _sizes(self._canonical, flag)
        sizes = choose(self._release, _SPELLINGS, before=written, after=canonical) or [1]
        return choose(self._release, _LAST_WINS, before=sizes[0], after=sizes[-1])

    def selects(self, flag: str, value: str) -> bool:
        values = _values(self._canonical, flag)
        spellings = [flag, *(short for short, long in _SHORT.items() if long == flag)]
        loosely = any(mentions(self._written, spelling, value) for spelling in spellings)
        if not choose(self._release, _SPELLINGS, before=loosely, after=value in values):
            return False
        return not (value in values and values[-1] != value and self._release.has(_LAST_WINS))


def _values(tokens: list[str], flag: str) -> list[str]:
    return [value for name, value in pairwise(tokens) if name == flag]


def _sizes(tokens: list[str], flag: str) -> list[int]:
    return [size for value in _values(tokens, flag) if (size := parse_int(value)) is not None]


def _canonical(written: list[str]) -> list[str]:
    """Each known flag in its long, dashed form, with its value as the next token."""
    tokens: list[str] = []
    for word in written:
        if not word.startswith("-"):
            tokens.append(_SHELL_TAIL.sub("", word) if tokens[-1:] == [EXECUTOR] else word)
            continue
        name, equals, value = word.partition("=")
        flag = _SHORT.get(name) or name.replace("_", "-")
        if not equals:
            tokens.append(flag)
        elif flag in _TAKES_VALUE and not value.startswith("--"):
            tokens += (flag, _SHELL_TAIL.sub("", value) if flag in (EXECUTOR, DATA_PARALLEL_BACKEND) else value)
        else:
            tokens.append(word)
    return tokens
