"""The chart's own objects: removed, added, changed, or changed in a way that the API server refuses."""

from collections.abc import Iterator
from typing import Any

from dgdaudit.audit.chart import rules
from dgdaudit.audit.chart.sides import WORKLOADS, ChartSide, Dgds, Identity, hook_events, some
from dgdaudit.audit.diff import differences
from dgdaudit.audit.results import ABSENT, Difference, Finding, Verdict
from dgdaudit.model.objects import Json, annotations_of, dig, reference_to

# By kind: each field that an update may not change, with what the server takes it for when it is left out.
SELECTOR = {"spec.selector": None}
IMMUTABLE: dict[str, dict[str, Any]] = {
    "Deployment": SELECTOR,
    "DaemonSet": SELECTOR,
    "ReplicaSet": SELECTOR,
    "StatefulSet": SELECTOR
    | {"spec.serviceName": None, "spec.volumeClaimTemplates": None, "spec.podManagementPolicy": "OrderedReady"},
    "Job": SELECTOR | {"spec.template": None, "spec.completions": 1, "spec.completionMode": "NonIndexed"},
    "Service": {"spec.clusterIP": None},
    "Secret": {"type": "Opaque"},
    "RoleBinding": {"roleRef.kind": None, "roleRef.name": None},
    "ClusterRoleBinding": {"roleRef.kind": None, "roleRef.name": None},
    "PersistentVolumeClaim": {"spec.accessModes": None, "spec.storageClassName": None, "spec.volumeMode": "Filesystem"},
    "PriorityClass": {"value": None, "preemptionPolicy": "PreemptLowerPriority"},
    "StorageClass": {
        "provisioner": None,
        "parameters": None,
        "reclaimPolicy": "Delete",
        "volumeBindingMode": "Immediate",
    },
}
CONTENTS = ("data", "stringData", "binaryData")
# Other checks report these by their meaning.
AUDITED_ELSEWHERE = ("Role", "ClusterRole", "RoleBinding", "ClusterRoleBinding", "CustomResourceDefinition")
VERSION_LABELS = ("[helm.sh/chart]", "[app.kubernetes.io/version]")


def object_findings(old: ChartSide, new: ChartSide, dgds: Dgds) -> Iterator[Finding]:
    skipped = _of_uncompared_subcharts(old, new) | _of_uncompared_subcharts(new, old)
    before, after = old.installed(), new.installed()
    for identity, obj in before.items():
        if identity in after:
            yield from _changed(obj, after[identity], new)
        elif identity not in skipped:
            yield _removed(obj, dgds)
    if added := [reference_to(obj) for identity, obj in after.items() if identity not in before.keys() | skipped]:
        yield rules.CHART_OBJECT_ADDED.finding(f"The new chart adds {', '.join(added)}.")
    for obj in new.objects:
        if "pre-upgrade" in hook_events(obj) and obj["kind"] in ("Job", "Pod"):
            message = "This hook runs before the upgrade and can refuse it. Rendering does not run it."
            remedy = "`dgdaudit handoff --kind` runs the chart's hooks."
            yield rules.HOOK_NOT_RUN.finding(message, object=reference_to(obj), remedy=remedy)


def _of_uncompared_subcharts(side: ChartSide, other: ChartSide) -> set[Identity]:
    """A subchart that the other side lacks is reported as a whole."""
    comparable = {
        name for name, subchart in other.subcharts.items() if subchart.enabled and subchart.unrendered is None
    }
    return {
        side.identity(obj)
        for name, subchart in side.subcharts.items()
        if name not in comparable
        for obj in subchart.objects
    }


def _removed(obj: Json, dgds: Dgds) -> Finding:
    reference = reference_to(obj)
    if annotations_of(obj).get("helm.sh/resource-policy") == "keep":
        message = "The new chart drops this object. Helm leaves it in the cluster, unmanaged."
        return rules.CHART_OBJECT_REMOVED.finding(message, object=reference)
    if obj["kind"] == "CustomResourceDefinition":
        message = "The new chart drops this CRD, so Helm deletes it, and with it every object of its kind."
        remedy = "Annotate it in the cluster with helm.sh/resource-policy=keep first."
        return rules.CHART_OBJECT_REMOVED.finding(message, verdict=Verdict.BREAKS, object=reference, remedy=remedy)
    name = obj["metadata"]["name"]
    affected = dgds.mentioning(lambda text: text == name or (obj["kind"] == "Service" and f"{name}." in text))
    message = "The new chart drops this object, so Helm deletes it." + " Some of the given DGDs name it." * bool(
        affected
    )
    verdict = Verdict.ROLLS if affected else Verdict.WARNS
    return rules.CHART_OBJECT_REMOVED.finding(message, verdict=verdict, object=reference, affected=affected)


def _changed(before: Json, after: Json, new: ChartSide) -> Iterator[Finding]:
    if before == after:
        return
    kind, reference = after["kind"], reference_to(after)
    frozen = IMMUTABLE.get(kind, {})
    if before.get("immutable") is True:
        frozen = frozen | dict.fromkeys((*CONTENTS, "immutable"))
    for path, default in frozen.items():
        was, now = (_or_default(dig(obj, *path.split(".")), default) for obj in (before, after))
        if was != now:
            was, now = (ABSENT if value is None or path in CONTENTS else value for value in (was, now))
            message = f"{path} changes, which the API server refuses, so `helm upgrade` fails partway."
            yield rules.CHART_IMMUTABLE_FIELD.finding(message, Difference(path, was, now), object=reference)
    if (
        kind in WORKLOADS
        and after != new.deployment
        and dig(before, "spec", "template") != dig(after, "spec", "template")
    ):
        message = "Its pod template changes, so its pods are replaced. What depends on it loses its connections."
        yield rules.DEPENDENCY_RESTARTS.finding(message, object=reference)
    # Only paths are shown: a chart's objects hold the user's secrets, and certificates made afresh at each rendering.
    if kind not in (*AUDITED_ELSEWHERE, "Secret"):
        paths = [change.path for change in differences(before, after)]
        if paths := [path for path in paths if not path.endswith(VERSION_LABELS)]:
            yield rules.CHART_OBJECT_CHANGED.finding(f"Changes in {some(paths)}.", object=reference)


def _or_default(value: Any, default: Any) -> Any:
    return default if value in (None, "", [], {}) else value
