"""Small DGDs, and what the operator stores for them."""

from dgdaudit.catalog.releases import catalog
from dgdaudit.model.inputs import Installation, Provider
from dgdaudit.model.objects import reference_to
from dgdaudit.rules import engine
from dgdaudit.rules.settings import operator_for
from dgdaudit.rules.wire import normalize
from dgdaudit.rules.workloads import grove_objects

IMAGE = "registry.example/vllm-runtime:1.1.0"
MAIN = {"image": IMAGE, "command": ["python3", "-m", "dynamo.vllm"], "args": ["--model", "m"]}
PICKER = {
    "componentType": "epp",
    "replicas": 1,
    "eppConfig": {"configMapRef": {"name": "picker", "key": "config"}},
    "extraPodSpec": {"mainContainer": {"image": IMAGE}},
}
TYPE = "nvidia.com/dynamo-component-type"
SUBTYPE = "nvidia.com/dynamo-sub-component-type"
CLASS = "nvidia.com/dynamo-component-class"
HASH = "nvidia.com/dynamo-worker-hash"
DISCOVERY = "nvidia.com/dynamo-discovery-backend"


def alpha(name="graph", annotations=None, spec=None, others=None, **worker):
    """A v1alpha1 DGD with a service `Worker`. A field given as None is left out."""
    service = {
        "componentType": "worker",
        "replicas": 2,
        "resources": {"limits": {"gpu": "1"}},
        "extraPodSpec": {"mainContainer": MAIN},
        **worker,
    }
    services = {"Worker": {key: value for key, value in service.items() if value is not None}, **(others or {})}
    return _dgd("v1alpha1", name, annotations, {"services": services, **(spec or {})})


def beta(name="graph", annotations=None, spec=None, main=None, **worker):
    container = {"name": "main", **MAIN, "resources": {"limits": {"nvidia.com/gpu": "2"}}, **(main or {})}
    component = {
        "name": "Worker",
        "type": "worker",
        "replicas": 2,
        "podTemplate": {"spec": {"containers": [container]}},
    }
    return _dgd("v1beta1", name, annotations, {"components": [component | worker], **(spec or {})})


def _dgd(version, name, annotations, spec):
    metadata = {"name": name, "namespace": "team", **({"annotations": annotations} if annotations else {})}
    return {"apiVersion": f"nvidia.com/{version}", "kind": "DynamoGraphDeployment", "metadata": metadata, "spec": spec}


def operator(release, provider="grove", values=None):
    return operator_for(catalog().release(release), Installation(Provider(provider), values or {}))


def settle(dgd, first, *later, provider="grove", values=None):
    snapshot = engine.create(dgd, operator(first, provider, values))
    for release in later:
        snapshot = engine.take_over(snapshot, operator(release, provider, values))
    return snapshot


def stored(dgd, *releases, **installation):
    snapshot = settle(dgd, *releases, **installation)
    assert (snapshot.refused, snapshot.failed, snapshot.unsupported) == (None, None, None)
    return by_reference(snapshot.objects)


def rendered(dgd, release, existing=None, **options):
    """The Grove path alone, on a DGD that is taken as stored."""
    installed = operator(release)
    canonical = normalize(installed.release, f"{dgd['apiVersion'].split('/')[1]}.{dgd['kind']}", dgd)
    return by_reference(grove_objects(canonical, installed, existing or {}, **options))


def by_reference(objects):
    return {reference_to(obj): obj for obj in objects}


def of_kind(objects, kind):
    return [obj for obj in objects.values() if obj["kind"] == kind]


def template(objects):
    (clique_set,) = of_kind(objects, "PodCliqueSet")
    return clique_set["spec"]["template"]


def cliques(objects):
    return {clique["name"]: clique for clique in template(objects)["cliques"]}
