"""The CRD's CEL rules. They judge the JSON as it stands, so a field that is present counts even when it is empty."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from dgdaudit.model.names import EXECUTOR_ANNOTATION, MAIN_CONTAINER, PROBES
from dgdaudit.model.objects import ALPHA, BETA, Json, dig
from dgdaudit.model.release import Release
from dgdaudit.rules.admission.request import Span, has_bad_executor
from dgdaudit.rules.wire import quantity_value

_HANDLERS = frozenset({"exec", "httpGet", "tcpSocket", "grpc"})


class Rule(NamedTuple):
    fails: Callable[[Any], object]
    message: str
    span: Span = Span()


class Node(NamedTuple):
    """A place in the schema. The child `*` stands for every entry of a map or list."""

    rules: tuple[Rule, ...] = ()
    children: dict[str, "Node"] = {}  # noqa: RUF012


def _has(value: Json, *fields: str) -> bool:
    return all(field in value for field in fields)


def _lacks_size(memory: Json) -> bool:
    return not memory.get("disabled") and quantity_value(memory.get("size", 0)) <= 0


def _lacks_identity(checkpoint: Json) -> bool:
    return not checkpoint.get("checkpointRef") and "identity" not in checkpoint


def _has_incomplete_probe(container: Json) -> bool:
    return any(probe in container and len(_HANDLERS & container[probe].keys()) != 1 for probe in PROBES)


def _repeats_a_name(components: list[Json]) -> bool:
    return len({component["name"].lower() for component in components}) < len(components)


_MINIMUM = Rule(
    lambda part: 0 < part.get("replicas", 1) < part.get("minAvailable", 0),
    "replicas must be 0 or at least minAvailable",
)
_JOB = Rule(lambda it: "job" in it and it.get("checkpointRef"), "job cannot be set together with checkpointRef")
_IDENTITY = "needs a checkpointRef, or an identity with model and backendFramework"
_UNTIL_AUTOMATIC = Span(until="checkpoint-identity-optional")
_PROBE = Rule(
    _has_incomplete_probe,
    "every probe needs exactly one of exec, httpGet, tcpSocket and grpc",
    Span("probes-need-one-handler"),
)
_IMAGE = "needs an image"
_SINCE_IMAGES = Span("pod-template-checked-by-crd")
_GMS = Node((
    Rule(
        lambda it: it.get("extraClientContainers") and it.get("mode", "").lower() != "intrapod",
        "extraClientContainers needs the intra-pod mode",
    ),
    Rule(lambda it: it.get("extraClientPods"), "extraClientPods is not implemented; remove it"),
))  # fmt: skip
_KV_TRANSFER = Node((
    Rule(
        lambda it: (it.get("enforcement") == "preferred") != ("preferredWeight" in it),
        "preferredWeight must be set if, and only if, enforcement is preferred",
    ),
    Rule(
        lambda it: ("labelKey" in it) == ("clusterTopologyName" in it),
        "needs exactly one of labelKey and clusterTopologyName",
    ),
    Rule(
        lambda it: len(it.get("labelKey", "").rpartition("/")[0]) > 253,
        "the prefix of labelKey must be at most 253 characters",
    ),
))  # fmt: skip
_EXPERIMENTAL = Node(children={"kvTransferPolicy": _KV_TRANSFER})


def _each(*rules: Rule) -> Node:
    return Node(children={"*": Node(rules)})


_SERVICE = Node((_MINIMUM,), {
    "checkpoint": Node((_JOB, Rule(lambda it: it.get("enabled") and _lacks_identity(it), _IDENTITY, _UNTIL_AUTOMATIC))),
    "gpuMemoryService": _GMS,
    "sharedMemory": Node((
        Rule(
            lambda it: it.get("disabled") and "size" in it,
            "cannot be disabled under this release, whose webhook adds a size that its CRD then refuses",
            Span("shared-memory-cannot-be-disabled", "shared-memory-can-be-disabled"),
        ),
        Rule(_lacks_size, "needs a size above zero, unless it is disabled", Span("shared-memory-can-be-disabled")),
    )),
    "extraPodSpec": Node(children={
        "mainContainer": Node((_PROBE,)), "containers": _each(_PROBE), "initContainers": _each(_PROBE),
    }),
})  # fmt: skip
_COMPONENT = Node(
    (_MINIMUM, Rule(lambda it: "eppConfig" in it and it.get("type") != "epp", "eppConfig needs type: epp")), {
    "eppConfig": Node((
        Rule(lambda it: ("configMapRef" in it) == ("config" in it), "needs exactly one of configMapRef and config"),
    )),
    "experimental": Node(children={
        "checkpoint": Node((_JOB, Rule(_lacks_identity, _IDENTITY, _UNTIL_AUTOMATIC))), "gpuMemoryService": _GMS,
    }),
    "podTemplate": Node(children={
        "metadata": Node(children={
            "annotations": Node((Rule(has_bad_executor, f"{EXECUTOR_ANNOTATION} must be mp or ray", _SINCE_IMAGES),)),
        }),
        "spec": Node(children={
            "containers": _each(
                Rule(lambda it: it["name"] != MAIN_CONTAINER and not it.get("image"), _IMAGE, _SINCE_IMAGES), _PROBE
            ),
            "initContainers": _each(Rule(lambda it: not it.get("image"), _IMAGE, _SINCE_IMAGES), _PROBE),
        }),
    }),
})  # fmt: skip
_SPECS = {
    ALPHA: Node(children={
        "experimental": _EXPERIMENTAL,
        "pvcs": _each(Rule(
            lambda it: it.get("create") and not _has(it, "size", "storageClass", "volumeAccessMode"),
            "create needs size, storageClass and volumeAccessMode",
        )),
        "services": Node(children={"*": _SERVICE}),
    }),
    BETA: Node(children={
        "experimental": _EXPERIMENTAL,
        "components": Node((
            Rule(lambda all_: sum(it.get("type") == "epp" for it in all_) > 1, "at most one may have type: epp"),
            Rule(_repeats_a_name, "names must differ by more than letter case"),
        ), {"*": _COMPONENT}),
    }),
}  # fmt: skip


def cel_problems(dgd: Json, old: Json | None, release: Release) -> Iterator[str]:
    """`old` is in the same API version. The schema has been checked."""
    if (spec := dgd.get("spec")) is None:
        return
    if old is None and "restart" in spec and release.has("restart-refused-on-create"):
        yield "spec.restart: cannot be set on a new DGD; remove it, and add it later to request a restart"
    yield from _walk(_SPECS[dgd["apiVersion"]], spec, dig(old, "spec"), "spec", release)
    if old is not None:
        yield from _changed_minimums(spec, old.get("spec") or {})


def _walk(node: Node, value: Any, old: Any, path: str, release: Release) -> Iterator[str]:
    if value == old:
        return  # The API server ratchets: what an update leaves as it was is not judged again.
    for fails, message, span in node.rules:
        if fails(value) and span.covers(release):
            yield f"{path}: {message}"
    for key, child in node.children.items():
        if key == "*":
            before = _by_name(old)
            for name, entry in _by_name(value).items():
                yield from _walk(child, entry, before.get(name), f"{path}[{name}]", release)
        elif value.get(key) is not None:
            yield from _walk(child, value[key], dig(old, key), f"{path}.{key}", release)


def _by_name(entries: Any) -> Json:
    if isinstance(entries, list):
        return {entry.get("name", index): entry for index, entry in enumerate(entries)}
    return entries or {}


def _changed_minimums(spec: Json, old: Json) -> Iterator[str]:
    field = "services" if "services" in spec else "components"
    before = _by_name(old.get(field))
    for name, part in _by_name(spec.get(field)).items():
        if (minimum := dig(before, name, "minAvailable")) not in (None, part.get("minAvailable")):
            yield f"spec.{field}[{name}].minAvailable: cannot be changed from {minimum}"
