"""Go's durations ("1h30m", "250ms"), and the spelling that Go gives them back in."""

import re
from functools import lru_cache

_SECOND = 10**9
_UNITS = {"ns": 1, "us": 10**3, "\u00b5s": 10**3, "\u03bcs": 10**3, "ms": 10**6}
_UNITS |= {"s": _SECOND, "m": 60 * _SECOND, "h": 3600 * _SECOND}
_TERM = re.compile(rf"(?=\.?[0-9])([0-9]*+)(?:\.([0-9]*+))?({'|'.join(_UNITS)})")
_DURATION = re.compile(rf"[+-]?(?:0|(?:{_TERM.pattern})+)")


def duration_nanoseconds(text: str) -> int:
    if _DURATION.fullmatch(text):
        total = sum(
            # Go works out the fraction in floating point.
            int(whole or 0) * _UNITS[unit] + int(int(fraction[:18] or 0) * (_UNITS[unit] / 10 ** len(fraction[:18])))
            for whole, fraction, unit in _TERM.findall(text)
        )
        total = -total if text[0] == "-" else total
        if -(2**63) <= total < 2**63:
            return int(total)
    raise ValueError(f"{text!r} is not a duration such as 90s or 1h30m")


@lru_cache(maxsize=1024)
def canonical_duration(text: str) -> str:
    nanos = duration_nanoseconds(text)
    sign, nanos = "-" * (nanos < 0), abs(nanos)
    if 0 < nanos < _SECOND:
        unit = next(unit for unit in ("ms", "\u00b5s", "ns") if nanos >= _UNITS[unit])
        return sign + _in_unit(nanos, unit)
    minutes, rest = divmod(nanos, _UNITS["m"])
    larger = f"{minutes // 60}h{minutes % 60}m" if minutes >= 60 else f"{minutes}m" if minutes else ""
    return sign + larger + _in_unit(rest, "s")


def _in_unit(nanos: int, unit: str) -> str:
    whole, rest = divmod(nanos, _UNITS[unit])
    decimals = str(_UNITS[unit] + rest)[1:].rstrip("0")
    return f"{whole}.{decimals}{unit}" if decimals else f"{whole}{unit}"
