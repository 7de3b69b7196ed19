"""Kubernetes quantities ("500m", "1.5Gi"), and the spelling that apimachinery gives them back in."""

import re
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

_QUANTITY = re.compile(r"([+-]?)0*+([0-9]*)(?:\.([0-9]*))?(?:([KMGTPE]i)|([numkMGTPE]?)|[eE]([+-]?[0-9]+))")
_HAS_DIGITS = re.compile(r"[+-]?\.?[0-9]")
_BINARY = ("", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei")
_DECIMAL = dict(zip(("n", "u", "m", "", "k", "M", "G", "T", "P", "E"), range(-9, 19, 3), strict=True))
_DECIMAL_SUFFIX = {exponent: suffix for suffix, exponent in _DECIMAL.items()}
_NANO = 10**9
_LARGEST_BINARY = (2**63 - 1) * _NANO
_LONGEST = 1000
"""Of the text, and of an exponent. The numbers beyond would take minutes to work out."""


class _Quantity(NamedTuple):
    nanos: int
    binary: bool
    scientific: bool
    verbatim: str | None
    """apimachinery keeps any text that passes its quick test for being canonical, such as "+1" and "1.500"."""


@lru_cache(maxsize=4096, typed=True)
def quantity_value(quantity: str | float) -> Fraction:
    return Fraction(_parse(quantity).nanos, _NANO)


@lru_cache(maxsize=4096, typed=True)
def canonical_quantity(quantity: str | float) -> str:
    nanos, binary, scientific, verbatim = _parse(quantity)
    if verbatim or not nanos:
        return verbatim or "0"
    if binary and nanos % _NANO == 0 and abs(nanos) >= 1024 * _NANO:
        number, power = _without_factors(nanos // _NANO, 1024)
        return f"{number}{_BINARY[power]}"
    number, thousands = _without_factors(nanos, 1000)
    exponent = 3 * thousands - 9
    # Past "E" apimachinery has no suffix, and writes none.
    return f"{number}e{exponent}" if scientific and exponent else f"{number}{_DECIMAL_SUFFIX.get(exponent, '')}"


def _parse(quantity: str | float) -> _Quantity:
    text = str(int(quantity) if isinstance(quantity, float) and quantity.is_integer() else quantity).strip()
    parts = _QUANTITY.fullmatch(text) if 0 < len(text) <= _LONGEST else None
    if not parts or abs(int(parts[6] or 0)) > _LONGEST:
        raise ValueError(f"{quantity!r} is not a quantity such as 2, 500m or 16Gi")
    sign, whole, fraction, binary, decimal, scientific = parts.groups("")
    digits = (whole or "0") + fraction
    scale = (int(scientific) if scientific else _DECIMAL[decimal]) - len(fraction)
    power = _BINARY.index(binary)
    exact = int(digits) * 1024**power * Fraction(10) ** (scale + 9)
    nanos = -(-exact // 1)  # Rounded up, so that a tiny request is never none.
    if binary:
        nanos = min(nanos, _LARGEST_BINARY)
        small = not fraction and len(digits) + 3 * power <= 14
        verbatim = small and int(digits) % 8 != 0
    else:
        small = len(digits) <= 18 and scale >= -9
        verbatim = small and scale % 3 == 0 and bool(whole) and digits[-3:] != "000"
    # A bare suffix such as "Gi" counts as zero, but only where apimachinery can do without big numbers.
    if not small and not _HAS_DIGITS.match(text):
        raise ValueError(f"{quantity!r} has no number")
    return _Quantity(-nanos if sign == "-" else nanos, bool(binary), bool(scientific), text if verbatim else None)


def _without_factors(number: int, factor: int) -> tuple[int, int]:
    count = 0
    while number % factor == 0:
        number, count = number // factor, count + 1
    return number, count
