"""A DGD or DCD as etcd holds it and as a release reads it.

From 1.2 to 1.4 these are different API versions, and the conversion between them is not always lossless: a mere write
can change what the operator reads next.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

from dgdaudit.catalog.layouts import layout_of
from dgdaudit.model.objects import ALPHA, BETA, OPERATORS_NOTES, Json, annotations_of, without
from dgdaudit.model.release import Release
from dgdaudit.rules.conversion import in_version
from dgdaudit.rules.outcomes import ReconcileFailed, Unsupported
from dgdaudit.rules.reuse import reused
from dgdaudit.rules.schema import defaulted
from dgdaudit.rules.wire import normalize, without_empty_structs


@dataclass(frozen=True, slots=True)
class Record:
    stored: Json
    view: Json
    """In the version that the operator works with."""
    applied: Json | None = None
    """The spec that the operator last wrote to a DCD. While it wants the same, it does not write again."""

    def with_metadata(self, **fields: object) -> Self:
        return self._edited(lambda metadata: metadata | fields)

    def with_annotations(self, changes: dict[str, str | None]) -> Self:
        """None removes an annotation."""

        def edit(metadata: Json) -> Json:
            merged = (metadata.get("annotations") or {}) | changes
            return {**metadata, "annotations": {key: value for key, value in merged.items() if value is not None}}

        return self._edited(edit)

    def with_status(self, **fields: object) -> Self:
        status = (self.view.get("status") or {}) | fields
        return replace(self, stored={**self.stored, "status": status}, view={**self.view, "status": status})

    def _edited(self, edit: Callable[[Json], Json]) -> Self:
        view = {**self.view, "metadata": edit(self.view["metadata"])}
        stored = view if self.stored is self.view else {**self.stored, "metadata": edit(self.stored["metadata"])}
        return replace(self, stored=stored, view=view)


def without_bookkeeping(dgd: Json) -> Json:
    """Without what the operator notes on a DGD for its own use, none of which reaches a hash or a pod."""
    metadata = {key: value for key, value in dgd["metadata"].items() if key in ("name", "namespace", "uid", "labels")}
    metadata["annotations"] = without(annotations_of(dgd), *OPERATORS_NOTES)
    return {"apiVersion": dgd["apiVersion"], "kind": dgd["kind"], "metadata": metadata, "spec": dgd["spec"]}


def _type_name(obj: Json) -> str:
    return f"{obj['apiVersion'].partition('/')[2]}.{obj['kind']}"


def decoded(obj: Json, release: Release) -> Json:
    """With its spec in canonical form."""
    return {**obj, "spec": normalize(release, f"{_type_name(obj)}Spec", obj.get("spec") or {})}


def as_sent(obj: Json, release: Release) -> Json:
    """A decoded object as the operator sends it: the encoder of v1beta1 leaves out empty structs."""
    if obj["apiVersion"] == ALPHA:
        return obj
    return {**obj, "spec": without_empty_structs(release, f"{_type_name(obj)}Spec", obj["spec"])}


def working_version(kind: str, release: Release) -> str:
    return BETA if "v1beta1" in layout_of(release).served(kind) else ALPHA


def storage_version(kind: str, release: Release) -> str:
    return BETA if working_version(kind, release) == BETA and release.has("stored-as-v1beta1") else ALPHA


def opened(stored: Json, release: Release) -> Record:
    """What this release has just admitted."""
    stored = decoded(stored, release)
    return Record(stored, in_version(stored, working_version(stored["kind"], release), release))


@reused
def inherited(stored: Json, release: Release) -> Record:
    """What another release left. The API server prunes it to this release's schema, and fills in its defaults."""
    if stored["apiVersion"] == BETA and working_version(stored["kind"], release) == ALPHA:
        raise ReconcileFailed(f"the {stored['kind']} is stored as v1beta1, which {release.name} cannot read")
    body, unknown = defaulted(release, stored)
    if unknown and not layout_of(release).derived:
        raise Unsupported(
            f"the rules cannot tell whether {release.name} keeps {', '.join(unknown)}; "
            "run `dgdaudit handoff` with the real operator"
        )
    return opened(body, release)


def saved(view: Json, release: Release, before: Record | None = None) -> Record:
    """After a write of `view`. `before` spares the conversion back where the write changed nothing."""
    stored = in_version(view, storage_version(view["kind"], release), release)
    if before is not None and stored == before.stored:
        return before
    return Record(stored, in_version(stored, view["apiVersion"], release))
