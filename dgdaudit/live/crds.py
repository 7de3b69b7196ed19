"""Installing CustomResourceDefinitions, quickly, and knowing when they are served."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from typing import Any

import orjson

from dgdaudit.live.kube import ApiError, Kube
from dgdaudit.live.processes import wait_until
from dgdaudit.model.objects import Json, dig, without

CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
ANYTHING = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
_DIGEST = "dgdaudit/digest"
_NESTED = ("items", "additionalProperties")


def install_crds(kube: Kube, crds: Iterable[Json]) -> None:
    """Returns once discovery shows every one, since an operator looks only once, when it starts."""
    wanted = sorted(map(_prepared, crds), key=lambda crd: -len(orjson.dumps(crd)))
    installed = {crd["metadata"]["name"]: crd["metadata"] for crd in kube.metadata(CRDS)}

    def install(crd: Json) -> None:
        metadata = crd["metadata"]
        if metadata["name"] not in installed:
            _establish(kube, crd)
        elif dig(installed[metadata["name"]], "annotations", _DIGEST) == metadata["annotations"][_DIGEST]:
            return
        # Without field ownership to track, the server takes a large schema much sooner.
        untracked = {**metadata, "managedFields": [{}]}
        path = f"{CRDS}/{metadata['name']}"
        kube.update(path, lambda stored: {**crd, "metadata": stored["metadata"] | untracked}, fieldValidation="Ignore")

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(install, wanted))
    missing = {
        (f"{crd['spec']['group']}/{version['name']}", crd["spec"]["names"]["plural"])
        for crd in wanted
        for version in crd["spec"]["versions"]
        if version["served"]
    }

    def all_served() -> bool:
        missing.difference_update((resource.api_version, resource.plural) for resource in kube.resources())
        return not missing

    if not wait_until(all_served, 60):
        raise ApiError(504, "Timeout", f"never served: {', '.join(sorted('/'.join(name) for name in missing))}")


def replace_crds(kube: Kube, crds: Iterable[Json]) -> None:
    """As `install_crds`, but returns only once changed CRDs are in force too. It leaves an empty CRD behind.

    Nothing shows that the server has taken up a change. But it does so in order, so serving a later CRD proves it.
    """
    earlier = len(kube.metadata(CRDS))
    install_crds(kube, crds)
    if earlier:
        names = {"kind": f"Barrier{earlier}", "plural": f"barrier{earlier}"}
        versions = [{"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": ANYTHING}}]
        spec = {"group": "dgdaudit.invalid", "scope": "Cluster", "names": names, "versions": versions}
        identity = {"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition"}
        install_crds(kube, [{**identity, "metadata": {"name": f"barrier{earlier}.dgdaudit.invalid"}, "spec": spec}])


def _establish(kube: Kube, crd: Json) -> None:
    """Takes a CRD through its status changes while it is empty and not yet served, since each rewrites all of it."""
    spec = with_schemas(crd, lambda _: ANYTHING)["spec"]
    spec["versions"] = [
        {key: version[key] for key in ("name", "storage", "schema")} | {"served": False} for version in spec["versions"]
    ]
    annotations = without(crd["metadata"]["annotations"], _DIGEST)
    created = kube.create({**crd, "metadata": {**crd["metadata"], "annotations": annotations}, "spec": spec})
    # Long ago, since for five seconds after that moment the server holds each create for two.
    since = {"status": "True", "reason": "NoConflicts", "message": "no conflicts found"}
    since["lastTransitionTime"] = "2020-01-01T00:00:00Z"
    conditions = [{"type": kind, **since} for kind in ("NamesAccepted", "Established")]
    status = {"conditions": conditions, "acceptedNames": created["spec"]["names"]}
    kube.patch(f"{CRDS}/{crd['metadata']['name']}/status", {"status": status})


def with_schemas(crd: Json, change: Callable[[Json], Json]) -> Json:
    versions = [
        {**version, "schema": {"openAPIV3Schema": change(dig(version, "schema", "openAPIV3Schema") or {})}}
        for version in crd["spec"]["versions"]
    ]
    return {**crd, "spec": {**crd["spec"], "versions": versions}}


def _prepared(crd: Json) -> Json:
    # Grove moved a short name to another kind, which is never served while the old CRD holds that name.
    names = without(crd["spec"]["names"], "shortNames")
    spec = {**with_schemas(crd, _undescribed)["spec"], "names": names}
    annotations = {**(crd["metadata"].get("annotations") or {}), _DIGEST: sha256(orjson.dumps(spec)).hexdigest()}
    metadata = {"name": crd["metadata"]["name"], "annotations": annotations}
    return {"apiVersion": crd["apiVersion"], "kind": crd["kind"], "metadata": metadata, "spec": spec}


def _undescribed(schema: Any) -> Any:
    """Descriptions are most of a schema's size, and of the time that the server spends on it."""
    if not isinstance(schema, dict):
        return schema
    kept = {
        key: _undescribed(value) if key in _NESTED else value for key, value in schema.items() if key != "description"
    }
    if "properties" in schema:
        kept["properties"] = {name: _undescribed(child) for name, child in schema["properties"].items()}
    return kept
