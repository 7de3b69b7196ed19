"""The Grove path: one PodCliqueSet for the whole DGD, and the Services around it."""

from collections.abc import Iterator, Mapping

from dgdaudit.model.names import SUBTYPE_LABEL, WORKER_HASH_LABEL, WORKER_TYPES
from dgdaudit.model.objects import ALPHA, DGD_KIND, Json, annotations_of, dig, without
from dgdaudit.model.release import Release
from dgdaudit.rules.components import node_count
from dgdaudit.rules.conversion import to_alpha
from dgdaudit.rules.conversion.annotations import SPEC_ANNOTATIONS
from dgdaudit.rules.operator import Operator
from dgdaudit.rules.outcomes import after_writing
from dgdaudit.rules.pods import wants_ray_head
from dgdaudit.rules.pods.component import main_container
from dgdaudit.rules.reuse import by_identity, reused
from dgdaudit.rules.storage import without_bookkeeping
from dgdaudit.rules.workloads import services
from dgdaudit.rules.workloads.carry_over import carried_over, cliques_by_component, restart_times
from dgdaudit.rules.workloads.checkpoints import awaits_checkpoint
from dgdaudit.rules.workloads.clique_metadata import authored
from dgdaudit.rules.workloads.clique_set import clique_set
from dgdaudit.rules.workloads.cliques import Graph
from dgdaudit.rules.workloads.ingress import check_ingress
from dgdaudit.rules.workloads.members import Member, clique_set_name, components_of, members_of
from dgdaudit.rules.workloads.metadata import DISCOVERY_LABELS, discovery_backend, has_legacy_type, strings
from dgdaudit.rules.workloads.overrides import with_overrides
from dgdaudit.rules.workloads.sync import Existing, synced


def grove_objects(
    dgd: Json,
    operator: Operator,
    existing: Existing,
    *,
    alpha: Json | None = None,
    worker_hash: str | None = None,
    restart_at: Mapping[str, str] | None = None,
) -> list[Json]:
    """`alpha` saves a conversion. `worker_hash` goes on the workers, and `restart_at` names those being restarted."""
    alpha = alpha or to_alpha(dgd, operator.release)
    bare = without_bookkeeping(dgd)
    bare["metadata"]["annotations"].pop(SPEC_ANNOTATIONS[DGD_KIND], None)
    return _objects(bare, by_identity(existing), alpha, worker_hash, restart_at, operator)


@reused
def _objects(
    dgd: Json,
    existing: Existing,
    alpha: Json,
    worker_hash: str | None,
    restart_at: Mapping[str, str] | None,
    operator: Operator,
) -> list[Json]:
    release = operator.release
    name = clique_set_name(dgd, release)
    stored = existing.get(f"PodCliqueSet/{name}")
    stored_cliques = cliques_by_component(stored)
    members = members_of(dgd, alpha, release)
    for member in members:
        if dgd["apiVersion"] != ALPHA:
            _keep_legacy_type(member, stored_cliques.get(member.name, []), release)
        if worker_hash and member.type in WORKER_TYPES:
            member.labels = {**member.labels, WORKER_HASH_LABEL: worker_hash}
    graph = Graph(
        {**dgd, "spec": without(dgd["spec"], "components", "services")},
        operator,
        discovery=discovery_backend(annotations_of(dgd), operator),
        has_picker=any(member.type == "epp" for member in members),
        restarts={**restart_times(stored_cliques), **(restart_at or {})},
    )
    desired = clique_set(name, members, graph)
    template = desired["spec"]["template"]
    if stored:
        waiting = {member.name.lower() for member in members if awaits_checkpoint(member.spec)}
        template = carried_over(template, stored["spec"]["template"], waiting, release)
    desired["spec"]["template"] = with_overrides(template, dgd, members)
    objects = [synced(desired, existing, release)]
    with after_writing(objects):
        objects += _services(members, graph, existing)
    return objects


def grove_is_suffixed(dgd: Json, operator: Operator, existing: Existing) -> bool:
    """Whether the workers carry their hash even if it has not changed: in a new set, or one where they all do."""
    stored = existing.get(f"PodCliqueSet/{clique_set_name(dgd, operator.release)}")
    cliques = cliques_by_component(stored)
    return stored is None or all(
        name in cliques and cliques[name][0]["labels"].get(WORKER_HASH_LABEL)
        for name, component_type, _ in components_of(dgd)
        if component_type in WORKER_TYPES
    )


def _keep_legacy_type(member: Member, stored: list[Json], release: Release) -> None:
    legacy = any(has_legacy_type(strings(clique, "labels"), member.type) for clique in stored)
    if legacy and release.has("legacy-worker-type-kept"):
        member.labels = {SUBTYPE_LABEL: member.type, **member.labels}
        member.subtype = "" if member.subtype == member.type else member.subtype
        member.type = "worker"


def _services(members: list[Member], graph: Graph, existing: Existing) -> Iterator[Json]:
    dgd, release = graph.dgd, graph.operator.release
    for model in dict.fromkeys(filter(None, (dig(member.spec, "modelRef", "name") for member in members))):
        annotations = _service_annotations(strings(dgd["spec"], "annotations"), release)
        service = synced(services.model_service(model, dgd, annotations), existing, release)
        yield services.annotated(service, annotations, release)
    for member in members:
        name = f"{dgd['metadata']['name']}-{member.name.lower()}"
        selector = services.selector_for(member.name, member.type, member.dynamo_namespace)
        labels = authored(member, dgd, "labels")
        if dgd["apiVersion"] == ALPHA:
            labels = {**strings(dgd["spec"], "labels"), **strings(member.service, "labels")}
        annotations = _service_annotations(authored(member, dgd, "annotations"), release)
        wanted = []
        if graph.discovery == "kubernetes":
            wanted.append(services.component_service(name, dgd, selector, labels | DISCOVERY_LABELS, annotations))
        elif member.type == "frontend":
            wanted.append(services.component_service(name, dgd, selector, labels, annotations))
        if _is_lone_ray_head(member, release):
            wanted.append(services.ray_head_service(name, dgd, selector, labels, annotations))
        for service in wanted:
            yield services.annotated(synced(service, existing, release), annotations, release)
        if member.type == "frontend":
            check_ingress(name, member.service, release)


def _service_annotations(annotations: dict[str, str], release: Release) -> dict[str, str]:
    return annotations if annotations and release.has("annotations-reach-grove-services") else {}


def _is_lone_ray_head(member: Member, release: Release) -> bool:
    container = main_container(member.spec)
    return (
        node_count(member.spec) <= 1
        and member.spec.get("replicas", 1) == 1
        and bool(container)
        and wants_ray_head(container, release)
        and release.has("ray-head-service")
    )
