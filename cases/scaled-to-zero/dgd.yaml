# A multinode Grove DGD that is held at zero replicas through the upgrade may never come back. Only Grove's controller
# could show it.
apiVersion: nvidia.com/v1beta1
kind: DynamoGraphDeployment
metadata:
  name: qwen
  namespace: serving
spec:
  backendFramework: sglang
  components:
  - name: Frontend
    type: frontend
    replicas: 1
    podTemplate:
      spec:
        containers:
        - name: main
          image: nvcr.io/nvidia/ai-dynamo/sglang-runtime:1.3.0
  - name: Worker
    type: worker
    replicas: 0
    multinode: {nodeCount: 2}
    scalingAdapter: {}
    podTemplate:
      spec:
        containers:
        - name: main
          image: nvcr.io/nvidia/ai-dynamo/sglang-runtime:1.3.0
          command: [python3, -m, dynamo.sglang]
          args: [--model-path, Qwen/Qwen3-32B, --tensor-parallel-size, "8"]
          resources:
            limits: {nvidia.com/gpu: "4"}
