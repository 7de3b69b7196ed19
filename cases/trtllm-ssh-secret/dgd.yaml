# Operator 1.7 gives each DGD its own SSH key, and its notes do not say what that does to running multinode
# TensorRT-LLM.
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
    multinode: {nodeCount: 2}
    podTemplate:
      spec:
        containers:
        - name: main
          image: nvcr.io/nvidia/ai-dynamo/tensorrtllm-runtime:1.6.0
          command: [python3, -m, dynamo.trtllm]
          args: [--model-path, Qwen/Qwen3-32B, --tensor-parallel-size, "8"]
          resources:
            limits: {nvidia.com/gpu: "4"}
