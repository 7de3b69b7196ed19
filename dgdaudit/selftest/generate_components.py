"""One component of a generated DGD: a realistic core, over random optional fields."""

from dataclasses import dataclass

from dgdaudit.model.objects import Json
from dgdaudit.selftest.generate_commands import command_line, image
from dgdaudit.selftest.generate_features import TOPOLOGY, add_claim, checkpoint
from dgdaudit.selftest.generate_values import Dice

WORKERS = ("worker", "prefill", "decode")
_OVERRIDE = {
    "apiVersion": "grove.io/v1alpha1",
    "value": {"topologyConstraint": {"topologyName": TOPOLOGY, "pack": {"required": "rack"}}},
}
_PICKER = {
    "plugins": [{"type": "single-profile-handler", "name": "one", "parameters": {"z": 1.5, "a": ["<b>", {"k": 2}]}}],
    "schedulingProfiles": [{"name": "default", "plugins": [{"pluginRef": "one", "weight": 1}]}],
}
_PICKER_CONFIGS: tuple[Json, ...] = (
    {"configMapRef": {"name": "picker", "key": "config.yaml"}},
    {"config": _PICKER},
    {"config": {**_PICKER, "saturationDetector": {"kvCacheUtilThreshold": 0.8, "metricsStalenessThreshold": "0.2s"}}},
)


@dataclass(frozen=True)
class Graph:
    """What the components of one DGD have in common."""

    dice: Dice
    version: str
    backend: str
    claims: tuple[str, ...]
    on_grove: bool
    """Whether it may use what only Grove offers."""

    @property
    def alpha(self) -> bool:
        return self.version == "v1alpha1"

    def has(self, field: str, type_name: str = "DynamoComponentDeploymentSharedSpec") -> bool:
        return self.dice.layout.has_field(f"{self.version}.{type_name}", field)


def component(graph: Graph, name: str, kind: str) -> Json:
    dice = graph.dice
    main, override = _main_container(graph, kind)
    pod = _pod(graph, main)
    gpus = dice.pick((1, 1, 2, 4, 8)) if kind in WORKERS and dice.chance(0.9) else 0
    spec = dice.object(f"{graph.version}.DynamoComponentDeploymentSharedSpec")
    spec |= _scale(graph, kind)
    if graph.has("runtimeVersionOverride") and override:
        spec["runtimeVersionOverride"] = override
    if kind == "epp":
        spec["eppConfig"] = dice.pick(_PICKER_CONFIGS)
    sidecar = kind in WORKERS and graph.has("frontendSidecar") and dice.chance(0.12)
    previews = _shared_gpu(graph) if gpus and dice.chance(0.1) else {}
    if dice.chance(0.05 if kind in WORKERS else 0.005):
        config = "ServiceCheckpointConfig" if graph.alpha else "ComponentCheckpointConfig"
        previews["checkpoint"] = checkpoint(dice, f"{graph.version}.{config}")
    if kind in WORKERS and dice.chance(0.06):
        holder = spec if graph.alpha else main
        holder["resources"] = add_claim(dice, pod, holder.get("resources", {}))
    if graph.on_grove and graph.has("providerOverride") and dice.chance(0.08):
        spec["providerOverride"] = _OVERRIDE
    if graph.alpha:
        return _service(graph, spec | previews, kind, gpus, sidecar) | {"extraPodSpec": pod | {"mainContainer": main}}

    if graph.backend == "vllm" and kind in WORKERS and dice.chance(0.15):
        spec["compilationCache"] = {"pvcName": "compiled"}
    if gpus:
        resources = main.get("resources", {})
        main["resources"] = resources | {"limits": resources.get("limits", {}) | {"nvidia.com/gpu": str(gpus)}}
    containers = [main | {"name": "main"}, *pod.get("containers", [])]
    if sidecar:
        containers.append(
            _side_container(dice, "router") | (command_line(dice, "frontend") if dice.chance(0.5) else {})
        )
        spec["frontendSidecar"] = "router"
    if graph.on_grove and kind in WORKERS and graph.has("grove", "ExperimentalSpec") and dice.chance(0.2):
        previews["grove"] = dice.pick(({}, {"forceScalingGroup": True}, {"forceScalingGroup": False}))
    if previews or dice.chance(0.03):
        spec["experimental"] = previews
    spec["podTemplate"] = {"spec": pod | {"containers": dice.shuffled(containers) if dice.chance(0.2) else containers}}
    if dice.chance(0.3):
        template = dice.layout.schemas["core.PodTemplateSpec"]["properties"]
        spec["podTemplate"]["metadata"] = dice.object(template["metadata"]["$ref"])
    return spec | {"name": name} | ({"type": kind} if kind else {})


def _service(graph: Graph, spec: Json, kind: str, gpus: int, sidecar: bool) -> Json:
    dice = graph.dice
    if kind in ("prefill", "decode") and dice.chance(0.7):
        spec |= {"componentType": "worker", "subComponentType": kind}
    elif kind:
        spec["componentType"] = kind
    if gpus:
        resources = spec.get("resources", {})
        gpu = {"gpu": str(gpus)} | ({"gpuType": "amd.com/gpu"} if dice.chance(0.04) else {})
        spec["resources"] = resources | {"limits": resources.get("limits", {}) | gpu}
    if sidecar:
        spec["frontendSidecar"] = dice.object("v1alpha1.FrontendSidecarSpec")
    mounts: list[Json] = [{"name": claim, "mountPoint": f"/mnt/{claim}"} for claim in graph.claims if dice.chance(0.7)]
    if mounts and kind in WORKERS and dice.chance(0.3):
        by_default = graph.backend == "vllm" and dice.chance(0.5)
        mounts[-1] = ({"name": mounts[-1]["name"]} if by_default else mounts[-1]) | {"useAsCompilationCache": True}
    return spec | ({"volumeMounts": mounts} if mounts else {})


def _main_container(graph: Graph, kind: str) -> tuple[Json, str | None]:
    """And the runtimeVersionOverride to go with its image."""
    dice = graph.dice
    program = graph.backend if kind in WORKERS else "planner" if kind == "planner" else "frontend"
    main = {
        key: value for key, value in dice.object("core.Container").items() if key not in ("name", "command", "args")
    }
    main["image"], versioned = image(dice, program)
    if kind in WORKERS or (kind != "epp" and dice.chance(0.6)):
        main |= command_line(dice, program)
    return main, dice.pick(("1.3.0", "1.4.0", "1.5.0", "1.6.0")) if not versioned or dice.chance(0.08) else None


def _pod(graph: Graph, main: Json) -> Json:
    """Without the main container, which is given mounts for some of the pod's volumes."""
    dice = graph.dice
    pod = {key: value for key, value in dice.object("core.PodSpec").items() if "ontainers" not in key}
    if dice.chance(0.25):
        pod["volumes"] = [dice.object("core.Volume") | {"name": name} for name in ("scratch", "config")]
    if mounts := [
        dice.object("core.VolumeMount") | {"name": volume["name"], "mountPath": f"/volumes/{volume['name']}"}
        for volume in pod.get("volumes", [])
        if dice.chance(0.8)
    ]:
        main["volumeMounts"] = mounts
    if dice.chance(0.15):
        pod["containers"] = [_side_container(dice, "agent")]
    if dice.chance(0.15):
        setup = _side_container(dice, "setup")
        one_off = {key: value for key, value in setup.items() if key != "lifecycle" and not key.endswith("Probe")}
        pod["initContainers"] = [dice.pick((one_off, one_off, setup | {"restartPolicy": "Always"}))]
    return pod


def _side_container(dice: Dice, name: str) -> Json:
    return dice.object("core.Container") | {"name": name}


def _scale(graph: Graph, kind: str) -> Json:
    dice = graph.dice
    scale: Json = {"replicas": 1 if kind == "epp" else dice.pick((0, 1, 1, 1, 2, 3))} if dice.chance(0.94) else {}
    if graph.on_grove and graph.has("minAvailable") and dice.chance(0.4):
        scale["minAvailable"] = dice.pick((1, scale.get("replicas") or 1))
    if kind in WORKERS and dice.chance(0.3):
        scale["multinode"] = dice.pick(({"nodeCount": 2}, {"nodeCount": 2}, {"nodeCount": 3}, {"nodeCount": 4}, {}))
    return scale


def _shared_gpu(graph: Graph) -> Json:
    """The GPU memory service, and perhaps failover on top of it."""
    dice = graph.dice
    if not graph.has("gpuMemoryService", "DynamoComponentDeploymentSharedSpec" if graph.alpha else "ExperimentalSpec"):
        return {}
    within, between = ("intraPod", "interPod") if graph.alpha else ("IntraPod", "InterPod")
    mode = between if graph.on_grove and graph.backend == "vllm" and dice.chance(0.5) else within
    block: Json = ({"enabled": True} if graph.alpha else {}) | (
        {"mode": mode} if mode == between or dice.chance(0.5) else {}
    )
    result = {"gpuMemoryService": block}
    if graph.backend == "vllm" and dice.chance(0.5):
        most = dice.layout.schemas[f"{graph.version}.FailoverSpec"]["properties"]["numShadows"].get("maximum", 2)
        result["failover"] = block | ({"numShadows": dice.pick((1, most))} if mode == between else {})
    return result
