# Operator 1.2 loses a service's volumeMounts where its main container has mounts too, so workers restart without
# their model volume.
apiVersion: nvidia.com/v1alpha1
kind: DynamoGraphDeployment
metadata:
  name: qwen
  namespace: serving
spec:
  backendFramework: vllm
  pvcs:
  - {name: model-cache, create: false}
  services:
    Frontend:
      componentType: frontend
      replicas: 1
      extraPodSpec:
        mainContainer:
          image: nvcr.io/nvidia/ai-dynamo/vllm-runtime:1.1.1
    Worker:
      componentType: worker
      replicas: 2
      resources:
        limits: {gpu: "2"}
      volumeMounts:
      - {name: model-cache, mountPoint: /models}
      extraPodSpec:
        volumes:
        - {name: scratch, emptyDir: {}}
        mainContainer:
          image: nvcr.io/nvidia/ai-dynamo/vllm-runtime:1.1.1
          command: [python3, -m, dynamo.vllm]
          args: [--model, Qwen/Qwen3-32B, --tensor-parallel-size, "2"]
          volumeMounts:
          - {name: scratch, mountPath: /scratch}
