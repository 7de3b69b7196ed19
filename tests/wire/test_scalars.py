"""The expected spellings in the tables are what Go printed."""

import json
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dgdaudit.rules.wire import canonical_duration, canonical_quantity, duration_nanoseconds, encode, quantity_value

QUANTITIES = [
    *[("0.5", "500m"), ("1000m", "1"), ("1.5Gi", "1536Mi"), ("1024Mi", "1Gi"), ("16Gi", "16Gi"), ("1000", "1k")],
    *[
        ("2e3", "2e3"),
        ("1e4", "10e3"),
        ("0.5Ki", "512"),
        ("1.0001Ki", "1024102400u"),
        ("0.1n", "1n"),
        ("-0.5", "-500m"),
    ],
    *[("0Gi", "0"), ("Gi", "0"), ("+1", "+1"), ("1.500", "1.500"), ("007", "007"), ("1E", "1E"), (" 2Gi ", "2Gi")],
    *[("16Ei", "9223372036854775807"), (8, "8"), (2000, "2k"), (0.25, "250m"), (4.0, "4")],
]
DURATIONS = [
    *[("0", "0s"), ("90m", "1h30m0s"), ("4h", "4h0m0s"), ("15m", "15m0s"), ("0.2s", "200ms"), ("1500us", "1.5ms")],
    *[("999ns", "999ns"), ("1000ns", "1\u00b5s"), ("-1.5h", "-1h30m0s"), ("1m1.25s", "1m1.25s"), (".5m", "30s")],
]
FLOATS = [(1.0, "1"), (0.5, "0.5"), (1e-6, "0.000001"), (1e-7, "1e-7"), (1e20, "1" + "0" * 20), (1.5e21, "1.5e+21")]


@pytest.mark.parametrize(("written", "canonical"), QUANTITIES)
def test_quantity(written, canonical):
    assert canonical_quantity(written) == canonical


@pytest.mark.parametrize("text", ["", "1GB", "1gi", "1K", "1 Gi", "1e", "Ei", "\u0661", "1e999999999", "9" * 5000])
def test_not_a_quantity(text):
    with pytest.raises(ValueError, match=r"not a quantity|no number"):
        canonical_quantity(text)


def test_quantity_value():
    assert [quantity_value(each) for each in ("1.5Gi", "100m", 3)] == [3 * 2**29, Fraction(1, 10), 3]


@given(st.from_regex(r"-?[0-9]{1,6}(\.[0-9]{1,4})?([KMG]i|[numkMGT]|e-?[0-9])?", fullmatch=True))
def test_a_canonical_quantity_keeps_its_value_and_is_final(text):
    canonical = canonical_quantity(text)
    assert quantity_value(canonical) == quantity_value(text)
    assert quantity_value(canonical_quantity(canonical)) == quantity_value(text)


@pytest.mark.parametrize(("written", "canonical"), DURATIONS)
def test_duration(written, canonical):
    assert canonical_duration(written) == canonical


@pytest.mark.parametrize("text", ["", "5", "1d", "s", ".s", "1h 2m", "3000000h"])
def test_not_a_duration(text):
    with pytest.raises(ValueError, match="not a duration"):
        canonical_duration(text)


@given(st.integers(-(2**63), 2**63 - 1))
def test_a_canonical_duration_keeps_its_value(nanoseconds):
    assert duration_nanoseconds(canonical_duration(f"{nanoseconds}ns")) == nanoseconds


def test_strings_are_escaped_as_go_does():
    text = '<a&b>\u2028\u2029 \u00e9\x7f\x01\b\f\n"/'
    assert encode(text) == '"\\u003ca\\u0026b\\u003e\\u2028\\u2029 \u00e9\x7f\\u0001\\b\\f\\n\\"/"'.encode()


@pytest.mark.parametrize(("number", "text"), FLOATS)
def test_floats_are_spelled_as_go_does(number, text):
    assert encode(number) == text.encode()
    assert encode({"1.0,": [number, '\\"2e5]']}) == f'{{"1.0,":[{text},"\\\\\\"2e5]"]}}'.encode()


def test_keys_keep_their_order_unless_sorted():
    value = {"b": {"z": 1, "Z": 2}, "a": None}
    assert encode(value) == b'{"b":{"z":1,"Z":2},"a":null}'
    assert encode(value, sort_keys=True) == b'{"a":null,"b":{"Z":2,"z":1}}'


_LEAVES = st.none() | st.booleans() | st.integers(-(2**53), 2**53) | st.floats(-1e15, 1e15) | st.text()


@given(st.recursive(_LEAVES, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=8))
def test_encoding_loses_nothing(value):
    text = encode(value)
    assert json.loads(text) == value
    assert not set(text) & set(b"<>&")
