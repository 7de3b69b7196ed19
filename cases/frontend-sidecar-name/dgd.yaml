# In container discovery mode, operator 1.6 gives a frontend sidecar its own CONTAINER_NAME, so the workers roll.
apiVersion: nvidia.com/v1beta1
kind: DynamoGraphDeployment
metadata:
  name: qwen
  namespace: serving
  annotations: {nvidia.com/dynamo-kube-discovery-mode: container}
spec:
  backendFramework: vllm
  components:
  - name: Worker
    type: worker
    replicas: 2
    frontendSidecar: frontend
    podTemplate:
      spec:
        containers:
        - name: main
          image: nvcr.io/nvidia/ai-dynamo/vllm-runtime:1.5.0
          command: [python3, -m, dynamo.vllm]
          args: [--model, Qwen/Qwen3-32B, --tensor-parallel-size, "2"]
          resources:
            limits: {nvidia.com/gpu: "2"}
        - name: frontend
          image: nvcr.io/nvidia/ai-dynamo/vllm-runtime:1.5.0
