"""The path without Grove: the operator keeps a DCD for each component, and a second controller renders each DCD."""

from dataclasses import replace
from functools import cached_property

from dgdaudit.model.names import RESTART_ANNOTATION
from dgdaudit.model.objects import ALPHA, DCD_KIND, Json, annotations_of, dig
from dgdaudit.rules.component_deployments import Generator, deployment_name
from dgdaudit.rules.conversion import handed_down, service_outlines, to_alpha
from dgdaudit.rules.inventory import Inventory, owned_by
from dgdaudit.rules.operator import Operator
from dgdaudit.rules.outcomes import ReconcileFailed, Refused
from dgdaudit.rules.pods.component import main_container
from dgdaudit.rules.pods.vllm import lacks_ray_command
from dgdaudit.rules.schema import defaulted, validate
from dgdaudit.rules.storage import Record, as_sent, decoded, saved
from dgdaudit.rules.workloads import component_objects


class Deployments:
    """Brings the DCDs of one DGD, and their workloads, in line with it."""

    def __init__(self, dgd: Json, suffix: str, inventory: Inventory, operator: Operator) -> None:
        self.dgd, self.suffix, self.inventory = dgd, suffix, inventory
        self.operator, self.release = operator, operator.release
        services = service_outlines(dgd, self.release) if dgd["apiVersion"] != ALPHA else {}
        self.generator = Generator(dgd, suffix, services, self.release)

    def sync(self, restart_at: str | None, ready: set[str]) -> None:
        """Adds to `ready` each component that renders. The failure of one does not hold up the others."""
        failures = []
        for name in self.generator.components:
            try:
                record = self._synced(name, restart_at)
                self.inventory.keep_deployment(record)
                alpha = record.stored if record.stored["apiVersion"] == ALPHA else None
                objects = component_objects(record.view, self.operator, self.inventory.existing, alpha=alpha)
            except ReconcileFailed as failure:
                self.inventory.keep(failure.written)
                failures.append(failure)
            else:
                self.inventory.keep(objects)
                ready.add(name)
        if failures:
            raise failures[0]

    def _synced(self, name: str, restart_at: str | None) -> Record:
        dcd_name = deployment_name(self.dgd, name, self.generator.components[name], self.suffix)
        old = self.inventory.deployments.get(f"{DCD_KIND}/{dcd_name}")
        if old is None:
            return self._written(self._first(name, self.generator.deployment(name, restart_at)), None)
        wanted = self.generator.deployment(name, restart_at or _restarted_at(old.view["spec"]))
        spec = wanted["spec"]
        if wanted["apiVersion"] != ALPHA:
            spec = {**spec, "backendFramework": old.view["spec"].get("backendFramework")}
        # An update replaces the spec alone: labels and annotations stay as they were created.
        return self._written({**old.view, "spec": spec}, old)

    def _first(self, name: str, dcd: Json) -> Json:
        if dcd["apiVersion"] != ALPHA:
            inherited = handed_down(self._services[name], self.release)
            dcd = {**dcd, "metadata": {**dcd["metadata"], "annotations": inherited | annotations_of(dcd)}}
        return owned_by(self.dgd, dcd)

    @cached_property
    def _services(self) -> Json:
        services: Json = to_alpha(self.dgd, self.release)["spec"]["services"]
        return services

    def _written(self, dcd: Json, old: Record | None) -> Record:
        dcd = decoded(dcd, self.release)
        if old and old.applied == dcd["spec"]:
            return old
        if "minAvailable" in dcd["spec"]:
            # Left from a time on Grove, since admission lets no DGD set it on this path.
            raise ReconcileFailed("the operator's own write is refused: minAvailable is supported only with Grove")
        if (old is None or old.view["spec"] != dcd["spec"]) and self._lacks_ray_command(dcd["spec"]):
            raise ReconcileFailed("the operator's own write is refused: elastic EP on Ray needs an explicit command")
        try:
            validate(self.release, self._as_received(dcd), self._as_received(old.view) if old else None)
        except Refused as refusal:
            raise ReconcileFailed(f"the operator's own write is refused: {refusal}") from refusal
        record = saved(dcd, self.release)
        if old is None and "compilationCache" in dcd["spec"]:
            # Its controller adds a finalizer before it renders, and that write's conversion can move the cache's mount.
            record = saved(record.view, self.release, record)
        return replace(record, applied=dcd["spec"])

    def _lacks_ray_command(self, spec: Json) -> bool:
        """A DCD names the backend that was detected, so its webhook refuses what that of its DGD let pass."""
        lacking = lacks_ray_command(main_container(spec), spec.get("backendFramework"), self.release)
        return lacking and self.release.has("elastic-ep-needs-command")

    def _as_received(self, dcd: Json) -> Json:
        return defaulted(self.release, as_sent(dcd, self.release)).body


def _restarted_at(spec: Json) -> str | None:
    annotations = spec.get("annotations") or dig(spec, "podTemplate", "metadata", "annotations") or {}
    return annotations.get(RESTART_ANNOTATION)
