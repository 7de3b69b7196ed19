"""The steps from a component to its pod spec. Their order shows in the order of env, mounts and volumes."""

from dgdaudit.model.names import MAIN_CONTAINER
from dgdaudit.model.objects import Json
from dgdaudit.rules.operator import Operator
from dgdaudit.rules.outcomes import ReconcileFailed, Unsupported
from dgdaudit.rules.pods import containers, gms, sglang, trtllm, vllm, volumes
from dgdaudit.rules.pods.backends import NO_ENGINE
from dgdaudit.rules.pods.component import Component, named
from dgdaudit.rules.pods.defaults import pod_defaults
from dgdaudit.rules.pods.draft import Draft, extend
from dgdaudit.rules.pods.env import variable
from dgdaudit.rules.pods.failover import add_standby
from dgdaudit.rules.pods.overlay import overlay
from dgdaudit.rules.pods.peers import alias_env
from dgdaudit.rules.pods.placement import Placement, Role
from dgdaudit.rules.pods.pull_secrets import add_pull_secrets

_LAUNCHERS = {"vllm": vllm.launch, "sglang": sglang.launch, "trtllm": trtllm.launch}
_POD_ADDITIONS = {"vllm": vllm.add_wait_for_leader, "trtllm": trtllm.add_ssh_volume}
_SECURITY_CONTEXT = {"fsGroup": 1000}


def render_pod(component: Json, place: Placement, operator: Operator) -> Json:
    """The pod spec as the operator writes it, before the API server's defaults.

    `component` is canonical, in the version that the release works on, and already has its graph's defaults.
    The operator is taken to have checkpoints switched off: with them on, pods depend on the state of the cluster.
    """
    authored = Component(component)
    _check_modelled(authored, place)
    weight_server = place.role is Role.GMS
    draft = Draft(authored, place._replace(role=Role.MAIN, nodes=1) if weight_server else place, operator)
    if authored.checkpoint and not operator.release.has("checkpoint-storage-only-when-ready"):
        raise ReconcileFailed("the component asks for a checkpoint, but the operator has no checkpoint storage")
    _assemble(draft)
    add_pull_secrets(draft)
    if authored.gms is not None and not authored.has_weight_server:
        gms.add_sidecar(draft, authored.gms)
    if authored.failover is not None and not authored.has_shadow_pods:
        add_standby(draft)
    if weight_server:
        gms.make_weight_server(draft)
    elif authored.has_weight_server and place.deployer == "grove":
        gms.attach_to_weight_server(draft)
    return draft.spec


def _check_modelled(component: Component, place: Placement) -> None:
    if place.backend != NO_ENGINE and place.backend not in _LAUNCHERS:
        raise ReconcileFailed(f'the backend "{place.backend}" is not one of {", ".join(_LAUNCHERS)}')
    if component.type == "lpx" and not component.service:
        raise Unsupported("LPX components are not modelled. Run `dgdaudit handoff` to settle it")
    if any("podTemplate" in role for role in component.spec.get("roles", ())):
        raise Unsupported("pod templates per role are not modelled. Run `dgdaudit handoff` to settle it")


def _assemble(draft: Draft) -> None:
    backend = draft.place.backend
    runtime = containers.find_runtime_sidecar(draft)
    main = draft.main = containers.build_main(draft, beside_runtime=runtime is not None)
    volumes.mount_claims(draft)
    own_mounts = main.get("volumeMounts", ())
    if aliases := alias_env(draft):
        main["env"] = containers.layer_env(draft, main["env"], aliases)
    if runtime is None and backend in _LAUNCHERS:
        _LAUNCHERS[backend](draft)
    if backend == "vllm" and (cache := volumes.cache_directory(draft)):
        extend(main, "env", variable("VLLM_CACHE_ROOT", cache))

    spec = draft.spec = _pod_settings(draft)
    volumes.add_claim_volumes(draft)
    volumes.add_shared_memory(draft, own_mounts)
    if draft.component.frontend_sidecar == MAIN_CONTAINER:
        main = draft.main = containers.build_frontend_sidecar(draft, main, own_mounts)
    spec["containers"] = _containers(draft, own_mounts) if draft.component.sidecars else [main]
    if (name := draft.component.frontend_sidecar) is not None and not named(spec["containers"], name):
        raise ReconcileFailed(f'frontendSidecar names "{name}", which is not a container of the pod template')
    if runtime is not None:
        built = containers.build_runtime_sidecar(draft, runtime)
        spec["initContainers"] = [built if container is runtime else container for container in spec["initContainers"]]
    elif backend in _POD_ADDITIONS:
        _POD_ADDITIONS[backend](draft)
    volumes.arrange_volumes(draft)


def _pod_settings(draft: Draft) -> Json:
    spec = overlay(pod_defaults(draft), draft.component.pod)
    spec.pop("mainContainer", None)
    spec.setdefault("securityContext", _SECURITY_CONTEXT)
    if draft.discovery == "kubernetes":
        spec.setdefault("serviceAccountName", f"{draft.place.graph}-k8s-service-discovery")
    return spec


def _containers(draft: Draft, own_mounts: list[Json]) -> list[Json]:
    component, main = draft.component, draft.main
    # A v1alpha1 frontend sidecar is the operator's own container, which comes after any of the user's.
    candidates = component.sidecars[-1:] if component.service else component.sidecars
    frontend = named(candidates, component.frontend_sidecar) if component.frontend_sidecar else None
    built = [containers.build_frontend_sidecar(draft, frontend, own_mounts)] if frontend else []
    others = [container for container in component.sidecars if container is not frontend]
    if others and not draft.release.has("main-container-first"):
        return [*others, main, *built]
    return [main, *(built[0] if container is frontend else container for container in component.sidecars)]
