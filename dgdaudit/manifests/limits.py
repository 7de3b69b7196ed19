"""Limits on any file that is read, far above real use."""

from typing import Any

MAX_BYTES = 128 * 2**20
MAX_DEPTH = 100
MAX_VALUES = 8_000_000
MAX_ALIASED_VALUES = 1_000_000
MAX_ALIASED_TEXT = 64 * 2**20
# etcd stores no object over 1.5 MiB, and the API server reads no request over 3 MiB.
MAX_OBJECT_BYTES = 3 * 2**20

TOO_DEEP = f"nested more than {MAX_DEPTH} levels deep"
TOO_MANY = f"holds more than {MAX_VALUES:,} values; split it into several files"


def next_level(values: list[Any]) -> list[Any]:
    """The keys and values one level further in, so that depth and size are measured without recursion."""
    inner: list[Any] = []
    for value in values:
        if type(value) is dict:
            inner += value
            inner += value.values()
        elif type(value) is list:
            inner += value
    return inner
