"""Tokens that stand in for values, and the credentials that a URL can carry."""

import re
from typing import Final

TOKEN: Final = re.compile(r"<masked-\d+>")
SECRET_NAME: Final = re.compile(r"token|secret|passw|pwd|credential|signature|auth|key$|^sig$", re.IGNORECASE)

# A password may hold "/" and "@", but host:port/image@sha256:... is an image reference.
_USER_INFO = re.compile(r"(?<=://)(?:[^\s/:\"]*:[^\s\"]{0,4096}|[^\s/\"]+)(?=@(?!sha256:))")
_PARAMETER = re.compile(r"([?&]([\w.-]+)=)([^\s&\"']+)")


class Tokens:
    """Numbers values in the order met, so that a token says nothing about its value, not even its length."""

    def __init__(self) -> None:
        self._tokens: dict[str, str] = {}

    def of(self, value: str) -> str:
        if not value:
            return value
        if value not in self._tokens:
            self._tokens[value] = f"<masked-{len(self._tokens) + 1}>"
        return self._tokens[value]

    def in_urls(self, text: str) -> str:
        if "://" not in text and "?" not in text:
            return text
        text = _USER_INFO.sub(lambda match: self._once(match[0]), text)
        return _PARAMETER.sub(
            lambda match: match[1] + self._once(match[3]) if SECRET_NAME.search(match[2]) else match[0], text
        )

    def _once(self, text: str) -> str:
        return text if TOKEN.fullmatch(text) else self.of(text)
