"""The leaves of a layout: for each, what Go makes of a value that is present, and of one that is not."""

import struct
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

from dgdaudit.rules.wire.durations import canonical_duration
from dgdaudit.rules.wire.quantities import canonical_quantity

Convert = Callable[[Any], Any]
_ZERO_TIME, _LAST_TIME = datetime.min.replace(tzinfo=UTC), datetime.max.replace(tzinfo=UTC)
_KINDS = {str: "a string", bool: "a boolean", int: "a number", float: "a number", list: "a list", dict: "an object"}


def mismatch(value: object, wanted: str) -> ValueError:
    return ValueError(f"must be {wanted}, not {_KINDS.get(type(value), 'null')}")


def _string(value: Any) -> str:
    if isinstance(value, str):
        return value
    raise mismatch(value, "a string")


def _boolean(value: Any) -> bool:
    if isinstance(value, bool):
        return value
    raise mismatch(value, "a boolean")


def _number(value: Any) -> float:
    if type(value) not in (int, float):
        raise mismatch(value, "a number")
    # As the API server holds it: an int64 where it is one, and otherwise a float64.
    return int(value) if -(2**63) <= value < 2**63 and value == int(value) else float(value)


def float32(value: Any) -> float:
    """The shortest decimal that means the same 32-bit number."""
    if abs(_number(value)) > 3.4028235e38:
        raise ValueError(f"{value} is not a 32-bit number")
    bits = struct.pack("f", value)
    candidates = (float(f"{struct.unpack('f', bits)[0]:.{digits}g}") for digits in range(1, 10))
    return _number(next(number for number in candidates if struct.pack("f", number) == bits))


def _integer(bits: int) -> Convert:
    limit = 1 << (bits - 1)

    def convert(value: Any) -> int:
        number = value if type(value) is int else _number(value)
        if type(number) is int and -limit <= number < limit:
            return number
        raise ValueError(f"{value} is not a {bits}-bit integer")

    return convert


_int32 = _integer(32)


def _quantity(value: Any) -> str:
    return canonical_quantity(value if type(value) is str else _number(value))


def _time(value: Any) -> str | None:
    moment = datetime.fromisoformat(_string(value))
    if moment.tzinfo is None or not _ZERO_TIME <= moment <= _LAST_TIME:
        raise ValueError(f"{value!r} is not a time such as 2026-01-02T15:04:05Z")
    return None if moment == _ZERO_TIME else moment.astimezone(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")


def sorted_json(value: Any) -> Any:
    """Go copies raw JSON as it came, and it comes from the API server with its keys sorted."""
    if isinstance(value, dict):
        return {key: sorted_json(value[key]) for key in sorted(value)}
    if isinstance(value, list):
        return [sorted_json(item) for item in value]
    return _number(value) if type(value) in (int, float) else value


BASIC: dict[str, tuple[Convert, Any]] = {
    "string": (_string, ""),
    "bool": (_boolean, False),
    "int32": (_int32, 0),
    "int64": (_integer(64), 0),
    "float32": (float32, 0),
    "float64": (_number, 0),
}
# Structs with encoders of their own. Like any struct, `omitempty` never leaves one out.
ENCODED: dict[str, tuple[Convert, Any]] = {
    "quantity": (_quantity, "0"),
    "duration": (lambda value: canonical_duration(_string(value)), "0s"),
    "int-or-string": (lambda value: value if type(value) is str else _int32(value), 0),
    "time": (_time, None),
    "json": (sorted_json, None),
}
