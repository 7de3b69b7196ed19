# Near miss: it discovers through etcd, and already sets the one variable that 1.1 adds to workers.
apiVersion: nvidia.com/v1alpha1
kind: DynamoGraphDeployment
metadata:
  name: qwen
  namespace: serving
  annotations: {nvidia.com/dynamo-discovery-backend: etcd}
spec:
  backendFramework: vllm
  services:
    Frontend:
      componentType: frontend
      replicas: 1
      extraPodSpec:
        mainContainer:
          image: nvcr.io/nvidia/ai-dynamo/vllm-runtime:1.0.2
    Worker:
      componentType: worker
      replicas: 2
      resources:
        limits: {gpu: "2"}
      envs:
      - {name: DYN_FORWARDPASS_METRIC_PORT, value: "20380"}
      extraPodSpec:
        mainContainer:
          image: nvcr.io/nvidia/ai-dynamo/vllm-runtime:1.0.2
          command: [python3, -m, dynamo.vllm]
          args: [--model, Qwen/Qwen3-32B, --tensor-parallel-size, "2"]
