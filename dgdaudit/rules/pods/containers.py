"""The containers that run Dynamo: the user's fields over the defaults, for main and for the two kinds of sidecar."""

from collections.abc import Sequence

from dgdaudit.model.names import NVIDIA_GPU, PROBES, WORKER_TYPES
from dgdaudit.model.objects import Json, without
from dgdaudit.model.release import Release
from dgdaudit.rules.outcomes import ReconcileFailed, Unsupported
from dgdaudit.rules.pods.component import named, secret_source
from dgdaudit.rules.pods.defaults import BARE_CONTAINER, frontend_defaults, main_defaults, runtime_sidecar_defaults
from dgdaudit.rules.pods.draft import Draft, choose, extend, put
from dgdaudit.rules.pods.env import merge_env, stack_env
from dgdaudit.rules.pods.overlay import overlay
from dgdaudit.rules.versions import RUNTIME_SIDECAR, image_version, runtime_version
from dgdaudit.rules.wire import canonical_quantity


def layer_env(draft: Draft, low: Sequence[Json] | None, high: Sequence[Json] | None) -> list[Json]:
    return stack_env(low, high) if draft.created_with("env-in-authored-order", "1.8.0") else merge_env(low, high)


def build_main(draft: Draft, *, beside_runtime: bool) -> Json:
    authored = draft.component.main
    defaults = BARE_CONTAINER if beside_runtime else main_defaults(draft)
    main = _merged(draft, defaults, authored, frontend=draft.component.type == "frontend")
    for probe in PROBES:
        blended = probe in authored and main[probe] != authored[probe]
        if blended and (probe == "startupProbe" or draft.release.has("main-probes-replace-defaults")):
            main[probe] = authored[probe]
    if draft.component.service:
        _apply_service_settings(main, draft.component.service, draft.release)
    elif NVIDIA_GPU in main["resources"].get("requests", ()) and not draft.release.has("gpu-request-rendered"):
        resources = main["resources"] = dict(main["resources"])
        put(resources, "requests", without(resources["requests"], NVIDIA_GPU))
    return main


def build_frontend_sidecar(draft: Draft, authored: Json, main_mounts: Sequence[Json]) -> Json:
    release, name = draft.release, authored["name"]
    inherited, own = runtime_version(draft.component.spec, release), image_version(authored.get("image", ""))
    defaults = frontend_defaults(draft, inherited)
    if own != inherited:
        defaults = choose(release, "frontend-sidecar-own-runtime", before=defaults, after=frontend_defaults(draft, own))
    if named(defaults["env"], "CONTAINER_NAME") and release.has("frontend-sidecar-own-container-name"):
        identity = {"name": "CONTAINER_NAME", "value": name}
        defaults["env"] = [identity if entry["name"] == "CONTAINER_NAME" else entry for entry in defaults["env"]]
    sidecar = _merged(draft, defaults, authored, frontend=True)
    for probe in PROBES:
        if probe in authored and draft.created_with("frontend-sidecar-probes-replace-defaults", "1.7.0"):
            sidecar[probe] = authored[probe]
    if main_mounts and release.has("frontend-sidecar-inherits-mounts"):
        for mount in main_mounts:
            if not named(sidecar.get("volumeMounts"), mount["name"]):
                extend(sidecar, "volumeMounts", mount)
    return sidecar


def find_runtime_sidecar(draft: Draft) -> Json | None:
    """The init container that hosts the Dynamo runtime, leaving `main` to an unmodified engine."""
    component = draft.component
    sidecar = named(component.pod.get("initContainers"), RUNTIME_SIDECAR)
    if sidecar is None or not draft.release.has("runtime-sidecar-mode"):
        return None
    about = f'an init container named "{RUNTIME_SIDECAR}" is taken for the Dynamo sidecar'
    if component.type not in WORKER_TYPES or sidecar.get("restartPolicy") != "Always":
        raise ReconcileFailed(f"{about}, which must belong to a worker and have restartPolicy Always")
    if component.checkpoint or component.gms is not None or component.failover is not None:
        raise ReconcileFailed(f"{about}, which excludes checkpoints, the GPU memory service and failover")
    if draft.place.nodes > 1:
        raise Unsupported(f"{about}, and multinode sidecars are not modelled. Run `dgdaudit handoff` to settle it")
    return sidecar


def build_runtime_sidecar(draft: Draft, authored: Json) -> Json:
    sidecar = _merged(draft, runtime_sidecar_defaults(draft), authored, frontend=False)
    return sidecar | {probe: authored[probe] for probe in PROBES if probe in authored}


def _merged(draft: Draft, defaults: Json, authored: Json, *, frontend: bool) -> Json:
    container = overlay(defaults, authored)
    put(container, "env", layer_env(draft, defaults.get("env"), authored.get("env")))
    command_only = "command" in authored and "args" not in authored
    if frontend and command_only and draft.release.has("frontend-command-drops-default-args"):
        container.pop("args", None)
    return container


def _apply_service_settings(main: Json, service: Json, release: Release) -> None:
    if "envs" in service:
        main["env"] = merge_env(main["env"], service["envs"])
    for probe in ("livenessProbe", "readinessProbe"):
        if probe in service:
            main[probe] = service[probe]
    if "envFromSecret" in service:
        extend(main, "envFrom", secret_source(service["envFromSecret"]))
    if wanted := service.get("resources"):
        resources = main["resources"] = dict(main["resources"])
        for side in ("limits", "requests"):
            amounts = wanted.get(side) or {}
            if side == "requests" and "gpu" in amounts and not release.has("gpu-request-rendered"):
                amounts = {**amounts, "gpu": ""}
            put(resources, side, {**resources.get(side, {}), **_quantities(side, amounts)})
        extend(resources, "claims", *wanted.get("claims", ()))


def _quantities(side: str, amounts: Json) -> dict[str, str]:
    fields = {"cpu": "cpu", "memory": "memory", "gpu": amounts.get("gpuType") or NVIDIA_GPU}
    written = [(name, amounts[field]) for field, name in fields.items() if amounts.get(field)]
    quantities = {}
    for name, amount in (*written, *amounts.get("custom", {}).items()):
        try:
            quantities[name] = canonical_quantity(amount)
        except ValueError:
            raise ReconcileFailed(f'resources.{side}: "{amount}" is not a quantity of {name}') from None
    return quantities
