# Near miss: on two nodes minAvailable stays 1. It still rolls, for the labels that 1.1 adds.
apiVersion: nvidia.com/v1alpha1
kind: DynamoGraphDeployment
metadata:
  name: qwen
  namespace: serving
spec:
  backendFramework: sglang
  services:
    Frontend:
      componentType: frontend
      replicas: 1
      extraPodSpec:
        mainContainer:
          image: nvcr.io/nvidia/ai-dynamo/sglang-runtime:1.0.2
    Worker:
      componentType: worker
      replicas: 1
      multinode: {nodeCount: 2}
      resources:
        limits: {gpu: "8"}
      extraPodSpec:
        mainContainer:
          image: nvcr.io/nvidia/ai-dynamo/sglang-runtime:1.0.2
          command: [python3, -m, dynamo.sglang]
          args: [--model-path, Qwen/Qwen3-32B, --tensor-parallel-size, "16"]
