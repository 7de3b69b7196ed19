"""CustomResourceDefinitions built from the layout tables, for a handoff that has no checkout.

They prune, default and validate as the real ones do, CEL rules aside. Kinds that a manager only watches have no
schema, which keeps them quick to install. The caller adds conversion webhooks.
"""

from dgdaudit.catalog.layouts import Layout, grove_layout, layout_of, lws_layout
from dgdaudit.model.objects import Json, without
from dgdaudit.model.release import Release

_PRESERVE = {"x-kubernetes-preserve-unknown-fields": True}


def dynamo_crds(release: Release) -> list[Json]:
    return _group(layout_of(release), "nvidia.com")


def grove_crds(release: Release) -> list[Json]:
    return _group(grove_layout(release.grove), "grove.io")


def lws_crds(_release: Release) -> list[Json]:
    """With Volcano's PodGroup, without which the operator does not use LeaderWorkerSet."""
    pod_group = _schemaless("PodGroup", "scheduling.volcano.sh", "v1beta1", "Namespaced")
    return [*_group(lws_layout(), "leaderworkerset.x-k8s.io"), pod_group]


def inference_crds(release: Release) -> list[Json]:
    return _group(layout_of(release), "inference.networking.k8s.io")


def kai_crds(_release: Release) -> list[Json]:
    return [_schemaless("Queue", "scheduling.run.ai", "v2", "Cluster")]


def _group(layout: Layout, group: str) -> list[Json]:
    return [_crd(layout, kind, entry) for kind, entry in layout.crds.items() if entry["group"] == group]


def _schemaless(kind: str, group: str, version: str, scope: str) -> Json:
    versions = {version: {"served": True, "storage": True, "subresources": {"status": {}}}}
    entry = {"group": group, "plural": f"{kind.lower()}s", "scope": scope, "versions": versions}
    return _crd(Layout({}, {}, {}), kind, entry)


def _crd(layout: Layout, kind: str, entry: Json) -> Json:
    anything = {"type": "object", **_PRESERVE}
    versions = [
        {"name": name, **version, "schema": {"openAPIV3Schema": _expanded(layout, version.get("schema", anything))}}
        for name, version in entry["versions"].items()
    ]
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{entry['plural']}.{entry['group']}", "annotations": dict(entry.get("annotations", {}))},
        "spec": {
            "group": entry["group"],
            "scope": entry["scope"],
            "names": {"kind": kind, "plural": entry["plural"]},
            "versions": versions,
        },
    }


def _expanded(layout: Layout, schema: Json) -> Json:
    # A release newer than its table may use fields and choices that the table lacks: its operator must see them.
    dropped = ("$ref", "x-kubernetes-validations", *(() if layout.derived else ("enum",)))
    result = without(layout.resolved(schema), *dropped)
    for key in ("items", "additionalProperties"):
        if key in result:
            result[key] = _expanded(layout, result[key])
    if "properties" in result:
        result["properties"] = {key: _expanded(layout, child) for key, child in result["properties"].items()}
        result |= {} if layout.derived else _PRESERVE
    return result
