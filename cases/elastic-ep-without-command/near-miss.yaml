# Near miss: the expert parallelism is not elastic.
apiVersion: nvidia.com/v1beta1
kind: DynamoGraphDeployment
metadata:
  name: qwen
  namespace: serving
spec:
  backendFramework: vllm
  components:
  - name: Frontend
    type: frontend
    replicas: 1
    podTemplate:
      spec:
        containers:
        - name: main
          image: nvcr.io/nvidia/ai-dynamo/vllm-runtime:1.4.0
  - name: Worker
    type: worker
    replicas: 1
    podTemplate:
      spec:
        containers:
        - name: main
          image: nvcr.io/nvidia/ai-dynamo/vllm-runtime:1.4.0
          args: [python3, -m, dynamo.vllm, --model, Qwen/Qwen3-32B, --data-parallel-size, "4", --data-parallel-backend, ray, --enable-expert-parallel]
          resources:
            limits: {nvidia.com/gpu: "4"}
