"""The validating webhook's rules about one component, grouped by the trait that brings them into play."""

from collections.abc import Iterator

from dgdaudit.model.names import (
    EXECUTOR_ANNOTATION,
    FRONTEND_SIDECAR_CONTAINER,
    GROVE_NAME_BUDGET,
    SHORTEST_SET_NAME,
    WORKER_TYPES,
)
from dgdaudit.model.objects import Json, dig, opts_out_of_grove
from dgdaudit.rules.admission.feature_checks import FEATURE_GROUPS
from dgdaudit.rules.admission.request import (
    NEEDS_GROVE,
    Check,
    Group,
    Part,
    Request,
    Span,
    has_bad_executor,
    is_inter_pod,
    uses_scaling_group,
)
from dgdaudit.rules.pods.vllm import lacks_ray_command
from dgdaudit.rules.versions import RUNTIME_SIDECAR, image_version, runtime_version
from dgdaudit.rules.wire import quantity_value

_RUST_EPP = (1, 5, 0)
_DYNAMO_TYPES = WORKER_TYPES | {"frontend", "planner", "epp"}


def _name_overrun(part: Part) -> int:
    """By how much the longest Grove name, made of the DGD's, the scaling group's and a clique's, is too long."""
    length = len(part.name.lower().encode())
    if uses_scaling_group(part.spec):
        suffix = f"-gms-{part.nodes - 1}" if is_inter_pod(part.gms) else "-ldr" if part.nodes > 1 else ""
        length += length + len(suffix)
    request = part.request
    graph = len(request.dgd.body["metadata"]["name"])
    if graph + length <= GROVE_NAME_BUDGET or opts_out_of_grove(request.annotations):
        return 0
    if not request.on_grove and part.release.has("name-limit-only-with-grove"):
        return 0
    if part.release.has("long-graph-names-admitted"):
        graph = min(graph, SHORTEST_SET_NAME)
    return max(0, graph + length - GROVE_NAME_BUDGET)


def _image(part: Part) -> str:
    return part.image


def _runtime_inputs(part: Part) -> object:
    return _image(part), part.spec.get("runtimeVersionOverride")


def _lacks_runtime_version(part: Part) -> bool:
    if not part.image or part.spec.get("runtimeVersionOverride") or image_version(part.image):
        return False
    return part.type in _DYNAMO_TYPES or not part.release.has("runtime-version-optional-without-role")


def _epp_runtime_is(part: Part, *, rust: bool) -> bool:
    version = runtime_version(part.as_sent, part.release)
    return version is not None and (version >= _RUST_EPP) == rust


def _epp_contract(part: Part) -> object:
    return part.type, _runtime_inputs(part), part.spec.get("eppConfig")


def _epp_config_problem(part: Part) -> str | None:
    config = part.spec["eppConfig"]
    if ("configMapRef" in config) == ("config" in config):
        problem = "needs exactly one of configMapRef and config"
    elif "configMapRef" in config and not config["configMapRef"].get("name"):
        problem = "configMapRef needs a name"
    else:
        return None
    return problem if part.type == "epp" or part.release.has("epp-config-checked-on-any-type") else None


def _runtime_sidecar(part: Part) -> Json | None:
    return next((each for each in part.pod.get("initContainers", ()) if each["name"] == RUNTIME_SIDECAR), None)


def _unfit_for_sidecar_mode(part: Part) -> str:
    needs = {
        "a worker component": part.type in WORKER_TYPES,
        "restartPolicy: Always": dig(_runtime_sidecar(part), "restartPolicy") == "Always",
        "a main container with an image": part.main.get("image"),
        "no multinode": "multinode" not in part.spec,
        "no checkpoint": not part.checkpoint.get("enabled"),
        "no gpuMemoryService or failover": part.gms is None and part.failover is None,
    }
    return ", ".join(need for need, met in needs.items() if not met)


_ALWAYS = (
    Check(
        _name_overrun,
        f"with the DGD's name, its Grove names exceed {GROVE_NAME_BUDGET} characters by {{}}; shorten the names",
    ),
    Check(lambda part: not part.image, "its main container needs an image", Span("main-image-required"), _image),
    Check(
        lambda part: _lacks_runtime_version(part) and _image(part),
        "needs runtimeVersionOverride, because the tag of {} is no semantic version",
        Span("runtime-version-required"),
        _runtime_inputs,
    ),
    Check(lambda part: "minAvailable" in part.spec and not part.request.on_grove, f"minAvailable {NEEDS_GROVE}"),
    Check(
        lambda part: dig(part.spec, "experimental", "grove", "forceScalingGroup") and not part.request.on_grove,
        f"forceScalingGroup {NEEDS_GROVE}",
    ),
    Check(
        lambda part: part.nodes > 1 and part.type not in WORKER_TYPES,
        "multinode is for worker, prefill and decode components only",
        Span("multinode-only-for-workers"),
        lambda part: (part.type, part.spec.get("multinode")),
    ),
    Check(
        lambda part: "eppConfig" in part.spec and _epp_config_problem(part),
        "eppConfig {}",
    ),
    Check(
        lambda part: part.component.get("sharedMemorySize", "").startswith("-"),
        "the shared memory size cannot be negative",
    ),
    Check(
        lambda part: "frontendSidecar" in part.component and part.component["frontendSidecar"] not in part.containers,
        "frontendSidecar must name a container of the podTemplate",
    ),
    Check(
        lambda part: lacks_ray_command(part.main, part.request.spec.get("backendFramework"), part.release),
        "elastic EP on Ray needs an explicit command on the main container",
        Span("elastic-ep-needs-command"),
    ),
    Check(
        lambda part: _runtime_sidecar(part) and _unfit_for_sidecar_mode(part),
        f"an init container named {RUNTIME_SIDECAR} selects sidecar mode, which needs: {{}}. Rename the container",
        Span("runtime-container-name-reserved"),
    ),
)
_SERVICE = (
    Check(
        lambda part: has_bad_executor(part.service.get("annotations")),
        f"the annotation {EXECUTOR_ANNOTATION} must be mp or ray",
    ),
    Check(
        lambda part: dig(part.service, "ingress", "enabled") and not part.service["ingress"].get("host"),
        "an enabled ingress needs a host",
    ),
    Check(
        lambda part: any(
            not mount.get("mountPoint") and not mount.get("useAsCompilationCache")
            for mount in part.service.get("volumeMounts", ())
        ),
        "each of volumeMounts needs a mountPoint, unless it is used as the compilation cache",
    ),
    Check(
        lambda part: (
            (memory := part.service.get("sharedMemory")) is not None
            and not memory.get("disabled")
            and not quantity_value(memory.get("size", 0))
        ),
        "sharedMemory needs a size, unless it is disabled",
    ),
    Check(
        lambda part: (
            "frontendSidecar" in part.service
            and any(
                container["name"] == FRONTEND_SIDECAR_CONTAINER
                for container in dig(part.service, "extraPodSpec", "containers") or ()
            )
        ),
        f"frontendSidecar adds a container named {FRONTEND_SIDECAR_CONTAINER}, which extraPodSpec already has",
    ),
)
_EPP = (
    Check(lambda part: part.nodes > 1, "an EPP cannot be multinode"),
    Check(lambda part: part.replicas != 1 and "eppConfig" in part.spec, "an EPP must have exactly 1 replica"),
    Check(
        lambda part: part.replicas != 1 and "eppConfig" not in part.spec,
        "an EPP must have exactly 1 replica",
        Span(until="rust-epp-may-scale"),
    ),
    Check(
        lambda part: "eppConfig" not in part.spec, "an EPP needs eppConfig", Span(until="epp-config-follows-runtime")
    ),
    Check(
        lambda part: "eppConfig" not in part.spec and _epp_runtime_is(part, rust=False),
        "an EPP whose runtime is older than 1.5.0 needs eppConfig",
        Span("epp-config-follows-runtime"),
        _epp_contract,
    ),
    Check(
        lambda part: "eppConfig" in part.spec and _epp_runtime_is(part, rust=True),
        "an EPP whose runtime is 1.5.0 or later cannot have eppConfig; remove it",
        Span("epp-config-follows-runtime"),
        _epp_contract,
    ),
)
_GROUPS: tuple[Group, ...] = (
    (lambda part: True, _ALWAYS),
    (lambda part: part.service, _SERVICE),
    (lambda part: part.type == "epp", _EPP),
    *FEATURE_GROUPS,
)


def component_problems(request: Request) -> Iterator[str]:
    for part in request.parts.values():
        for applies, checks in _GROUPS:
            for check in checks if applies(part) else ():
                if (found := check.fails(part)) and not _ratcheted(check, part) and check.span.covers(part.release):
                    yield f"{part.path}: {check.message.format(found)}"


def _ratcheted(check: Check, part: Part) -> bool:
    if check.ratchet is None or part.request.old is None:
        return False
    was = part.request.old.parts.get(part.name)
    return was is not None and check.ratchet(was) == check.ratchet(part)
