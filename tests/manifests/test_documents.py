import json

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from dgdaudit.manifests import limits
from dgdaudit.manifests.documents import parse, read_documents, read_mapping
from dgdaudit.model.errors import FileError


def read(text):
    return parse(text, "f").values


@pytest.mark.parametrize(
    ("written", "meaning"),
    [
        *(("y", True), ("N", False), ("On", True), ("oN", "oN"), ("~", None), ("", None), ('"y"', "y")),
        *(("0o644", 420), ("0644", 420), ("089", 89), ("0x1F", 31), ("-0b11", -3), ("1_000", 1000)),
        *(("1e3", 1000), ("1234e56", 1.234e59), ("-.5", -0.5), ("1.0", 1), ("1e999", "1e999"), ("1.2.3", "1.2.3")),
        *(("2024-01-02", "2024-01-02"), ("1:30", "1:30"), ("=", "="), ("<<", "<<")),
        *(("!!str 5", "5"), ('!!int "5"', 5), ("!!binary aGk=", "hi"), ("!Ref 5", "5")),
        ("18446744073709551615", 2**64 - 1),
        ("18446744073709551616", float(2**64)),
    ],
)
def test_scalars_mean_what_they_mean_to_kubectl(written, meaning):
    (value,) = read(f"key: {written}")[0].values()
    assert (value, type(value)) == (meaning, type(meaning))


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("80: a\non: b", {"80": "a", "true": "b"}),
        ("a: 1\na: 2", {"a": 2}),
        ("x: &x {k: 1}\nm: {k: 2, <<: *x}", {"x": {"k": 1}, "m": {"k": 1}}),
        ("x: &x {k: 1}\nm: {<<: *x, k: 2}", {"x": {"k": 1}, "m": {"k": 2}}),
        ("m: {<<: [{k: 1}, {k: 2, j: 3}]}", {"m": {"k": 1, "j": 3}}),
        ("a: &x 1\nb: &x 2\nc: *x", {"a": 1, "b": 2, "c": 2}),
        ('"<<": 1', {"<<": 1}),
        ("a: |\n  no last newline", {"a": "no last newline\n"}),
        ("# first file\n---# second\n\ufeffa: 1", {"a": 1}),
        ('{"a": 1.0, "b": "\\ud83d\\ude00"}', {"a": 1, "b": "😀"}),
    ],
)
def test_keys_merges_and_anchors(text, meaning):
    assert read(text) == [meaning]


def test_empty_documents_are_left_out_and_the_others_keep_their_lines():
    documents = parse("---\n# nothing\n---\na: 1\n---\n\nitems:\n- b: 2\n- c: 3\n", "f")
    first, second = documents.values
    assert list(map(documents.line_of, (first, second, *second["items"]))) == [4, 7, 8, 9]


def test_a_json_stream_keeps_its_lines():
    documents = parse('{"a": 1}\n{"items": [\n{"b": 2},\n\n{"c": 3}]}', "f")
    first, second = documents.values
    assert list(map(documents.line_of, (first, second, *second["items"]))) == [1, 2, 3, 5]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("text", ["a: |\r\n  é\r\n  x\r\n", '{"a":\r\n"é\\nx\\n"}'])
def test_encodings_and_line_ends(tmp_path, encoding, text):
    (path := tmp_path / "f").write_bytes(text.encode(encoding))
    assert read_mapping(path) == {"a": "é\nx\n"}


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 30))
TEXT_BOMB = f"a: &a {'x' * 2**20}\nb: [{', '.join(['*a'] * 100)}]"


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("a: 1\nb: [\nc: d: e", 3, "not valid YAML"),
        ("a:\n\tb: 1", 2, "has a tab"),
        ("a: 1\nb: \x00", 2, "not valid YAML"),
        ("a: 1\nb: .inf", 2, "quote"),
        ("a: *nowhere", 1, "no anchor"),
        ("a: &a [*a]", 1, "no anchor"),
        ("a: {<<: 3}", 1, "<<"),
        ("? [a]\n: b", 1, "key"),
        ("a: 1\nimage: {{ .Values.image }}", 2, "helm template"),
        ("{{- if .Values.on }}\na: 1\n{{- end }}", 1, "helm template"),
        ('{"a": 1,\n"b": ]', 2, "not valid"),
        ('{"a": NaN}', 1, "number"),
        ('{"a": "\\ud83d"}', 1, "surrogate"),
        pytest.param(BOMB, 7, "aliases expand", id="alias bomb"),
        pytest.param(TEXT_BOMB, 2, "aliases expand", id="text bomb"),
        pytest.param("- " * 100_000, 1, "nest", id="deep YAML"),
        pytest.param('{"a":' * 100_000, 1, "nested", id="very deep JSON"),
        pytest.param('{"a":' * 150 + "1" + "}" * 150, 1, "nested", id="deep JSON"),
    ],
)
def test_bad_input_names_its_line_and_cause(text, line, cause):
    with pytest.raises(FileError, match=cause) as error:
        read(text)
    assert error.value.line == line


def test_files_that_cannot_be_read(tmp_path, monkeypatch):
    (path := tmp_path / "f").write_bytes("a: 1\nb: é".encode("cp1252"))
    with pytest.raises(FileError, match="f:2: not UTF-8"):
        read_documents(path)
    with pytest.raises(FileError, match="No such file"):
        read_documents(tmp_path / "missing")
    monkeypatch.setattr(limits, "MAX_BYTES", 4)
    with pytest.raises(FileError, match="larger than"):
        read_documents(path)


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**63), 2**63) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=10,
)


@given(VALUES, st.booleans())
def test_what_was_written_is_read_back(value, flow):
    value = {"key": value}
    assert read(yaml.safe_dump(value, default_flow_style=flow, default_style='"')) == [value]
    assert read(json.dumps(value)) == [value]


@given(
    st.lists(st.sampled_from([*"-:[]{},&*!|>?#\"'\n\t %a1.", "<<", "---", "  ", "!!binary ", "!!int "]), max_size=25)
)
def test_any_text_is_json_values_or_a_file_error(pieces):
    try:
        values = read("".join(pieces))
    except FileError as error:
        assert error.cause
    else:
        assert json.loads(json.dumps(values)) == values
