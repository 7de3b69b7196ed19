"""Small DGDs and operators for the admission tests."""

import pytest

from dgdaudit.catalog.releases import catalog
from dgdaudit.manifests.values import load_values
from dgdaudit.model.inputs import Installation, Provider
from dgdaudit.model.objects import ALPHA, BETA, DGD_KIND
from dgdaudit.rules.settings import operator_for

IMAGE = "example.com/runtime:1.4.0"
ONE_GPU = {"limits": {"nvidia.com/gpu": "1"}}


def release(name):
    return catalog().release(name)


def operator(name, *assignments, provider=Provider.GROVE):
    return operator_for(release(name), Installation(provider, load_values([], assignments)))


def graph(version, spec, name="demo", annotations=None):
    metadata = {"name": name, "namespace": "team", **({"annotations": annotations} if annotations else {})}
    return {"apiVersion": version, "kind": DGD_KIND, "metadata": metadata, "spec": spec}


def service(main=None, pod=None, **fields):
    extra = {"mainContainer": {"image": IMAGE, **(main or {})}, **(pod or {})}
    return {"componentType": "worker", "extraPodSpec": extra, **fields}


def component(main=None, sidecars=(), pod=None, pod_annotations=None, **fields):
    template = {"spec": {"containers": [{"name": "main", "image": IMAGE, **(main or {})}, *sidecars], **(pod or {})}}
    if pod_annotations:
        template["metadata"] = {"annotations": pod_annotations}
    return {"name": "worker", "type": "worker", "podTemplate": template, **fields}


def alpha(spec=None, name="demo", annotations=None, **fields):
    return graph(ALPHA, {"services": {"worker": service(**fields)}, **(spec or {})}, name, annotations)


def beta(spec=None, name="demo", annotations=None, **fields):
    return graph(BETA, {"components": [component(**fields)], **(spec or {})}, name, annotations)


def changed(change, *values):
    """A table row that must fail with this change switched off."""
    return pytest.param(*values, marks=pytest.mark.change(change), id=change)
