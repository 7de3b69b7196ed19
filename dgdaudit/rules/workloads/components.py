"""The component path: a component deployment to its Deployment or LeaderWorkerSets, and its Services."""

import re
from collections.abc import Iterator

from dgdaudit.model.inputs import Provider
from dgdaudit.model.names import SELECTOR_LABEL
from dgdaudit.model.objects import Json, dig
from dgdaudit.rules.components import node_count
from dgdaudit.rules.operator import Operator
from dgdaudit.rules.outcomes import after_writing
from dgdaudit.rules.pods import Role
from dgdaudit.rules.reuse import by_identity, reused
from dgdaudit.rules.workloads import services
from dgdaudit.rules.workloads.checkpoints import replicas_of
from dgdaudit.rules.workloads.component_pods import Component, component_of, pod_template
from dgdaudit.rules.workloads.ingress import check_ingress
from dgdaudit.rules.workloads.leader_worker_sets import leader_worker_sets
from dgdaudit.rules.workloads.metadata import DISCOVERY_LABELS, discovery_backend
from dgdaudit.rules.workloads.sync import Existing, synced, whole

_COUNT = re.compile("[-+]?[0-9]{1,10}")
_BUDGETS = {
    "maxUnavailable": "nvidia.com/deployment-rolling-update-max-unavailable",
    "maxSurge": "nvidia.com/deployment-rolling-update-max-surge",
}


def component_objects(dcd: Json, operator: Operator, existing: Existing, *, alpha: Json | None = None) -> list[Json]:
    """`alpha` saves a conversion."""
    return _objects(dcd, by_identity(existing), alpha, operator)


@reused
def _objects(dcd: Json, existing: Existing, alpha: Json | None, operator: Operator) -> list[Json]:
    release = operator.release
    component = component_of(dcd, alpha, operator, existing)
    multinode = node_count(dcd["spec"]) > 1
    if multinode and operator.provider is Provider.LWS:
        objects = leader_worker_sets(component, operator, existing)
    else:
        objects = [synced(_deployment(component, operator), existing, release)]
    with after_writing(objects):
        objects += _services(component, operator, existing)
        check_ingress(dcd["metadata"]["name"], component.service, release)
    return objects


def _services(component: Component, operator: Operator, existing: Existing) -> Iterator[Json]:
    dcd, release = component.dcd, operator.release
    discovered = discovery_backend(component.switches, operator) == "kubernetes"
    if discovered or component.type == "frontend":
        selector = services.selector_for(component.name, component.type, component.dynamo_namespace)
        if node_count(dcd["spec"]) > 1:
            selector["role"] = "leader"
        labels = component.labels | DISCOVERY_LABELS if discovered else component.labels
        service = services.component_service(dcd["metadata"]["name"], dcd, selector, labels, component.annotations)
        yield synced(service, existing, release)
    if model := dig(dcd["spec"], "modelRef", "name"):
        yield synced(services.model_service(model, dcd, {}), existing, release)


def _deployment(component: Component, operator: Operator) -> Json:
    dcd, name = component.dcd, component.dcd["metadata"]["name"]
    spec = {
        "selector": {"matchLabels": {SELECTOR_LABEL: name}},
        "template": pod_template(component, Role.MAIN, operator),
        "strategy": _strategy(component),
        **replicas_of(dcd["spec"]),
    }
    return whole("apps/v1", "Deployment", name, dcd, spec, labels=component.labels, annotations=component.annotations)


def _strategy(component: Component) -> Json:
    if component.switches.get("nvidia.com/deployment-strategy") == "Recreate":
        return {"type": "Recreate"}
    budgets = {field: _count_or_text(component.annotations.get(key) or "25%") for field, key in _BUDGETS.items()}
    return {"type": "RollingUpdate", "rollingUpdate": budgets}


def _count_or_text(text: str) -> int | str:
    return int(text) if _COUNT.fullmatch(text) and -(2**31) <= int(text) < 2**31 else text
