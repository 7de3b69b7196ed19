"""Generates the DynamoComponentDeployments (DCDs) of a DGD. Workers' DCDs are also what the v2 hash is taken over."""

from collections.abc import Iterable

from dgdaudit.model import names
from dgdaudit.model.objects import ALPHA, DCD_KIND, Json, dig
from dgdaudit.model.release import Release
from dgdaudit.rules.components import components_of, feature_of, is_worker, type_of
from dgdaudit.rules.deployment_config import configured_main, configured_service
from dgdaudit.rules.outcomes import ReconcileFailed
from dgdaudit.rules.pods import backend_of, dynamo_namespace, with_graph_defaults
from dgdaudit.rules.pods.component import named


def deployment_name(dgd: Json, name: str, component: Json, worker_hash: str) -> str:
    base = f"{dgd['metadata']['name']}-{name.lower()}"
    return f"{base}-{worker_hash}" if is_worker(component) else base


class Generator:
    """Makes DCDs in the API version of the DGD. Their specs are not yet in canonical form."""

    def __init__(self, dgd: Json, worker_hash: str, services: Json, release: Release) -> None:
        """`services` are the outlines of a v1beta1 DGD's v1alpha1 view."""
        self.dgd, self.worker_hash, self.release = dgd, worker_hash, release
        self.components = components_of(dgd)
        self.services = services
        self.backend = dgd["spec"].get("backendFramework", "")
        if not self.backend and dgd["apiVersion"] != ALPHA:
            self.backend = _detected_backend(self.components.values())

    def deployment(self, name: str, restart_at: str | None = None) -> Json:
        component, graph = self.components[name], self.dgd["metadata"]
        identity = {
            names.COMPONENT_LABEL: name,
            names.NAMESPACE_LABEL: dynamo_namespace(component, graph["namespace"], graph["name"], self.release),
            names.GRAPH_LABEL: graph["name"],
        }
        generation = {names.WORKER_HASH_LABEL: self.worker_hash} if is_worker(component) else {}
        restart = {names.RESTART_ANNOTATION: restart_at} if restart_at else {}
        build = self._alpha if self.dgd["apiVersion"] == ALPHA else self._beta
        metadata, spec = build(component, identity, generation, restart)
        metadata |= {
            "name": deployment_name(self.dgd, name, component, self.worker_hash),
            "namespace": graph["namespace"],
        }
        spec = {**spec, "backendFramework": self.backend} if self.backend else spec
        return {"apiVersion": self.dgd["apiVersion"], "kind": DCD_KIND, "metadata": metadata, "spec": spec}

    def _alpha(self, service: Json, identity: Json, generation: Json, restart: Json) -> tuple[Json, Json]:
        own = service["labels"] if "labels" in service and self.release.has("service-labels-on-deployments") else {}
        spec = {
            **service,
            "serviceName": identity[names.COMPONENT_LABEL],
            "dynamoNamespace": identity[names.NAMESPACE_LABEL],
            "labels": own | identity | generation,
        }
        spec = dict(with_graph_defaults(spec, self.dgd, self.release))
        if restart:
            spec["annotations"] = spec.get("annotations", {}) | restart
        if type_of(service) == "planner":
            spec["extraPodSpec"] = {**spec.get("extraPodSpec", {}), "serviceAccountName": names.PLANNER_ACCOUNT}
        return {"labels": spec["labels"]}, configured_service(spec)

    def _beta(self, component: Json, identity: Json, generation: Json, restart: Json) -> tuple[Json, Json]:
        _check_gms_clients(component, self.release)
        kind, policy = type_of(component), dig(self.dgd["spec"], "experimental", "kvTransferPolicy")
        if generation and any(type_of(other) == "epp" for other in self.components.values()):
            generation = {**generation, names.CLASS_LABEL: "worker"}
        template = component.get("podTemplate") or {"metadata": {}, "spec": {"containers": None}}
        metadata: Json = {"labels": template["metadata"].get("labels", {}) | identity | generation}
        if generation and policy and self.release.has("kv-transfer-topology-in-workers"):
            metadata["annotations"] = _topology_annotations(policy)

        template = _marked(template, "labels", generation)
        chosen = names.ISTIO_INJECT_ANNOTATION in template["metadata"].get("annotations", ())
        if kind == "epp" and not chosen and self.release.has("epp-deployment-without-istio-sidecar"):
            template = _marked(template, "annotations", {names.ISTIO_INJECT_ANNOTATION: "false"})
        template = _marked(template, "annotations", restart)
        if kind == "planner":
            template = {**template, "spec": {**template["spec"], "serviceAccountName": names.PLANNER_ACCOUNT}}
        service = self.services[component["name"]]
        spec = with_graph_defaults({**component, "podTemplate": template}, self.dgd, self.release, service=service)
        main = named(spec["podTemplate"]["spec"].get("containers") or (), names.MAIN_CONTAINER)
        return metadata, configured_main(spec, main) if main else spec


def _marked(template: Json, field: str, marks: dict[str, str]) -> Json:
    if not marks:
        return template
    return {**template, "metadata": {**template["metadata"], field: template["metadata"].get(field, {}) | marks}}


def _topology_annotations(policy: Json) -> dict[str, str]:
    return {annotation: policy[field] for field, annotation in names.TOPOLOGY_ANNOTATIONS.items() if field in policy}


def _detected_backend(components: Iterable[Json]) -> str:
    detected = {backend_of(component, "") for component in components if is_worker(component)} - {"noop"}
    if len(detected) > 1:
        raise ReconcileFailed(f"the workers run different backends: {' and '.join(sorted(detected))}")
    return next(iter(detected), "")


def _check_gms_clients(component: Json, release: Release) -> None:
    service = feature_of(component, "gpuMemoryService")
    if not service or service.get("mode") == "InterPod":
        return
    clients = service.get("extraClientContainers", ())
    containers = {container["name"] for container in dig(component, "podTemplate", "spec", "containers") or ()}
    if len(containers.intersection(clients)) < len(clients) and release.has("gms-clients-checked-on-reconcile"):
        raise ReconcileFailed(
            f'component "{component["name"]}": gpuMemoryService.extraClientContainers repeats a name, '
            "or names a container that the pod lacks"
        )
