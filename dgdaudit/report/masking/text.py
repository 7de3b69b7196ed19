"""Masking inside strings, where no field name says which part the user wrote."""

import json
import re
from base64 import b64encode
from functools import cached_property, lru_cache
from typing import Final

from dgdaudit.report.masking.tokens import TOKEN, Tokens
from dgdaudit.report.masking.written import WORD, Written

PLAIN: Final = re.compile(r"\d{1,5}|[a-z]{1,3}|true|false", re.IGNORECASE)
"""So common that the operator's use of one says nothing about the user's."""

# The operator's and Kubernetes' own vocabulary: masking it would hide the finding and protect nothing.
_LAUNCHER = re.compile(
    r"(/bin/)?(ba)?sh|python3?|exec|-l?c|-m|dynamo\.(frontend|planner|vllm|sglang|trtllm)",
)
VOCABULARY: Final = frozenset(
    {
        *("kubernetes", "operator", "component", "container", "deployment", "namespace", "template", "disabled"),
        *(
            "frontend",
            "worker",
            "prefill",
            "decode",
            "planner",
            "main",
            "default",
            "Always",
            "Never",
            "IfNotPresent",
            "ClusterIP",
            "Recreate",
        ),
        *("RollingUpdate", "NoSchedule", "Exists", "Fail", "Ignore"),
    }
)
_HARMLESS = VOCABULARY | {"true", "false", "0", "1"}
_ORDINARY = re.compile(r"\d{1,5}|[a-z]{1,6}|-[a-z]")
_FLAG = re.compile(r"--?[a-z]+(-[a-z]+)*")
_PIECE = re.compile(r"[A-Za-z0-9][A-Za-z0-9_+-]{4,}[A-Za-z0-9]")
_MIXED = re.compile(r"[A-Za-z].*\d|\d.*[A-Za-z]", re.DOTALL)
_QUOTATION = re.compile(r'"((?:[^"\\\n]|\\.)*)"')
_SINGLE_QUOTATION = re.compile(r"(?<!\w)'([^'\n]*)'(?!\w)")
_EDGE = frozenset("\\$`|&;=,")


@lru_cache(maxsize=1 << 16)
def _spellings(value: str) -> frozenset[str]:
    """What gives a value away in any text: itself, as Go quotes it, and its parts that look like keys."""
    found = {piece for piece in _PIECE.findall(value) if len(piece) >= 16 or _MIXED.search(piece)}
    if len(value) >= 8 or (len(value) >= 5 and _MIXED.search(value)):
        found |= {value, json.dumps(value, ensure_ascii=False)[1:-1], json.dumps(value)[1:-1]}
    # A flag is told from a passphrase by its leading dash.
    return frozenset(
        text
        for text in found - VOCABULARY
        if not (_LAUNCHER.fullmatch(text) or _FLAG.fullmatch(text) or text.isspace())
    )


class TextMasker:
    def __init__(self, written: Written, tokens: Tokens) -> None:
        self.written, self.tokens = written, tokens
        self._scrubbed: dict[str, str] = {}

    @cached_property
    def _telltales(self) -> frozenset[str]:
        # A chart puts values into Secrets, encoded.
        encoded = (b64encode(value.encode(errors="replace")).decode() for value in self.written.helm if len(value) > 5)
        return frozenset(encoded).union(*map(_spellings, self.written.values))

    def scrub(self, text: str) -> str:
        """Masks what could only have come from the user, and leaves short common values alone."""
        if len(text) < 5:
            return text
        if text not in self._scrubbed:
            hits = [telltale for telltale in self._telltales if telltale in text]
            self._scrubbed[text] = self.tokens.in_urls(self._replace(text, hits) if hits else text)
        return self._scrubbed[text]

    def _replace(self, text: str, hits: list[str]) -> str:
        spans = sorted(
            match.span() for hit in hits if hit not in self.written.shown for match in re.finditer(re.escape(hit), text)
        )
        taken = [match.span() for match in TOKEN.finditer(text)]
        merged: list[tuple[int, int]] = []
        for start, end in spans:
            if any(first <= start and end <= last for first, last in taken):
                continue
            if merged and start < merged[-1][1]:
                start, previous_end = merged.pop()
                end = max(end, previous_end)
            merged.append((start, end))
        return self._splice(text, merged)

    def _splice(self, text: str, spans: list[tuple[int, int]]) -> str:
        parts, position = [], 0
        for start, end in spans:
            parts += [text[position:start], self.tokens.of(text[start:end])]
            position = end
        return "".join([*parts, text[position:]])

    def prose(self, text: str) -> str:
        """A message or a log. Kubernetes and charts quote what they refuse, so even a short value is masked there."""
        text = _SINGLE_QUOTATION.sub(self._masked_inside, text) if "'" in text else text
        return self.scrub(_QUOTATION.sub(self._quotation, text) if '"' in text else text)

    def _quotation(self, match: re.Match[str]) -> str:
        quoted = match[1]
        if '\\"' in quoted:  # A JSON log line holds a message, which holds a quotation.
            return '"' + self.prose(quoted.replace('\\"', '"')).replace('"', '\\"') + '"'
        return self._masked_inside(match)

    def _masked_inside(self, match: re.Match[str]) -> str:
        mark, quoted = match[0][0], match[1]
        private = (quoted in self.written.values or quoted in self.written.words) and quoted not in _HARMLESS
        if not private or _LAUNCHER.fullmatch(quoted) or quoted in self.written.shown.split("\n"):
            return match[0]
        return mark + self.tokens.of(quoted) + mark

    def command(self, argument: str, previous: str = "", following: str = "") -> str:
        """One element of a command, which the operator may have joined, quoted or added flags to."""
        if argument in self.written.arguments and not (_ORDINARY.fullmatch(argument) or _LAUNCHER.fullmatch(argument)):
            return self.tokens.of(argument)
        matches = list(WORD.finditer(argument))
        words = [["", *WORD.findall(previous)][-1], *(match[0] for match in matches), *WORD.findall(following)[:1], ""]
        runs: list[tuple[int, int]] = []
        running = False
        for position, match in enumerate(matches):
            users = self._is_users(*words[position : position + 3])
            if users:
                start, end = match.span()
                while start > (runs[-1][1] if runs else 0) and argument[start - 1] in _EDGE:
                    start -= 1
                while end < len(argument) and argument[end] in _EDGE:
                    end += 1
                runs.append((runs.pop()[0] if running else start, end))
            running = users
        return self.scrub(self._splice(argument, runs))

    def _is_users(self, previous: str, word: str, following: str) -> bool:
        if word not in self.written.words or _LAUNCHER.fullmatch(word):
            return False
        # The operator writes "2" and "sleep" too. Such a word is the user's only beside one that the user put there.
        company = {(word,), (previous, word), (word, following)}
        return not _ORDINARY.fullmatch(word) or not company.isdisjoint(self.written.neighbours)
