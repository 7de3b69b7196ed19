# From operator 1.2 the InferencePool selects a label that the running workers lack, so it matches none of them.
apiVersion: nvidia.com/v1alpha1
kind: DynamoGraphDeployment
metadata:
  name: qwen
  namespace: serving
spec:
  backendFramework: vllm
  services:
    Epp:
      componentType: epp
      replicas: 1
      eppConfig:
        configMapRef: {name: picker-config, key: config.yaml}
      extraPodSpec:
        mainContainer:
          image: nvcr.io/nvidia/ai-dynamo/dynamo-frontend:1.1.1
    Worker:
      componentType: worker
      replicas: 2
      resources:
        limits: {gpu: "2"}
      subComponentType: decode
      extraPodSpec:
        mainContainer:
          image: nvcr.io/nvidia/ai-dynamo/vllm-runtime:1.1.1
          command: [python3, -m, dynamo.vllm]
          args: [--model, Qwen/Qwen3-32B, --tensor-parallel-size, "2"]
