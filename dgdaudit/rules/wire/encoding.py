"""The bytes that Go's encoding/json writes: orjson's, but for five escapes and the spelling of some floats."""

import re
from decimal import Decimal

import orjson

_HTML_ESCAPES = ((b"<", rb"\u003c"), (b">", rb"\u003e"), (b"&", rb"\u0026"))
_LINE_ESCAPES = (("\u2028".encode(), rb"\u2028"), ("\u2029".encode(), rb"\u2029"))
# Two patterns that each start with a literal are several times quicker than one with a choice.
_has_exponent = re.compile(rb"e[-+]?\d+(?:[,\]}]|\Z)").search
_has_point_zero = re.compile(rb"\.0(?:[,\]}]|\Z)").search
_DIGITS_TO_ZERO = bytes.maketrans(b"123456789", b"0" * 9)
_STRING_OR_FLOAT = re.compile(rb'"(?:[^"\\]|\\.)*+"|(-?\d++[.e][-+.e\d]+)')


def encode(value: object, *, sort_keys: bool = False) -> bytes:
    text = orjson.dumps(value, option=orjson.OPT_SORT_KEYS if sort_keys else 0)
    if (b"0e" in text.translate(_DIGITS_TO_ZERO) and _has_exponent(text)) or _has_point_zero(text):
        text = _STRING_OR_FLOAT.sub(lambda token: _float(float(token[1])) if token[1] else token[0], text)
    for character, escape in _HTML_ESCAPES if text.isascii() else _HTML_ESCAPES + _LINE_ESCAPES:
        text = text.replace(character, escape)
    return text


def _float(number: float) -> bytes:
    shortest = Decimal(repr(number)).normalize()
    return format(shortest, "f" if not number or 1e-6 <= abs(number) < 1e21 else "e").encode()
