import json

import pytest
import yaml

from dgdaudit.catalog.derive import derive
from dgdaudit.catalog.layouts import Layout
from dgdaudit.model.errors import UserError
from tests.commands import dgdaudit

GO_MOD = """module example.com/dynamo/deploy/operator

require (
    example.com/Parts v1.2.0 // indirect
)
require k8s.io/apimachinery v0.1.0
"""
TYPES = """package v1alpha1

import (
    partsv1 "example.com/Parts/parts/v1"
    "k8s.io/apimachinery/pkg/api/resource"
)

type Mode string

// DynamoGraphDeployment has a comment, which no table may carry.
type DynamoGraphDeployment struct {
    partsv1.Header `json:",inline"`
    Spec Spec `json:"spec,omitempty" protobuf:"bytes,2"`
}

type Spec struct {
    Zed      Mode                  `json:"zed"`
    Size     *resource.Quantity    `json:"size,omitempty,omitzero"`
    Parts    map[Mode][]*partsv1.Part `json:"parts,omitempty"`
    Extra    Extra                 `json:"extra"`
    A, B     int
    Skipped  chan int `json:"-"`
    private  func()
}

type Extra struct{ *partsv1.Part }

func (e Extra) MarshalJSON() ([]byte, error) {
    type Plain partsv1.Part
    return json.Marshal(struct {
        *Plain `json:",inline"`
        Name string `json:"name,omitempty"`
    }{})
}
"""
PARTS = """package v1

type (
    Header struct { Kind string `json:"kind,omitempty"` }
    Part struct {
        Name string `json:"name"`
        Next *Part  `json:"next,omitempty"`
    }
)
"""
PART = {"type": "object", "description": "Prose.", "properties": {"name": {"type": "string"}}}
SPEC = {
    "type": "object",
    "x-kubernetes-validations": [{"rule": "has(self.zed)", "message": "needs zed"}],
    "required": ["zed"],
    "properties": {
        "zed": {"type": "string", "enum": ["="], "default": "="},
        "description": {"type": "string", "description": "A field of that name."},
        "parts": {"type": "object", "additionalProperties": {"type": "array", "items": PART}},
    },
}


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


@pytest.fixture
def operator(tmp_path, monkeypatch):
    """A checkout's deploy/operator, with its dependency in tmp_path/parts, where Go would not look."""
    monkeypatch.setenv("GOMODCACHE", str(tmp_path / "cache"))
    folder = tmp_path / "deploy/operator"
    schema = {"openAPIV3Schema": {"type": "object", "properties": {"spec": SPEC}}}
    crd = {
        "kind": "CustomResourceDefinition",
        "metadata": {},
        "spec": {
            "group": "nvidia.com",
            "scope": "Namespaced",
            "names": {"kind": "DynamoGraphDeployment", "plural": "dynamographdeployments"},
            "versions": [{"name": "v1alpha1", "served": True, "storage": True, "schema": schema}],
        },
    }
    write(folder / "go.mod", GO_MOD)
    write(folder / "api/v1alpha1/types.go", TYPES)
    write(folder / "api/v1alpha1/types_test.go", "package v1alpha1\ntype Spec struct{}\n")
    write(folder / "config/crd/bases/dgd.yaml", yaml.dump(crd).replace("'='", "="))
    write(tmp_path / "parts/parts/v1/types.go", PARTS)
    return folder


def derived(tmp_path):
    return derive(tmp_path, {"example.com/Parts": tmp_path / "parts"})


@pytest.mark.usefixtures("operator")
def test_types_keep_order_options_and_custom_encoders(tmp_path):
    types = derived(tmp_path)["types"]
    assert list(types["v1alpha1.Spec"].items()) == [
        ("zed", "string"),
        ("size", "*quantity,omitempty,omitzero"),
        ("parts", "map[string][]*parts.Part,omitempty"),
        ("extra", "v1alpha1.Extra"),
        ("A", "int64"),
        ("B", "int64"),
    ]
    layout = Layout(types, {}, {})
    assert list(layout.fields("v1alpha1.DynamoGraphDeployment")) == ["kind", "spec"]
    assert list(layout.fields("v1alpha1.Extra")) == ["next", "name"]
    assert layout.fields("v1alpha1.Extra")["name"].omitempty


@pytest.mark.usefixtures("operator")
def test_schemas_keep_facts_and_no_prose(tmp_path):
    table = derived(tmp_path)
    layout = Layout(**table)
    spec = layout.resolved(layout.schema("DynamoGraphDeployment", "v1alpha1")["properties"]["spec"])
    assert spec["x-kubernetes-validations"] == SPEC["x-kubernetes-validations"]
    assert spec["required"] == ["zed"]
    assert spec["properties"]["zed"] == SPEC["properties"]["zed"]
    assert spec["properties"]["description"] == {"type": "string"}
    assert table["schemas"]["parts.Part"] == {"properties": PART["properties"]}


@pytest.mark.parametrize(
    ("place", "go_mod"),
    [
        ("cache/example.com/!parts@v1.2.0", ""),
        ("deploy/operator/vendor/example.com/Parts", ""),
        ("deploy/local", "replace example.com/Parts => ../local\n"),
        ("cache/example.com/fork@v2.0.0", "replace (\n  example.com/Parts v1.2.0 => example.com/fork v2.0.0\n)\n"),
    ],
)
def test_dependencies_are_found_where_go_keeps_them(tmp_path, operator, place, go_mod):
    write(operator / "go.mod", GO_MOD + go_mod)
    with pytest.raises(UserError, match=r"go mod download.*--module example.com/Parts=FOLDER"):
        derive(tmp_path, {})
    write(tmp_path / place / "parts/v1/types.go", PARTS)
    assert derive(tmp_path, {}) == derived(tmp_path)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (TYPES + "func (m Mode) MarshalJSON() ([]byte, error) { return nil, nil }\n", r"types.go:\d+: .* MarshalJSON"),
        (TYPES.replace("A, B     int", "A interface{}"), r"types.go:21: .*interface"),
        (TYPES.replace('"zed"', '"zed,string"'), "`string` option"),
        (TYPES.replace("A, B     int", "A Missing"), "no type Missing"),
        (TYPES.replace("A, B     int", "A map[ int"), "not valid Go"),
    ],
    ids=["encoder", "interface", "string-option", "undefined", "syntax"],
)
def test_what_cannot_be_encoded_is_an_error_and_never_a_guess(tmp_path, operator, source, message):
    write(operator / "api/v1alpha1/types.go", source)
    with pytest.raises(UserError, match=message):
        derived(tmp_path)


def test_another_folder_is_refused(tmp_path):
    with pytest.raises(UserError, match="no checkout of Dynamo"):
        derive(tmp_path, {})


@pytest.mark.usefixtures("operator")
def test_the_command_writes_what_differs_from_a_base(tmp_path):
    arguments = ["releases", "derive", str(tmp_path), "--module", f"example.com/Parts={tmp_path / 'parts'}"]
    assert dgdaudit(*arguments).json == derived(tmp_path)
    dgdaudit(*arguments, "--base", "1.0.2", "--output", str(tmp_path / "table.json"))
    stored = json.loads((tmp_path / "table.json").read_text())
    assert (stored["base"], stored["types"]["core.Container"]) == ("1.0.2", None)
    assert "NAME=FOLDER" in dgdaudit(*arguments[:4], "oops").err
