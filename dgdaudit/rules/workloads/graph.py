"""What a DGD owns on either path, and what stays behind once the operator no longer renders it."""

from dgdaudit.model.objects import DCD_KIND, Json, annotations_of, labels_of
from dgdaudit.rules.operator import Operator
from dgdaudit.rules.outcomes import ReconcileFailed
from dgdaudit.rules.pods import dynamo_namespace
from dgdaudit.rules.schema.names import is_label_value
from dgdaudit.rules.workloads.checkpoints import check_checkpoint
from dgdaudit.rules.workloads.leader_worker_sets import INSTANCE_LABEL
from dgdaudit.rules.workloads.members import components_of
from dgdaudit.rules.workloads.metadata import discovery_backend
from dgdaudit.rules.workloads.services import RAY_PORT, inference_pool
from dgdaudit.rules.workloads.sync import Existing, synced


def graph_objects(dgd: Json, operator: Operator, existing: Existing) -> list[Json]:
    release, metadata = operator.release, dgd["metadata"]
    components = components_of(dgd)
    for name, _, spec in components:
        check_checkpoint(name, spec, dgd["spec"].get("backendFramework", ""), operator)
    if not existing:
        _check_discovery_account(dgd, operator)
    for name, component_type, spec in components:
        if component_type == "epp":
            namespace = dynamo_namespace(spec, metadata["namespace"], metadata["name"], release)
            return [synced(inference_pool(dgd, name, namespace, release), existing, release)]
    return []


def _check_discovery_account(dgd: Json, operator: Operator) -> None:
    """The account is labelled with its own name, once, when it is created ahead of every workload."""
    account = f"{dgd['metadata']['name']}-k8s-service-discovery"
    needed = discovery_backend(annotations_of(dgd), operator) == "kubernetes"
    if needed and not is_label_value(account) and not operator.release.has("discovery-account-label-shortened"):
        raise ReconcileFailed(f'ServiceAccount "{account}" is invalid: its name is too long for its own label')


def left_behind(obj: Json, operator: Operator) -> bool:
    """Whether an object that is no longer rendered stays, given that its owner does."""
    release = operator.release
    match obj["kind"]:
        case "LeaderWorkerSet" if INSTANCE_LABEL in labels_of(obj):
            return release.has("one-lws-per-component") and release.has("legacy-lws-cleanup-dropped")
        case "Service" if RAY_PORT in obj["spec"]["ports"]:
            return not release.has("ray-head-service")
        case "Service":
            # A component deployment deletes its own Service, but never that of a model.
            owners = obj["metadata"].get("ownerReferences", ())
            return obj["spec"].get("clusterIP") == "None" or all(owner["kind"] != DCD_KIND for owner in owners)
    return True
