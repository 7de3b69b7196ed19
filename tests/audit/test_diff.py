import pytest
from deepdiff import DeepDiff
from hypothesis import given
from hypothesis import strategies as st

from dgdaudit.audit.diff import differences, reorderings
from dgdaudit.audit.results import ABSENT, Difference

A, B, C = ({"name": name} for name in "ABC")
X, Y, Z = ({"key": name} for name in "xyz")


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ({"env": [A, C]}, {"env": [A, B, C]}, [Difference("env[B]", ABSENT, B)]),
        ({}, {"env": [A]}, [Difference("env[A]", ABSENT, A)]),
        ({"env": [A, B]}, {"env": [B, A]}, [Difference("env", ["A", "B"], ["B", "A"], reordered=True)]),
        ({"env": [A]}, {"env": [A, A]}, [Difference("env[A#2]", ABSENT, A)]),
        ({}, {"labels": {"a.b/c": "1"}}, [Difference("labels[a.b/c]", ABSENT, "1")]),
        ({"args": ["a", "b"]}, {"args": ["b"]}, [Difference("args", ["a", "b"], ["b"])]),
        ({"t": [X, Z]}, {"t": [X, Y, Z]}, [Difference("t[1]", ABSENT, Y)]),
        ({"t": [X]}, {"t": [Y]}, [Difference("t[0].key", "x", "y")]),
        ({"a": 1}, {"a": True}, [Difference("a", 1, True)]),
        ({"a": None}, {}, [Difference("a", None, ABSENT)]),
        ({"a": 1, "b": 2}, {"b": 2, "a": 1}, []),
    ],
)
def test_differences(old, new, expected):
    assert differences(old, new) == expected


def test_key_order_is_told_where_nothing_else_differs():
    found = reorderings({"c": [{"name": "m", "a": 1}]}, {"c": [{"a": 1, "name": "m"}]})
    assert list(found) == [Difference("c[m]", ["name", "a"], ["a", "name"], reordered=True)]


VALUES = st.recursive(
    st.sampled_from([None, True, 1, "A", "B", "A#2"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["name", "labels"]), inner),
    max_leaves=6,
)


@given(VALUES, VALUES)
def test_no_difference_is_ever_missed(old, new):
    assert bool(differences(old, new)) == bool(DeepDiff(old, new))
