import pytest

from dgdaudit.manifests.values import load_values
from dgdaudit.model.errors import UserError


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("a.b=c,a.d=e,", {"a": {"b": "c", "d": "e"}}),
        ("a=TRUE,b=false,c=Null,d=yes,e=", {"a": True, "b": False, "c": None, "d": "yes", "e": ""}),
        ("a=0,b=-12,c=007,d=1.5,e=1e3", {"a": 0, "b": -12, "c": "007", "d": "1.5", "e": "1e3"}),
        ("a=9223372036854775808", {"a": "9223372036854775808"}),
        (r"a\.b.c=x\,y", {"a.b": {"c": "x,y"}}),
        ("a=nats://host:4222/?x=[1].y", {"a": "nats://host:4222/?x=[1].y"}),
        (r"a={1,b\,c,true},d=e", {"a": [1, "b,c", True], "d": "e"}),
        ("a={}", {"a": [""]}),
        ("a[1].b=c,a[1].d=e", {"a": [None, {"b": "c", "d": "e"}]}),
        ("a[0][1]=x", {"a": [[None, "x"]]}),
    ],
)
def test_set_syntax(text, values):
    assert load_values([], [text]) == values


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a", "expected KEY=VALUE"),
        ("a=x,y", "expected KEY=VALUE at character 5"),
        ("a={x", "expected KEY=VALUE"),
        ("a[-1]=x", "expected KEY=VALUE"),
        ("a[65537]=x", "indexes up to"),
        ("a." * 40 + "b=x", "levels of nesting"),
        ("a=1,a.b=2", "cannot set 'b' inside what an earlier"),
    ],
)
def test_bad_assignments(text, message):
    with pytest.raises(UserError, match=message):
        load_values([], [text])


def test_maps_merge_lists_are_replaced_and_assignments_win(tmp_path):
    first, second = tmp_path / "first.yaml", tmp_path / "second.yaml"
    first.write_text("a: {kept: 1, gone: 2, set: 3}\nlist: [x, z]\n")
    second.write_text("a: {gone: null, set: 4}\nlist: [{name: w}]\n")
    values = load_values([first, second], ["a.set=5", "list[0].value=v"])
    assert values == {"a": {"kept": 1, "gone": None, "set": 5}, "list": [{"name": "w", "value": "v"}]}
