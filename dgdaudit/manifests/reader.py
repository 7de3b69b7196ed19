"""Sorts the objects in the user's files into DGDs, facts about them, and the rest."""

import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

import orjson

from dgdaudit.manifests import limits
from dgdaudit.manifests.documents import HELM_TEMPLATE, Documents, parse, read_documents, read_text
from dgdaudit.manifests.export import EXPORT_KIND, Export, opened
from dgdaudit.manifests.files import STDIN, manifest_files
from dgdaudit.manifests.secrets import DOCKER_CONFIG_TYPE, pull_secret_of
from dgdaudit.model.errors import FileError, UserError
from dgdaudit.model.inputs import Installed, Manifest, PullSecret, Skipped
from dgdaudit.model.objects import ALPHA, BETA, DCD_KIND, DGD_KIND, Json, dig
from dgdaudit.model.progress import tracked

REQUEST_KIND = "DynamoGraphDeploymentRequest"
NO_KIND = "not a Kubernetes object"

_PLACEHOLDER = re.compile(rb"\$\{([A-Z_][A-Z0-9_]*)(?::?-[^}]*)?\}")
# Narrower than what explains a syntax error: a valid DGD may well hold a chat template.
_HELM_REFERENCE = re.compile(rb"\{\{[^{}]*\.(?:Values|Release|Chart)\.|\{\{-? *include ")


@dataclass(slots=True)
class Inputs:
    namespace: str | None = None
    """For objects that name none."""
    kind: str = DGD_KIND
    """What is audited. Another operator's handoff names its own."""
    manifests: list[Manifest] = field(default_factory=list)
    pull_secrets: list[PullSecret] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    unreadable: list[FileError] = field(default_factory=list)
    other_kinds: Counter[str] = field(default_factory=Counter)

    installed: Installed | None = None

    def add(self, obj: Any, file: str, line: int | None = None) -> None:
        try:
            self._sort(obj, file, line)
        except ValueError as error:
            self.unreadable.append(FileError(file, line, str(error)))

    def require_manifests(self) -> None:
        if self.manifests:
            return
        found = ", ".join(f"{count} {kind}" for kind, count in self.other_kinds.most_common())
        reasons = [*map(str, self.unreadable), *(f"{skipped.what}: {skipped.why}" for skipped in self.skipped)]
        raise UserError(
            "\n  ".join([f"no {self.kind} in what was given" + f" (found {found})" * bool(found), *reasons])
        )

    def require_distinct(self) -> None:
        """One cluster cannot hold two variants of a DGD."""
        first: dict[str, Manifest] = {}
        clashes = [
            f"{manifest.key} is in both {earlier.place} and {manifest.place}"
            for manifest in self.manifests
            if (earlier := first.setdefault(manifest.key, manifest)) is not manifest
        ]
        if clashes:
            raise UserError("\n  ".join(["a cluster holds each namespace and name once; give one of each:", *clashes]))

    def _sort(self, obj: Any, file: str, line: int | None) -> None:
        kind = dig(obj, "kind")
        if not isinstance(kind, str):
            if dig(obj, "apiVersion") in (ALPHA, BETA):
                raise ValueError("an object of nvidia.com has no `kind`")
            if dig(obj, "apiVersion") and any(_embedded(dig(obj, "items"), self.kind)):
                raise ValueError("a list of objects needs `kind: List`")
            self.other_kinds[NO_KIND] += 1
        elif kind == self.kind:
            self.manifests.append(self._manifest(obj, file, line))
        elif _is_misspelt(kind, self.kind):
            raise ValueError(f"`kind` must be spelt {self.kind}")
        elif kind == EXPORT_KIND:
            self._add_export(opened(obj), file, line)
        elif kind == REQUEST_KIND:
            self._add_request(obj, file, line)
        elif kind == DCD_KIND and not _owned_by_dgd(obj):
            why = "no DynamoGraphDeployment owns it, and only those are audited"
            self.skipped.append(Skipped(f"{kind}/{dig(obj, 'metadata', 'name')}", why, file, line))
        elif kind == "Secret" and obj.get("type") == DOCKER_CONFIG_TYPE:
            self.pull_secrets.append(pull_secret_of(obj, self.namespace or "default"))
        else:
            self.other_kinds[kind] += 1
            why = f"it is inside a {kind}; audit it as it is applied, or with --cluster"
            self.skipped += (Skipped(f"{self.kind}/{name}", why, file, line) for name in _embedded(obj, self.kind))

    def _add_export(self, export: Export, file: str, line: int | None) -> None:
        if self.installed and self.installed != export.installed:
            raise ValueError("this export is of another installation than the one before it; audit each by itself")
        self.installed = export.installed
        self.pull_secrets += export.pull_secrets
        self.skipped += export.skipped
        for graph in export.graphs:
            plain = replace(self._manifest(graph.dgd, file, line), hints=())
            self.manifests.append(
                replace(plain, owned=graph.owned, doubts=graph.doubts, rolling=graph.rolling, provider=graph.provider)
            )
        for other in export.others:
            self.add(other, file, line)

    def _add_request(self, request: Json, file: str, line: int | None) -> None:
        name = dig(request, "metadata", "name")
        dgd = requested_dgd(request)
        if not isinstance(dgd, dict):
            why = "it has no generated DGD in its status yet; export it again once profiling is done"
            self.skipped.append(Skipped(f"{REQUEST_KIND}/{name}", why, file, line))
            return
        if not isinstance(dgd.get("metadata"), dict | None):
            raise ValueError("the metadata of the DGD in its status must be a mapping")
        metadata = {"name": name, "namespace": dig(request, "metadata", "namespace"), **(dgd.get("metadata") or {})}
        dgd = {"kind": DGD_KIND, **dgd, "metadata": metadata}
        self.manifests.append(self._manifest(dgd, file, line, f"Taken from the status of {REQUEST_KIND} {name}."))

    def _manifest(self, obj: Json, file: str, line: int | None, *hints: str) -> Manifest:
        encoded = orjson.dumps(obj)
        if len(encoded) > limits.MAX_OBJECT_BYTES:
            raise ValueError(f"this {self.kind} is over {limits.MAX_OBJECT_BYTES // 2**20} MiB, as no stored object is")
        if b"{{" in encoded and _HELM_REFERENCE.search(encoded):
            raise ValueError(HELM_TEMPLATE)
        _check_identity(obj)
        named = obj["metadata"].get("namespace")
        if not named:
            obj = {**obj, "metadata": {**obj["metadata"], "namespace": self.namespace or "default"}}
        assumed = not named and not self.namespace
        if self.kind == DGD_KIND and b'"image"' not in encoded:
            hints += ("It names no image. If it is a Kustomize patch, audit the output of `kustomize build`.",)
        return Manifest(obj, file, line, assumed, (*hints, *_placeholder_hints(encoded)))


def read_inputs(paths: Iterable[Path], namespace: str | None = None, kind: str = DGD_KIND) -> Inputs:
    """Reads all that can be read: one bad file does not hide the others."""
    inputs = Inputs(namespace, kind)
    files = list(manifest_files(paths, inputs.unreadable.append))
    for path in tracked(files, len(files), "Files read"):
        file = "<stdin>" if path == STDIN else str(path)
        try:
            documents = parse(read_text(sys.stdin.buffer, file), file) if path == STDIN else read_documents(path)
        except FileError as error:
            inputs.unreadable.append(error)
            continue
        for document in documents.values:
            _add_document(inputs, document, documents, file, documents.line_of(document))
    return inputs


def _add_document(inputs: Inputs, document: Any, documents: Documents, file: str, line: int | None) -> None:
    kind = dig(document, "kind")
    if isinstance(kind, str) and kind.endswith("List") and isinstance(document.get("items"), list):
        # The API server leaves the kind out of the items of a typed list.
        typed = {"apiVersion": document.get("apiVersion"), "kind": kind.removesuffix("List")} if kind != "List" else {}
        for item in document["items"]:
            whole = {**typed, **item} if typed and isinstance(item, dict) else item
            _add_document(inputs, whole, documents, file, documents.line_of(item) or line)
    elif isinstance(document, list) and any(dig(item, "kind") for item in document):
        for item in document:
            _add_document(inputs, item, documents, file, documents.line_of(item) or line)
    else:
        inputs.add(document, file, line)


def requested_dgd(request: Json) -> Any:
    status = request.get("status")
    return dig(status, "profilingResults", "selectedConfig") or dig(status, "generatedDeployment")


@cache
def _is_misspelt(kind: str, wanted: str) -> bool:
    """One slip of the finger. DynamoGraphDeploymentRun, the nearest real kind, is further off."""
    from difflib import SequenceMatcher

    return abs(len(kind) - len(wanted)) <= 1 and SequenceMatcher(None, kind.lower(), wanted.lower()).ratio() > 0.94


def _check_identity(obj: Json) -> None:
    if obj["kind"] == DGD_KIND and obj.get("apiVersion") not in (ALPHA, BETA):
        raise ValueError(f"the apiVersion of a {DGD_KIND} must be {ALPHA} or {BETA}")
    metadata = obj.get("metadata")
    if not isinstance(metadata, dict) or metadata.get("name") in (None, ""):
        raise ValueError(f"this {obj['kind']} has no metadata.name")
    for key in ("name", "namespace"):
        if not isinstance(metadata.get(key), str | None):
            raise ValueError(f"metadata.{key} is not text; put it in quotes")
    for key in ("labels", "annotations"):
        entries = metadata.get(key) or {}
        if not isinstance(entries, dict):
            raise ValueError(f"metadata.{key} must be a mapping")
        for name, value in entries.items():
            if not isinstance(value, str | None):
                raise ValueError(f"metadata.{key}[{name}] is not text; put it in quotes")
    if obj["kind"] == DGD_KIND and not isinstance(obj.get("spec"), dict | None):
        raise ValueError("spec must be a mapping")


def _embedded(node: Any, kind: str) -> Iterator[str]:
    """The names of the objects that another one applies, as an OpenShift Template or a Crossplane Object does."""
    if isinstance(node, dict) and node.get("kind") == kind and "spec" in node:
        yield str(dig(node, "metadata", "name") or "(unnamed)")
    elif isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from _embedded(child, kind)


def _owned_by_dgd(obj: Json) -> bool:
    owners = dig(obj, "metadata", "ownerReferences")
    return isinstance(owners, list) and any(dig(owner, "kind") == DGD_KIND for owner in owners)


def _placeholder_hints(encoded: bytes) -> list[str]:
    # A variable that the DGD defines as env is for the container's shell, not for envsubst.
    names = sorted({name.decode() for name in _PLACEHOLDER.findall(encoded) if b'"name":"%s"' % name not in encoded})
    if not names:
        return []
    listed = ", ".join(f"${{{name}}}" for name in names)
    return [f"Holds {listed}. If envsubst fills that in before kubectl sees it, audit the output of envsubst."]
