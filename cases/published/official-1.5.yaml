# Disaggregated SGLang on the 1.5.0 runtime.
# The values are those that xianlubird measured with the released operators for ai-dynamo/dynamo#16623.
apiVersion: nvidia.com/v1beta1
kind: DynamoGraphDeployment
metadata: {name: hash-upgrade-replay, namespace: default}
spec:
  backendFramework: sglang
  components:
  - name: SglangPrefill
    type: prefill
    replicas: 2
    podTemplate:
      spec:
        containers:
        - name: main
          image: nvcr.io/nvidia/ai-dynamo/sglang-runtime:1.5.0
          command: [python3, -m, dynamo.sglang]
          args: [--model-path, Qwen/Qwen3-0.6B, --disaggregation-mode, prefill]
  - name: SglangDecode
    type: decode
    replicas: 2
    podTemplate:
      spec:
        containers:
        - name: main
          image: nvcr.io/nvidia/ai-dynamo/sglang-runtime:1.5.0
          command: [python3, -m, dynamo.sglang]
          args: [--model-path, Qwen/Qwen3-0.6B, --disaggregation-mode, decode]
