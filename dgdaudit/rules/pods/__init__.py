"""One component, in one role, to its pod spec."""

from dgdaudit.rules.pods.backends import backend_of
from dgdaudit.rules.pods.component import dynamo_namespace
from dgdaudit.rules.pods.env import merge_env
from dgdaudit.rules.pods.gpus import gpu_count
from dgdaudit.rules.pods.graph_defaults import handed_down_annotations, with_graph_defaults
from dgdaudit.rules.pods.placement import Placement, Role
from dgdaudit.rules.pods.render import render_pod
from dgdaudit.rules.pods.vllm import wants_ray_head

__all__ = [
    "Placement",
    "Role",
    "backend_of",
    "dynamo_namespace",
    "gpu_count",
    "handed_down_annotations",
    "merge_env",
    "render_pod",
    "wants_ray_head",
    "with_graph_defaults",
]
