# From operator 1.7 a sidecar probe that only sets timings cannot be re-created. 1.7 is known from its notes only, so
# nothing is safe there.
apiVersion: nvidia.com/v1beta1
kind: DynamoGraphDeployment
metadata:
  name: qwen
  namespace: serving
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
          image: nvcr.io/nvidia/ai-dynamo/vllm-runtime:1.6.0
          command: [python3, -m, dynamo.vllm]
          args: [--model, Qwen/Qwen3-32B, --tensor-parallel-size, "2"]
          resources:
            limits: {nvidia.com/gpu: "2"}
        - name: frontend
          image: nvcr.io/nvidia/ai-dynamo/vllm-runtime:1.6.0
          readinessProbe:
            periodSeconds: 30
