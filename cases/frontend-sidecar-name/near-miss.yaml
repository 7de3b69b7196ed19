# Near miss: discovery is by pod.
apiVersion: nvidia.com/v1beta1
kind: DynamoGraphDeployment
metadata:
  name: qwen
  namespace: serving
  annotations: {nvidia.com/dynamo-kube-discovery-mode: pod}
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
