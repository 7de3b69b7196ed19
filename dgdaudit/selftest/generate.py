"""Seeded, varied DGDs for a release. All fit its schema, and most are admitted and render."""

import orjson

from dgdaudit.catalog.layouts import layout_of
from dgdaudit.model.errors import UserError
from dgdaudit.model.objects import DGD_KIND, ORIGIN_ANNOTATION, Json
from dgdaudit.model.release import Release
from dgdaudit.selftest.generate_components import Graph, component
from dgdaudit.selftest.generate_features import add_topology, restart
from dgdaudit.selftest.generate_samples import GRAPH_ANNOTATIONS, WORDS
from dgdaudit.selftest.generate_values import Dice

_SHAPES = (
    *[("frontend", "worker")] * 4,
    *[("frontend", "prefill", "decode")] * 3,
    ("worker",),
    ("frontend",),
    ("frontend", "worker", "worker"),
    ("frontend", "planner", "prefill", "decode"),
    ("epp", "prefill", "decode"),
    ("epp", "worker"),
    ("frontend", "worker", ""),
)
_NAMES = (*("llm", "qwen-agg", "g1", "a-rather-long-graph") * 8, "llama-3.1", "deepseek-r1-disagg-wide-ep-gb200")
_ORIGINS = ("0.9.0", "1.0.0", "1.0.2", "1.1.1", "1.2.0", "1.3.0", "1.4.0", "1.5.0-rc.1", "1.5.0")
_DEPLOYMENT_CONFIG = (
    '{"Frontend": {"port": 9000}, "worker": {"ServiceArgs": {"workers": 2, "resources": {"cpu": "2"}}}}'
)


def generate(release: Release, api_version: str | None, seed: int, count: int, *, grove: bool = True) -> list[Json]:
    """Each DGD has a namespace of its own, and depends only on the seed and its position.

    With no `api_version`, all that the release serves are used. Without `grove`, nothing that needs Grove is.
    """
    layout = layout_of(release)
    versions = [each for each in layout.served(DGD_KIND) if api_version in (None, each, f"nvidia.com/{each}")]
    if not versions:
        raise UserError(f"{release.name} does not serve {api_version}")
    dgds = [_dgd(Dice(layout, f"{seed}/{index}"), versions, f"gen-{seed}-{index}", grove) for index in range(count)]
    # The samples are shared between DGDs; a copy keeps YAML output free of anchors.
    copies: list[Json] = orjson.loads(orjson.dumps(dgds))
    return copies


def _dgd(dice: Dice, versions: list[str], namespace: str, grove: bool) -> Json:
    version = dice.pick(versions)
    annotations = dice.some(GRAPH_ANNOTATIONS, 0.06)
    graph = Graph(
        dice,
        version,
        backend=dice.pick(("vllm", "vllm", "sglang", "trtllm")),
        claims=dice.pick(((), (), ("models",), ("models", "compiled"))),
        on_grove=grove and "nvidia.com/enable-grove" not in annotations and dice.chance(0.4),
    )
    kinds = dice.pick(_SHAPES)
    spell, pattern = dice.pick((*[(str.lower, "{}"), (str.title, "{}")] * 2, (str.title, "Vllm{}Worker")))
    names = [pattern.format(spell(kind or "tool")) + "2" * (kind in kinds[:index]) for index, kind in enumerate(kinds)]
    components = dice.shuffled([(name, component(graph, name, kind)) for name, kind in zip(names, kinds, strict=True)])

    spec = dice.object(f"{version}.{DGD_KIND}Spec")
    spec |= {"services": dict(components)} if graph.alpha else {"components": [body for _, body in components]}
    if not graph.on_grove:
        spec.pop("priorityClassName", None)
    if dice.chance(0.6):
        spec["backendFramework"] = graph.backend
    if graph.alpha and graph.claims:
        spec["pvcs"] = [dice.pick(({}, dice.object("v1alpha1.PVC"))) | {"name": claim} for claim in graph.claims]
    if graph.has("experimental", f"{DGD_KIND}Spec") and dice.chance(0.08):
        preferred = {"enforcement": "preferred", "preferredWeight": dice.pick((0, 0.3, 0.123456789, 1))}
        policy = {"labelKey": "topology.kubernetes.io/zone", "domain": "zone"} | dice.pick(({}, preferred))
        spec["experimental"] = {"kvTransferPolicy": policy}

    if graph.has("topologyConstraint") and dice.chance(0.25 if graph.on_grove else 0.02):
        add_topology(dice, spec, [body for _, body in components], graph.alpha)
    if dice.chance(0.04):
        spec["restart"] = restart(dice, names, grove)
    if dice.chance(0.05):
        config = {"name": "DYN_DEPLOYMENT_CONFIG", "value": _DEPLOYMENT_CONFIG}
        spec["envs" if graph.alpha else "env"] = [config]
    if any("failover" in body.get("experimental", body) for _, body in components):
        annotations["nvidia.com/dynamo-kube-discovery-mode"] = "container"

    if dice.chance(0.2):
        # Admission keeps an origin that is given, so this stands for a DGD with a longer history.
        annotations[ORIGIN_ANNOTATION] = dice.pick(_ORIGINS)

    metadata: Json = {"name": dice.pick(_NAMES), "namespace": namespace}
    if annotations:
        metadata["annotations"] = annotations
    if dice.chance(0.15):
        metadata["labels"] = {"team": dice.pick(WORDS)}
    return {"apiVersion": f"nvidia.com/{version}", "kind": DGD_KIND, "metadata": metadata, "spec": spec}
