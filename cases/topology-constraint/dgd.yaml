# Grove alpha.11 replaced packDomain, so operator 1.4 rewrites the topology constraint of a running PodCliqueSet.
apiVersion: nvidia.com/v1beta1
kind: DynamoGraphDeployment
metadata:
  name: qwen
  namespace: serving
spec:
  backendFramework: vllm
  topologyConstraint: {clusterTopologyName: gpu-fabric, packDomain: rack}
  components:
  - name: Frontend
    type: frontend
    replicas: 1
    podTemplate:
      spec:
        containers:
        - name: main
          image: nvcr.io/nvidia/ai-dynamo/vllm-runtime:1.3.0
  - name: Worker
    type: worker
    replicas: 2
    podTemplate:
      spec:
        containers:
        - name: main
          image: nvcr.io/nvidia/ai-dynamo/vllm-runtime:1.3.0
          command: [python3, -m, dynamo.vllm]
          args: [--model, Qwen/Qwen3-32B, --tensor-parallel-size, "2"]
          resources:
            limits: {nvidia.com/gpu: "2"}
