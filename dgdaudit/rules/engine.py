"""The rules engine: what an operator makes of a DGD, as a snapshot. Nothing here raises on a DGD's account."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from dgdaudit.catalog.releases import catalog
from dgdaudit.model.objects import (
    DCD_KIND,
    HASH_ANNOTATIONS,
    ORIGIN_ANNOTATION,
    PROVIDER_ANNOTATION,
    Json,
    annotations_of,
    dig,
    is_rolling,
    reference_to,
)
from dgdaudit.model.release import Release
from dgdaudit.model.snapshot import Snapshot
from dgdaudit.rules.admission import admit_create, admit_update
from dgdaudit.rules.components import components_of, is_worker
from dgdaudit.rules.conversion import in_version
from dgdaudit.rules.conversion.annotations import SPEC_ANNOTATIONS
from dgdaudit.rules.hashing import stored_hashes
from dgdaudit.rules.inventory import Inventory
from dgdaudit.rules.operator import Operator
from dgdaudit.rules.outcomes import ReconcileFailed, Refused, Unsupported
from dgdaudit.rules.reconciler import Reconciler
from dgdaudit.rules.schema import accept
from dgdaudit.rules.storage import Record, as_sent, decoded, inherited, opened, storage_version, working_version

_OPERATORS_ANNOTATIONS = (
    ORIGIN_ANNOTATION,
    PROVIDER_ANNOTATION,
    *HASH_ANNOTATIONS.values(),
    *SPEC_ANNOTATIONS.values(),
)


@dataclass(frozen=True, slots=True)
class Settled(Snapshot):
    """A snapshot that remembers what etcd holds, for the next release to read."""

    records: Mapping[str, Record] = field(default_factory=dict, compare=False, repr=False)
    accepted: bool = field(default=False, compare=False, repr=False)
    """The release's admission has just let this very spec through unchanged."""


def create(dgd: Json, operator: Operator) -> Snapshot:
    """A manifest is applied for the first time."""
    release = operator.release
    try:
        graph = opened(admit_create(dgd, operator), release)
    except Refused as refusal:
        return Snapshot(release.name, refused=str(refusal))
    except Unsupported as reason:
        return Snapshot(release.name, unsupported=str(reason))
    return _settled(Reconciler(graph, Inventory({}, {}), operator, admitted=True))


def take_over(snapshot: Snapshot, operator: Operator) -> Snapshot:
    """The operator finds what another left, be that a result of these rules or read from a cluster."""
    return _continued(snapshot, operator, None)


def update(snapshot: Snapshot, manifest: Json, operator: Operator) -> Snapshot:
    """A user applies an edited manifest. If that is denied, the snapshot says why and keeps what was there."""
    return _continued(snapshot, operator, manifest)


def adopt(dgd: Json, operator: Operator) -> Snapshot:
    """A DGD exported from a cluster that this operator runs. It is not admitted again, and its objects are inferred."""
    release = operator.release
    try:
        graph = opened(accept(release, dgd), release)
    except Refused as refusal:
        return Snapshot(release.name, unsupported=f"{release.name} cannot have stored this DGD: {refusal}")
    except Unsupported as reason:
        return Snapshot(release.name, unsupported=str(reason))
    reconciler = Reconciler(graph, Inventory({}, {}), operator, admitted=True)
    reconciler.unsuffixed = _reports_no_suffix(graph.view)
    snapshot = _settled(reconciler)
    if reconciler.replaced_workers and not is_rolling(graph.view) and not snapshot.unsupported:
        stored = " and ".join(stored_hashes(dgd).values())
        return Snapshot(
            release.name,
            graph.view,
            unsupported=f"the DGD's worker hash {stored} is not what {release.name} computes for it. Name the release "
            "that the cluster runs, and export the DGD again without editing it",
        )
    return snapshot


def _reports_no_suffix(dgd: Json) -> bool:
    """Grove workers from before 1.5 gain the hash only when it next changes. Only the status tells if that was so."""
    workers = [name for name, component in components_of(dgd).items() if is_worker(component)]
    reported = [dig(dgd, "status", "components", name, "runtimeNamespace") for name in workers]
    hashes = tuple(stored_hashes(dgd).values())
    return any(namespace and not namespace.endswith(hashes) for namespace in reported)


def _continued(snapshot: Snapshot, operator: Operator, edit: Json | None) -> Snapshot:
    release = operator.release
    if snapshot.dgd is None or snapshot.unsupported:
        return replace(snapshot, release=release.name)
    existing = {reference_to(obj): obj for obj in (*snapshot.orphans, *snapshot.objects)}
    try:
        graph = _read(snapshot.dgd, snapshot, release)
        deployments = {key: _read(obj, snapshot, release) for key, obj in existing.items() if obj["kind"] == DCD_KIND}
        if edit is not None:
            graph = _applied(graph, edit, operator)
    except Refused as refusal:
        if edit is None:
            return replace(snapshot, release=release.name, failed=str(refusal))
        return replace(snapshot, release=release.name, refused=str(refusal))
    except ReconcileFailed as failure:
        return replace(snapshot, release=release.name, failed=str(failure))
    except Unsupported as reason:
        return Snapshot(release.name, snapshot.dgd, unsupported=str(reason))
    return _settled(Reconciler(graph, Inventory(existing, deployments), operator, admitted=edit is not None), snapshot)


def _read(obj: Json, snapshot: Snapshot, release: Release) -> Record:
    record = snapshot.records.get(reference_to(obj)) if isinstance(snapshot, Settled) else None
    if record is not None and record.view is obj:
        return replace(inherited(record.stored, release), applied=record.applied)
    writer = catalog().find(snapshot.release)
    if writer is None or obj["apiVersion"] != working_version(obj["kind"], writer):
        return inherited(obj, release)
    return inherited(in_version(decoded(obj, writer), storage_version(obj["kind"], writer), writer), release)


def _applied(graph: Record, manifest: Json, operator: Operator) -> Record:
    """As with `kubectl apply`, what the operator wrote into the metadata stays."""
    release = operator.release
    manifest = accept(release, manifest)
    served = graph.stored if graph.stored["apiVersion"] == manifest["apiVersion"] else graph.view
    old = as_sent(in_version(served, manifest["apiVersion"], release), release)
    kept = {key: value for key, value in annotations_of(old).items() if key in _OPERATORS_ANNOTATIONS}
    metadata = {**old["metadata"], **manifest["metadata"], "annotations": kept | annotations_of(manifest)}
    new = {**old, "metadata": metadata, "spec": _keeping_replicas(manifest.get("spec") or {}, old["spec"])}
    return opened(admit_update(old, new, operator), release)


def _keeping_replicas(spec: Json, old: Json) -> Json:
    """kubectl merges v1alpha1's map of services, so a count that the manifest leaves out stays. A list it replaces."""
    if not isinstance(spec.get("services"), dict):
        return spec
    services = dict(spec["services"])
    for name, service in services.items():
        if isinstance(service, dict) and (replicas := dig(old, "services", name, "replicas")) is not None:
            services[name] = {"replicas": replicas, **service}
    return {**spec, "services": services}


def _settled(reconciler: Reconciler, before: Snapshot | None = None) -> Snapshot:
    release, inventory, failed = reconciler.release.name, reconciler.inventory, None
    try:
        try:
            reconciler.run()
        except (ReconcileFailed, Refused) as failure:
            failed = str(failure)
        inventory.follow_unused(reconciler.operator)
    except Unsupported as reason:
        return Snapshot(release, reconciler.graph.view, unsupported=str(reason))
    if failed is None:
        objects, orphans = inventory.after_success(reconciler.operator)
    else:
        objects, orphans = inventory.after_failure(before.orphans if before else ())
    graph = reconciler.graph
    records = {**inventory.deployments, reference_to(graph.view): graph}
    accepted = failed is None and reconciler.accepted is graph.view["spec"]
    return Settled(
        release, graph.view, tuple(objects), failed=failed, orphans=tuple(orphans), records=records, accepted=accepted
    )
