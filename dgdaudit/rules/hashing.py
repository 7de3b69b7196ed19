"""The worker hashes: v1 over the workers' v1alpha1 services, v2 over their generated component deployments."""

from collections.abc import Iterable
from hashlib import sha256
from typing import NamedTuple

from dgdaudit.model.names import VLLM_CACHE
from dgdaudit.model.objects import HASH_ANNOTATIONS, Json, annotations_of, dig, without
from dgdaudit.model.release import Release
from dgdaudit.rules.component_deployments import Generator
from dgdaudit.rules.component_metadata import dcd_annotations, dcd_labels
from dgdaudit.rules.components import components_of, is_worker
from dgdaudit.rules.conversion import service_outlines, to_alpha, to_beta
from dgdaudit.rules.deployment_config import VARIABLE
from dgdaudit.rules.outcomes import ReconcileFailed, Refused, Unsupported
from dgdaudit.rules.reuse import reused
from dgdaudit.rules.schema import defaulted
from dgdaudit.rules.storage import decoded, without_bookkeeping
from dgdaudit.rules.versions import runtime_version
from dgdaudit.rules.wire import encode, normalize, normalizer

_PLACEHOLDER = "worker-hash-placeholder"
_FIRST_HASHED_RUNTIME = (1, 5, 0)
_DEFAULT_CACHE = ("vllm", VLLM_CACHE)
_NOT_IN_V1 = frozenset({
    "annotations", "labels", "serviceName", "componentType", "subComponentType", "dynamoNamespace", "replicas",
    "autoscaling", "scalingAdapter", "ingress", "modelRef", "eppConfig", "runtimeVersionOverride",
})  # fmt: skip
_NOT_IN_V2 = frozenset({"replicas", "minAvailable", "scalingAdapter", "runtimeVersionOverride"})


class WorkerHash(NamedTuple):
    value: str
    hashed: bytes
    unknown_fields: tuple[str, ...] = ()
    """Paths in the manifest that the hash leaves out, as the release or the rules for it do not know them."""


class NoHash(Exception):
    """The release computes no hash for this manifest. The message says why."""


def algorithms_of(release: Release) -> tuple[str, ...]:
    """Oldest first."""
    if not release.has("worker-hash-v2"):
        return ("v1",)
    return ("v2",) if release.has("v1-hash-taken-on-trust") else ("v1", "v2")


def stored_hashes(dgd: Json) -> dict[str, str]:
    annotations = annotations_of(dgd)
    return {algorithm: annotations[key] for algorithm, key in HASH_ANNOTATIONS.items() if annotations.get(key)}


def hashes_as_given(dgd: Json, release: Release, algorithms: Iterable[str] | None = None) -> dict[str, WorkerHash]:
    """With no admission and no defaults. Of `algorithms`, only those that the release has are computed."""
    available = algorithms_of(release)
    try:
        unknown = defaulted(release, dgd).unknown
        given = decoded({**dgd, "metadata": normalize(release, "meta.ObjectMeta", dgd["metadata"])}, release)
        view = to_beta(given, release) if "v2" in available else given
        return {
            algorithm: worker_hash(view, algorithm, release)._replace(unknown_fields=unknown)
            for algorithm in (available if algorithms is None else algorithms)
            if algorithm in available
        }
    except (Refused, ReconcileFailed, Unsupported) as reason:
        raise NoHash(str(reason)) from reason


def worker_hash(dgd: Json, algorithm: str, release: Release) -> WorkerHash:
    """Of a DGD in canonical form. Raises ReconcileFailed where the operator cannot compute it."""
    workers = _v1_input(to_alpha(dgd, release), release) if algorithm == "v1" else _v2_input(dgd, release)
    hashed = encode(_by_key(workers))
    return WorkerHash(sha256(hashed).hexdigest()[:8], hashed)


def _by_key(mapping: Json) -> Json:
    return dict(sorted(mapping.items()))


def _v1_input(dgd: Json, release: Release) -> Json:
    in_order = normalizer(release, "v1alpha1.DynamoComponentDeploymentSharedSpec")
    services = components_of(dgd)
    return {name: in_order(without(service, *_NOT_IN_V1)) for name, service in services.items() if is_worker(service)}


def _v2_input(dgd: Json, release: Release) -> Json:
    dgd = to_beta(dgd, release)
    workers = _v2_workers(without_bookkeeping(dgd), service_outlines(dgd, release), release)
    in_order = normalizer(release, "v1beta1.DynamoComponentDeploymentSpec")
    return {name: {**worker, "spec": in_order(worker["spec"])} for name, worker in workers.items()}


@reused
def _v2_workers(dgd: Json, services: Json, release: Release) -> Json:
    generator = Generator(dgd, _PLACEHOLDER, services, release)
    if len(generator.components) < len(dgd["spec"].get("components") or ()):
        raise ReconcileFailed("two components have the same name")
    workers = {}
    for name, component in generator.components.items():
        if is_worker(component):
            workers[name] = _v2_worker(generator.deployment(name), generator.services[name], release)
        elif _may_fail(component, dgd):
            generator.deployment(name)
    return workers


def _may_fail(component: Json, dgd: Json) -> bool:
    """The operator generates every DCD before it hashes the workers', so a broken frontend leaves it with no hash."""
    lists = [dgd["spec"].get("env"), *(c.get("env") for c in dig(component, "podTemplate", "spec", "containers") or ())]
    return "experimental" in component or any(variable["name"] == VARIABLE for env in lists if env for variable in env)


def _v2_worker(dcd: Json, outline: Json, release: Release) -> Json:
    spec = dcd["spec"]
    if spec["type"] == "worker" and outline.get("subComponentType") in ("prefill", "decode"):
        outline = without(outline, "subComponentType")
    worker: Json = {"labels": _by_key(dcd_labels(dcd, outline))}
    if annotations := dcd_annotations(dcd, outline, release):
        worker["annotations"] = _by_key(annotations)
    runtime = runtime_version(spec, release)
    if runtime and runtime >= _FIRST_HASHED_RUNTIME and release.has("hash-runtime-version"):
        worker["runtimeVersion"] = ".".join(map(str, runtime))
    worker["spec"] = _without_noise(without(spec, *_NOT_IN_V2), release)
    return worker


def _without_noise(spec: Json, release: Release) -> Json:
    """Later releases hash what means the same as an omission as that omission."""
    if "experimental" in spec:
        experimental = spec["experimental"]
        idle = ["grove"] if experimental.get("grove") == {} else []
        if "checkpoint" in experimental and not experimental["checkpoint"].get("enabled"):
            idle.append("checkpoint")
        if (idle or not experimental) and release.has("hash-ignores-empty-settings"):
            experimental = without(experimental, *idle) or None
        spec = {**spec, "experimental": experimental}
    cache = spec.get("backendFramework"), dig(spec, "compilationCache", "mountPath")
    if cache == _DEFAULT_CACHE and release.has("hash-ignores-empty-settings"):
        spec = {**spec, "compilationCache": without(spec["compilationCache"], "mountPath")}
    return spec
