"""Small DGDs, and shorthands for running operators on them."""

from dataclasses import replace

from dgdaudit.catalog.releases import catalog
from dgdaudit.model.inputs import Installation, Provider
from dgdaudit.model.objects import ALPHA, BETA, DGD_KIND
from dgdaudit.rules.engine import create, take_over
from dgdaudit.rules.settings import operator_for
from dgdaudit.rules.storage import decoded

IMAGE = "registry.example.com/runtime:1.1.0"
VLLM = ["python3", "-m", "dynamo.vllm"]


def release(name):
    return catalog().release(name)


def operator(name, provider="lws", values=None):
    return operator_for(release(name), Installation(Provider(provider), values or {}))


def service(main=None, **fields):
    container = {"image": IMAGE, "command": VLLM, **(main or {})}
    extra = {"mainContainer": container, **fields.pop("extraPodSpec", {})}
    return {"componentType": "worker", "extraPodSpec": extra, **fields}


def component(name="Worker", main=None, *, others=(), metadata=None, **fields):
    containers = [{"name": "main", "image": IMAGE, "command": VLLM, **(main or {})}, *others]
    template = {"spec": {"containers": containers}} | ({"metadata": metadata} if metadata else {})
    return {"name": name, "type": "worker", "podTemplate": template, **fields}


def _graph(version, spec, annotations):
    metadata = {"name": "graph", "namespace": "team"} | ({"annotations": annotations} if annotations else {})
    return {"apiVersion": version, "kind": DGD_KIND, "metadata": metadata, "spec": spec}


def alpha(worker=None, *, others=None, annotations=None, **spec):
    return _graph(ALPHA, {"services": {"Worker": worker or service(), **(others or {})}, **spec}, annotations)


def beta(*components, annotations=None, **spec):
    return _graph(BETA, {"components": list(components or [component()]), **spec}, annotations)


def canonical(dgd, name):
    return decoded(dgd, release(name))


def settled(dgd, *releases, provider="lws"):
    snapshot = create(dgd, operator(releases[0], provider))
    for name in releases[1:]:
        snapshot = take_over(snapshot, operator(name, provider))
    return snapshot


def of_kind(objects, kind):
    return [obj for obj in objects if obj["kind"] == kind]


def names(objects, kind="Deployment"):
    return sorted(obj["metadata"]["name"] for obj in of_kind(objects, kind))


def pod_template(snapshot, component_name="worker"):
    assert not (snapshot.refused or snapshot.failed or snapshot.unsupported), snapshot
    (found,) = [d for d in of_kind(snapshot.objects, "Deployment") if component_name in d["metadata"]["name"]]
    return found["spec"]["template"]


def annotated(snapshot, annotations):
    """The snapshot as a cluster would give it had someone changed the DGD's annotations. None removes one."""
    merged = snapshot.dgd["metadata"]["annotations"] | annotations
    metadata = {**snapshot.dgd["metadata"], "annotations": {key: value for key, value in merged.items() if value}}
    return replace(snapshot, dgd={**snapshot.dgd, "metadata": metadata})
