# Operator 1.6 understands every spelling of vLLM's parallelism flags, so a multinode launch that it used to leave
# alone changes.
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
          image: nvcr.io/nvidia/ai-dynamo/vllm-runtime:1.5.0
  - name: Worker
    type: worker
    replicas: 1
    multinode: {nodeCount: 2}
    podTemplate:
      spec:
        containers:
        - name: main
          image: nvcr.io/nvidia/ai-dynamo/vllm-runtime:1.5.0
          command: [python3, -m, dynamo.vllm]
          args: [--model, Qwen/Qwen3-32B, -tp, "16"]
          resources:
            limits: {nvidia.com/gpu: "8"}
