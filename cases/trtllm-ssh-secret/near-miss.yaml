# Near miss: it runs on one node. 1.7 is known from its notes only, so nothing is safe there.
apiVersion: nvidia.com/v1beta1
kind: DynamoGraphDeployment
metadata:
  name: qwen
  namespace: serving
spec:
  backendFramework: trtllm
  components:
  - name: Frontend
    type: frontend
    replicas: 1
    podTemplate:
      spec:
        containers:
        - name: main
          image: nvcr.io/nvidia/ai-dynamo/tensorrtllm-runtime:1.6.0
  - name: Worker
    type: worker
    replicas: 1
    podTemplate:
      spec:
        containers:
        - name: main
          image: nvcr.io/nvidia/ai-dynamo/tensorrtllm-runtime:1.6.0
          command: [python3, -m, dynamo.trtllm]
          args: [--model-path, Qwen/Qwen3-32B, --tensor-parallel-size, "8"]
          resources:
            limits: {nvidia.com/gpu: "8"}
