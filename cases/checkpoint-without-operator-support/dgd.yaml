# From 1.4 an operator with checkpoints switched off refuses every update of a DGD that enables one.
apiVersion: nvidia.com/v1alpha1
kind: DynamoGraphDeployment
metadata:
  name: qwen
  namespace: serving
spec:
  backendFramework: vllm
  services:
    Frontend:
      componentType: frontend
      replicas: 1
      extraPodSpec:
        mainContainer:
          image: nvcr.io/nvidia/ai-dynamo/vllm-runtime:1.3.0
    Worker:
      componentType: worker
      replicas: 2
      resources:
        limits: {gpu: "2"}
      checkpoint:
        enabled: true
        identity: {model: Qwen/Qwen3-32B, backendFramework: vllm}
      extraPodSpec:
        mainContainer:
          image: nvcr.io/nvidia/ai-dynamo/vllm-runtime:1.3.0
          command: [python3, -m, dynamo.vllm]
          args: [--model, Qwen/Qwen3-32B, --tensor-parallel-size, "2"]
