"""Label, annotation and container names that the operator reads and writes."""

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
ISTIO_INJECT_ANNOTATION = "sidecar.istio.io/inject"
TOPOLOGY_LABEL_KEY_ANNOTATION = "nvidia.com/topology-label-key"
CLUSTER_TOPOLOGY_ANNOTATION = "nvidia.com/topology-cluster-topology-name"

MAIN_CONTAINER = "main"
FRONTEND_SIDECAR_CONTAINER = "sidecar-frontend"

WORKER_TYPES = frozenset({"worker", "prefill", "decode"})
