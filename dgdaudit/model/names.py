"""Names that the operator reads and writes, where more than one module needs them."""

SELECTOR_LABEL = "nvidia.com/selector"
GRAPH_LABEL = "nvidia.com/dynamo-graph-deployment-name"
COMPONENT_LABEL = "nvidia.com/dynamo-component"
NAMESPACE_LABEL = "nvidia.com/dynamo-namespace"
TYPE_LABEL = "nvidia.com/dynamo-component-type"
SUBTYPE_LABEL = "nvidia.com/dynamo-sub-component-type"
CLASS_LABEL = "nvidia.com/dynamo-component-class"
WORKER_HASH_LABEL = "nvidia.com/dynamo-worker-hash"
MODEL_HASH_LABEL = "nvidia.com/dynamo-base-model-hash"

MODEL_ANNOTATION = "nvidia.com/dynamo-base-model"
RESTART_ANNOTATION = "nvidia.com/restartAt"
ENABLE_GROVE_ANNOTATION = "nvidia.com/enable-grove"
DISCOVERY_BACKEND_ANNOTATION = "nvidia.com/dynamo-discovery-backend"
DISCOVERY_MODE_ANNOTATION = "nvidia.com/dynamo-kube-discovery-mode"
EXECUTOR_ANNOTATION = "nvidia.com/vllm-distributed-executor-backend"
METRICS_ANNOTATION = "nvidia.com/enable-metrics"
UPDATE_STRATEGY_ANNOTATION = "nvidia.com/grove-update-strategy"
KAI_QUEUE_ANNOTATION = "nvidia.com/kai-scheduler-queue"
ISTIO_INJECT_ANNOTATION = "sidecar.istio.io/inject"
TOPOLOGY_LABEL_KEY_ANNOTATION = "nvidia.com/topology-label-key"
CLUSTER_TOPOLOGY_ANNOTATION = "nvidia.com/topology-cluster-topology-name"
TOPOLOGY_ANNOTATIONS = {"labelKey": TOPOLOGY_LABEL_KEY_ANNOTATION, "clusterTopologyName": CLUSTER_TOPOLOGY_ANNOTATION}
"""By the field of the KV transfer policy that each repeats."""

MAIN_CONTAINER = "main"
FRONTEND_SIDECAR_CONTAINER = "sidecar-frontend"
PLANNER_ACCOUNT = "planner-serviceaccount"
NVIDIA_GPU = "nvidia.com/gpu"
GPU_CLAIM = "intrapod-shared-gpu"
VLLM_CACHE = "/root/.cache/vllm"
GROVE_API = "grove.io/v1alpha1"
GROVE_NAME_BUDGET, SHORTEST_SET_NAME = 45, 8
"""Characters: for a set, a scaling group and a clique together, and for a set whose name is shortened."""

PROBES = ("livenessProbe", "readinessProbe", "startupProbe")
RENDERED_KINDS = frozenset({"PodCliqueSet", "LeaderWorkerSet", "Deployment", "Service", "InferencePool"})
WEBHOOK_KINDS = ("MutatingWebhookConfiguration", "ValidatingWebhookConfiguration")
WORKER_TYPES = frozenset({"worker", "prefill", "decode"})


PLATFORM_CHART = "dynamo-platform"
SUBCHART = "dynamo-operator"
HELM_RELEASE, HELM_NAMESPACE = PLATFORM_CHART, "dynamo-system"
"""Where upstream's guide installs the chart."""
