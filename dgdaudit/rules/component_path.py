"""The path without Grove: the operator keeps a DCD for each component, and a second controller renders each DCD."""

from collections.abc import Mapping
from dataclasses import replace

from dgdaudit.model.objects import ALPHA, DCD_KIND, DGD_KIND, Json, annotations_of, dig, labels_of, reference_to
from dgdaudit.model.release import Release
from dgdaudit.rules import names
from dgdaudit.rules.component_deployments import Generator, deployment_name, is_worker
from dgdaudit.rules.conversion import handed_down, to_alpha
from dgdaudit.rules.outcomes import ReconcileFailed, Refused
from dgdaudit.rules.schema import defaulted, validate
from dgdaudit.rules.storage import Record, decoded, saved, type_name
from dgdaudit.rules.wire import without_empty_structs


class Deployments:
    """Brings the stored DCDs of one DGD in line with it."""

    def __init__(self, dgd: Json, suffix: str, stored: Mapping[str, Record], release: Release) -> None:
        self.dgd, self.stored, self.release = dgd, stored, release
        self.generator = Generator(dgd, suffix, release)
        self.services = to_alpha(dgd, release)["spec"].get("services", {})

    def reference(self, name: str) -> str:
        component = self.generator.components[name]
        return f"{DCD_KIND}/{deployment_name(self.dgd, name, component, self.generator.worker_hash)}"

    def synced(self, name: str, restart_at: str | None) -> Record:
        old = self.stored.get(self.reference(name))
        wanted = self.generator.deployment(name, restart_at or (old and _restarted_at(old.view["spec"])))
        spec = wanted["spec"]
        if old and wanted["apiVersion"] != ALPHA:
            spec = {**spec, "backendFramework": old.view["spec"].get("backendFramework")}
        wanted = decoded({**wanted, "spec": spec}, self.release)
        if old and old.applied == wanted["spec"]:
            return old
        # An update replaces the spec alone: labels and annotations stay as they were created.
        new = {**old.view, "spec": wanted["spec"]} if old else {**wanted, "metadata": self._metadata(name, wanted)}
        self._admit(new, old)
        return replace(saved(new, self.release), applied=wanted["spec"])

    def _metadata(self, name: str, dcd: Json) -> Json:
        owner = {"apiVersion": self.dgd["apiVersion"], "kind": DGD_KIND, "name": self.dgd["metadata"]["name"]}
        metadata = {**dcd["metadata"], "ownerReferences": [{**owner, "controller": True, "blockOwnerDeletion": True}]}
        if dcd["apiVersion"] != ALPHA:
            metadata["annotations"] = handed_down(self.services[name], self.release) | annotations_of(dcd)
        return metadata

    def _admit(self, new: Json, old: Record | None) -> None:
        try:
            validate(self.release, self._as_sent(new), old and self._as_sent(old.view))
        except Refused as refusal:
            raise ReconcileFailed(f"the operator's own write is refused: {refusal}") from refusal

    def _as_sent(self, dcd: Json) -> Json:
        if dcd["apiVersion"] != ALPHA:
            dcd = {**dcd, "spec": without_empty_structs(self.release, f"{type_name(dcd)}Spec", dcd["spec"])}
        return defaulted(self.release, dcd).body


def superseded(stored: Mapping[str, Record], suffix: str) -> set[str]:
    """The workers' DCDs of other generations."""
    return {
        reference_to(record.view)
        for record in stored.values()
        if is_worker(record.view["spec"]) and labels_of(record.view).get(names.WORKER_HASH_LABEL) != suffix
    }


def predates_hashing(stored: Mapping[str, Record]) -> bool:
    workers = [record.view for record in stored.values() if is_worker(record.view["spec"])]
    return any(not labels_of(dcd).get(names.WORKER_HASH_LABEL) for dcd in workers)


def _restarted_at(spec: Json) -> str | None:
    annotations = spec.get("annotations") or dig(spec, "podTemplate", "metadata", "annotations") or {}
    return annotations.get(names.RESTART_ANNOTATION)
