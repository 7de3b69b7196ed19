<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="dgdaudit" tests="3" failures="2" errors="0">
  <testsuite name="Dynamo operator 1.4.0 to 1.5.0" tests="3" failures="2" errors="0" skipped="0">
    <properties>
      <property name="verdict" value="rolls" />
      <property name="simulated" value="false" />
      <property name="gpus" value="0" />
    </properties>
    <testcase classname="default" name="default/hash-upgrade-replay (custom-1.5.yaml)" file="cases/published/custom-1.5.yaml" line="3">
      <failure type="rolls" message="rolls: worker-hash-changed, pod-template-changed, workload-renamed; restarts 0 GPUs, 4 pods, 2 components">Worker hashes, as given: 1.4.0 309e9927, 1.5.0 142dbdff*
rolls: hash-runtime-version (1.4.0 to 1.5.0)
  Cause: The runtime version enters the worker hash when it is 1.5.0 or later, so such workers roll once. https://github.com/ai-dynamo/dynamo/pull/12633
  The stored worker hash changes. [worker-hash-changed]
    metadata.annotations[nvidia.com/current-worker-hash-v2]: "89d23bfd" -&gt; "2002ae29"
  The workload is replaced by one of another name. [workload-renamed]
    SglangPrefill under lws: Deployment metadata.name: "hash-upgrade-replay-sglangprefill-89d23bfd" -&gt; "hash-upgrade-replay-sglangprefill-2002ae29"
    SglangDecode under lws: Deployment metadata.name: "hash-upgrade-replay-sglangdecode-89d23bfd" -&gt; "hash-upgrade-replay-sglangdecode-2002ae29"
  The pod template changes. [pod-template-changed]
    SglangDecode, SglangPrefill under lws: pod labels[nvidia.com/dynamo-worker-hash]: "89d23bfd" -&gt; "2002ae29"
    SglangPrefill under lws: pod labels[nvidia.com/selector]: "hash-upgrade-replay-sglangprefill-89d23bfd" -&gt; "hash-upgrade-replay-sglangprefill-2002ae29"
    SglangDecode, SglangPrefill under lws: pod containers[main].env[DYN_NAMESPACE_WORKER_SUFFIX].value: "89d23bfd" -&gt; "2002ae29"
    SglangDecode under lws: pod labels[nvidia.com/selector]: "hash-upgrade-replay-sglangdecode-89d23bfd" -&gt; "hash-upgrade-replay-sglangdecode-2002ae29"
  Remedy: If the runtime is really older, say so in `runtimeVersionOverride`. Otherwise plan for one roll.
rolls: grove-worker-hash-suffix + hash-runtime-version (1.4.0 to 1.5.0)
  Cause: Grove workers get their hash as the label nvidia.com/dynamo-worker-hash and as DYN_NAMESPACE_WORKER_SUFFIX. https://github.com/ai-dynamo/dynamo/pull/12769
  Cause: The runtime version enters the worker hash when it is 1.5.0 or later, so such workers roll once. https://github.com/ai-dynamo/dynamo/pull/12633
  The pod template changes. [pod-template-changed]
    SglangDecode, SglangPrefill under grove: pod labels[nvidia.com/dynamo-worker-hash]: (absent) -&gt; "2002ae29"
    SglangDecode, SglangPrefill under grove: pod containers[main].env[DYN_NAMESPACE_WORKER_SUFFIX]: (absent) -&gt; "2002ae29"
  Remedy: Keep the worker hash from changing in the upgrade, and the workers get neither.
rolls: worker-liveness-threshold (1.4.0 to 1.5.0)
  Cause: The default liveness probe allows three failures in place of one for workers whose runtime is 1.5.0 or later. https://github.com/ai-dynamo/dynamo/pull/13512
  The pod template changes. [pod-template-changed]
    SglangDecode, SglangPrefill: pod containers[main].livenessProbe.failureThreshold: 1 -&gt; 3
  Remedy: Write the liveness probe on the component.
rolls: worker-canary-health-check (1.4.0 to 1.5.0)
  Cause: DYN_HEALTH_CHECK_ENABLED defaults to true for workers whose runtime is 1.5.0 or later. https://github.com/ai-dynamo/dynamo/pull/11083
  The pod template changes. [pod-template-changed]
    SglangDecode, SglangPrefill: pod containers[main].env[DYN_HEALTH_CHECK_ENABLED].value: "false" -&gt; "true"
  Remedy: Set DYN_HEALTH_CHECK_ENABLED on the component.
note: hash-runtime-version (1.4.0 to 1.5.0)
  Cause: The runtime version enters the worker hash when it is 1.5.0 or later, so such workers roll once. https://github.com/ai-dynamo/dynamo/pull/12633
  It is renamed. [object-renamed]
    SglangPrefill under lws: DynamoComponentDeployment metadata.name: "hash-upgrade-replay-sglangprefill-89d23bfd" -&gt; "hash-upgrade-replay-sglangprefill-2002ae29"
    SglangPrefill under lws: Service metadata.name: "hash-upgrade-replay-sglangprefill-89d23bfd" -&gt; "hash-upgrade-replay-sglangprefill-2002ae29"
    SglangDecode under lws: DynamoComponentDeployment metadata.name: "hash-upgrade-replay-sglangdecode-89d23bfd" -&gt; "hash-upgrade-replay-sglangdecode-2002ae29"
    SglangDecode under lws: Service metadata.name: "hash-upgrade-replay-sglangdecode-89d23bfd" -&gt; "hash-upgrade-replay-sglangdecode-2002ae29"
  Remedy: If the runtime is really older, say so in `runtimeVersionOverride`. Otherwise plan for one roll.</failure>
    </testcase>
    <testcase classname="default" name="default/hash-upgrade-replay (official-1.5.yaml)" file="cases/published/official-1.5.yaml" line="3">
      <failure type="rolls" message="rolls: worker-hash-changed, pod-template-changed, workload-renamed; restarts 0 GPUs, 4 pods, 2 components">Worker hashes, as given: 1.4.0 53549949, 1.5.0 e332eabb*
rolls: hash-runtime-version (1.4.0 to 1.5.0)
  Cause: The runtime version enters the worker hash when it is 1.5.0 or later, so such workers roll once. https://github.com/ai-dynamo/dynamo/pull/12633
  The stored worker hash changes. [worker-hash-changed]
    metadata.annotations[nvidia.com/current-worker-hash-v2]: "fa9cd907" -&gt; "09f81e17"
  The workload is replaced by one of another name. [workload-renamed]
    SglangPrefill under lws: Deployment metadata.name: "hash-upgrade-replay-sglangprefill-fa9cd907" -&gt; "hash-upgrade-replay-sglangprefill-09f81e17"
    SglangDecode under lws: Deployment metadata.name: "hash-upgrade-replay-sglangdecode-fa9cd907" -&gt; "hash-upgrade-replay-sglangdecode-09f81e17"
  The pod template changes. [pod-template-changed]
    SglangDecode, SglangPrefill under lws: pod labels[nvidia.com/dynamo-worker-hash]: "fa9cd907" -&gt; "09f81e17"
    SglangPrefill under lws: pod labels[nvidia.com/selector]: "hash-upgrade-replay-sglangprefill-fa9cd907" -&gt; "hash-upgrade-replay-sglangprefill-09f81e17"
    SglangDecode, SglangPrefill under lws: pod containers[main].env[DYN_NAMESPACE_WORKER_SUFFIX].value: "fa9cd907" -&gt; "09f81e17"
    SglangDecode under lws: pod labels[nvidia.com/selector]: "hash-upgrade-replay-sglangdecode-fa9cd907" -&gt; "hash-upgrade-replay-sglangdecode-09f81e17"
  Remedy: If the runtime is really older, say so in `runtimeVersionOverride`. Otherwise plan for one roll.
rolls: grove-worker-hash-suffix + hash-runtime-version (1.4.0 to 1.5.0)
  Cause: Grove workers get their hash as the label nvidia.com/dynamo-worker-hash and as DYN_NAMESPACE_WORKER_SUFFIX. https://github.com/ai-dynamo/dynamo/pull/12769
  Cause: The runtime version enters the worker hash when it is 1.5.0 or later, so such workers roll once. https://github.com/ai-dynamo/dynamo/pull/12633
  The pod template changes. [pod-template-changed]
    SglangDecode, SglangPrefill under grove: pod labels[nvidia.com/dynamo-worker-hash]: (absent) -&gt; "09f81e17"
    SglangDecode, SglangPrefill under grove: pod containers[main].env[DYN_NAMESPACE_WORKER_SUFFIX]: (absent) -&gt; "09f81e17"
  Remedy: Keep the worker hash from changing in the upgrade, and the workers get neither.
rolls: worker-liveness-threshold (1.4.0 to 1.5.0)
  Cause: The default liveness probe allows three failures in place of one for workers whose runtime is 1.5.0 or later. https://github.com/ai-dynamo/dynamo/pull/13512
  The pod template changes. [pod-template-changed]
    SglangDecode, SglangPrefill: pod containers[main].livenessProbe.failureThreshold: 1 -&gt; 3
  Remedy: Write the liveness probe on the component.
rolls: worker-canary-health-check (1.4.0 to 1.5.0)
  Cause: DYN_HEALTH_CHECK_ENABLED defaults to true for workers whose runtime is 1.5.0 or later. https://github.com/ai-dynamo/dynamo/pull/11083
  The pod template changes. [pod-template-changed]
    SglangDecode, SglangPrefill: pod containers[main].env[DYN_HEALTH_CHECK_ENABLED].value: "false" -&gt; "true"
  Remedy: Set DYN_HEALTH_CHECK_ENABLED on the component.
note: hash-runtime-version (1.4.0 to 1.5.0)
  Cause: The runtime version enters the worker hash when it is 1.5.0 or later, so such workers roll once. https://github.com/ai-dynamo/dynamo/pull/12633
  It is renamed. [object-renamed]
    SglangPrefill under lws: DynamoComponentDeployment metadata.name: "hash-upgrade-replay-sglangprefill-fa9cd907" -&gt; "hash-upgrade-replay-sglangprefill-09f81e17"
    SglangPrefill under lws: Service metadata.name: "hash-upgrade-replay-sglangprefill-fa9cd907" -&gt; "hash-upgrade-replay-sglangprefill-09f81e17"
    SglangDecode under lws: DynamoComponentDeployment metadata.name: "hash-upgrade-replay-sglangdecode-fa9cd907" -&gt; "hash-upgrade-replay-sglangdecode-09f81e17"
    SglangDecode under lws: Service metadata.name: "hash-upgrade-replay-sglangdecode-fa9cd907" -&gt; "hash-upgrade-replay-sglangdecode-09f81e17"
  Remedy: If the runtime is really older, say so in `runtimeVersionOverride`. Otherwise plan for one roll.</failure>
    </testcase>
    <testcase classname="default" name="default/hash-upgrade-replay (official-1.4.yaml)" file="cases/published/official-1.4.yaml" line="3">
      <system-out>Worker hashes, as given: 1.4.0 7be83b1f, 1.5.0 7be83b1f</system-out>
    </testcase>
    <system-out>3 DGDs: 2 rolls, 1 safe.
Restarts: 0 GPUs, 8 pods, 4 components in 2 DGDs.
Assumed: No provider was given: grove applies if Grove is installed, and lws if it is not. Set --provider.
Assumed: Each release runs with its chart's default values. Give yours with --values.
Assumed: No pull secrets were given. A DGD is unknown only where one would change its verdict.
Assumed: The manifests were first applied under 1.4.0. If they are older, set --origin.
Assumed: What the DGDs refer to exists: volume claims, device classes, topologies and the InferencePool API.
Assumed: Grove and its CRDs move from v0.1.0-alpha.12-rc1 to v0.1.0-alpha.13 with operator 1.5.0.
Evidence: 1.4.0 (03014943), 1.5.0 (b83b1d93): close, the rules match a nearby commit or the release's fixtures.</system-out>
  </testsuite>
</testsuites>
