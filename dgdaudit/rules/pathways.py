"""Whether a DGD runs on Grove or as component deployments, and what it needs of the installation on either path."""

from collections.abc import Iterable

from dgdaudit.model.inputs import Provider
from dgdaudit.model.objects import BETA, DCD_KIND, PROVIDER_ANNOTATION, Json, annotations_of, dig
from dgdaudit.rules.admission.request import wants_grove
from dgdaudit.rules.components import components_of, feature_of, node_count
from dgdaudit.rules.operator import Operator
from dgdaudit.rules.outcomes import ReconcileFailed

GROVE, COMPONENT = "grove", "component"
_PATHWAY_OF_KIND = {"PodCliqueSet": GROVE, DCD_KIND: COMPONENT}


def pathway_of(dgd: Json, owned: Iterable[Json], operator: Operator) -> str:
    annotations = annotations_of(dgd)
    intended = GROVE if wants_grove(annotations, operator) else COMPONENT
    if PROVIDER_ANNOTATION in annotations:
        found = {annotations[PROVIDER_ANNOTATION]}
    else:
        found = {_PATHWAY_OF_KIND[obj["kind"]] for obj in owned if obj["kind"] in _PATHWAY_OF_KIND}
    if found <= {intended} or not operator.release.has("workload-provider-recorded"):
        return intended
    if len(found) > 1:
        raise ReconcileFailed("conflicting workload providers: the DGD owns component deployments and a PodCliqueSet")
    if not found <= {GROVE, COMPONENT}:
        raise ReconcileFailed(f'unsupported workload provider "{found.pop()}"')
    return found.pop()


def has_multinode(dgd: Json) -> bool:
    return any(node_count(part) not in (0, 1) for part in components_of(dgd).values())


def check_provider(pathway: str, operator: Operator) -> None:
    if pathway == GROVE and operator.provider is not Provider.GROVE:
        raise ReconcileFailed('selected workload provider "grove" is unavailable because Grove is disabled')


def check_requirements(dgd: Json, pathway: str, operator: Operator) -> None:
    if dgd["apiVersion"] == BETA:
        for name, component in components_of(dgd).items():
            if "experimental" in component:
                _check_features(name, component, operator)
    if pathway == COMPONENT and operator.provider is not Provider.LWS and has_multinode(dgd):
        raise ReconcileFailed("no multinode orchestrator available")


def _check_features(name: str, component: Json, operator: Operator) -> None:
    release = operator.release
    memory, failover = feature_of(component, "gpuMemoryService"), feature_of(component, "failover")
    if (memory is not None or dig(failover, "mode") == "InterPod") and operator.settings.get("dra.enabled") is False:
        raise ReconcileFailed(f"component {name}: the GPU memory service needs DRA, which is not available")
    if not dig(component, "experimental", "checkpoint", "enabled"):
        return
    clashes = failover is not None or dig(memory, "mode") == "InterPod"
    if clashes and release.has("checkpoint-clash-stops-reconcile"):
        raise ReconcileFailed(f"component {name}: a checkpoint rules out failover and an inter-pod GPU memory service")
