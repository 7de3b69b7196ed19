"""The pod specs that the released operators 1.4.0 and 1.5.0 wrote."""

import json

import pytest

from dgdaudit.model.inputs import Provider
from dgdaudit.model.names import COMPONENT_LABEL, WORKER_HASH_LABEL
from dgdaudit.rules.operator import Operator
from dgdaudit.rules.pods import Placement, backend_of, render_pod, with_graph_defaults
from dgdaudit.rules.wire import normalize
from tests.pods.rendering import release
from tests.shared import SHARED, needs_shared


@needs_shared
@pytest.mark.parametrize("case", ["custom-1.5", "official-1.4", "official-1.5"])
@pytest.mark.parametrize(("version", "file"), [("1.4.0", "api-before.json"), ("1.5.0", "api-after.json")])
def test_pod_specs_equal_the_published_ones(version, file, case):
    stored = json.loads((SHARED / "evidence" / file).read_text())[case]
    operator = Operator(release(version), Provider.GROVE, {"discovery.backend": "kubernetes"})
    dgd = normalize(operator.release, "v1beta1.DynamoGraphDeployment", stored["dgd"])
    components = {component["name"]: component for component in dgd["spec"]["components"]}

    rendered, published = {}, {}
    for clique in stored["pcs"]["spec"]["template"]["cliques"]:
        name = clique["labels"][COMPONENT_LABEL]
        component = with_graph_defaults(components[name], dgd, operator.release)
        component["podTemplate"]["metadata"]["labels"] = {WORKER_HASH_LABEL: clique["labels"].get(WORKER_HASH_LABEL)}
        backend = backend_of(component, dgd["spec"]["backendFramework"])
        place = Placement(dgd["metadata"]["name"], dgd["metadata"]["namespace"], name, backend)
        rendered[name], published[name] = render_pod(component, place, operator), clique["spec"]["podSpec"]
    assert rendered == published
    assert rendered.keys() == components.keys()
