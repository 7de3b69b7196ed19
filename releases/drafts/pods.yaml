"1.1.0":
  changes:
    forward-pass-metrics-port:
      pr: 8817
      evidence: recording
      summary: Workers get DYN_FORWARDPASS_METRIC_PORT=20380.
      affects: Every worker, prefill and decode component that does not set the variable itself.
    gpu-request-rendered:
      pr: 8005
      evidence: recording
      summary: resources.requests.gpu reaches the container, where it used to be ignored.
      affects: Components that request GPUs at the service level.
    planner-health-probes:
      pr: 7351
      evidence: recording
      summary: The planner gets a system port, DYN_SYSTEM_PORT, and liveness, readiness and startup probes on that port.
      affects: DGDs with a planner.
    epp-worker-discovery-env:
      pr: 6592
      evidence: recording
      summary: The endpoint picker gets DYN_ENFORCE_DISAGG and DYN_NAMESPACE_PREFIX.
      affects: DGDs with an endpoint picker.
    container-discovery-mode:
      pr: 8067
      evidence: recording
      summary: In container discovery mode, containers get CONTAINER_NAME and DYN_KUBE_DISCOVERY_MODE.
      affects: DGDs annotated with nvidia.com/dynamo-kube-discovery-mode.
    wait-for-leader-from-config-map:
      pr: 7954
      evidence: recording
      summary: The init container that waits for the vLLM leader runs a script from a ConfigMap in place of an inline one.
      affects: Multinode vLLM components that use multiprocessing.
    lws-variables-expanded-by-kubelet:
      pr: 8369
      evidence: recording
      summary: Launch flags name the leader as $(LWS_LEADER_ADDRESS), and a Python command is no longer wrapped in a shell for its rank.
      affects: Multinode components under LeaderWorkerSet.
    shared-memory-mounted-last:
      pr: 7309
      evidence: recording
      summary: The /dev/shm mount comes last, and replaces any volume or mount with its name or path.
      affects: Multinode TensorRT-LLM components, and components that mount /dev/shm themselves.
      remedy: To keep a /dev/shm mount of your own, set sharedMemory.disabled.
    checkpoint-storage-only-when-ready:
      evidence: recording
      summary: A component that asks for a checkpoint renders without checkpoint storage, where it used to fail.
      affects: Components with a checkpoint, under an operator that has checkpoints switched off.

"1.2-ref":
  changes:
    main-container-first:
      pr: 9235
      evidence: recording
      summary: The main container is listed before the user's sidecars, where it used to follow them.
      affects: Components with extra containers.
    main-probes-replace-defaults:
      pr: 9235
      evidence: recording
      summary: A liveness or readiness probe on the main container replaces the default, where the two used to be merged field by field.
      affects: Components with such a probe under extraPodSpec.mainContainer.
      remedy: Write the probe out in full at the service level, where both releases take it whole.
    container-env-overrides-graph-env:
      pr: 9235
      evidence: source
      summary: A variable of the main container wins over the graph's variable of the same name, where the graph's used to win.
      affects: DGDs that set one variable in both spec.envs and extraPodSpec.mainContainer.env.
      remedy: Set the variable in one place.
    volumes-in-mount-order:
      pr: 9235
      evidence: recording
      summary: Volumes are listed in the order in which the main container mounts them.
      affects: Components whose volumes are written in another order than their mounts, and multinode TensorRT-LLM.
    frontend-sidecar-inherits-mounts:
      pr: 8598
      evidence: recording
      summary: The frontend sidecar mounts the volumes that the user mounts in the main container.
      affects: Workers with a frontend sidecar and volume mounts.
    pull-secrets-for-sidecars:
      needs_pull_secrets: true
      pr: 9235
      evidence: source
      summary: Pull secrets are discovered for every container's image, not only for the main container and the frontend sidecar.
      affects: Components with a sidecar from a registry that a Docker-config Secret of the namespace covers.
      remedy: List the secret under imagePullSecrets.
    vllm-cache-root-for-default-path:
      pr: 9235
      evidence: recording
      summary: VLLM_CACHE_ROOT is set even when the compilation cache leaves its path to the default.
      affects: vLLM components with a compilation cache that names no path.
    vllm-gpu-count-requests-first:
      pr: 9235
      evidence: source
      summary: The vLLM multinode launch counts requested GPUs first, where it used to read only the limit.
      affects: Multinode vLLM components whose GPU request has no equal limit.
    epp-double-dash-flags:
      pr: 8093
      evidence: recording
      summary: The endpoint picker's default flags begin with two dashes.
      affects: Endpoint pickers without args of their own.
    elastic-ep-ray-cluster:
      pr: 8216
      evidence: recording
      summary: Multinode elastic expert parallelism starts a Ray cluster in place of data-parallel flags.
      affects: Multinode vLLM components with --enable-elastic-ep.
    gms-server-without-startup-probe:
      pr: 9514
      evidence: recording
      summary: The GPU memory service sidecar loses its startup probe.
      affects: Components with the GPU memory service in the same pod.
    gms-replaces-every-gpu-resource:
      pr: 9235
      evidence: source
      summary: The GPU memory service's claim replaces every GPU resource, MIG included, not only nvidia.com/gpu.
      affects: Components with the GPU memory service and another type of GPU resource.

"1.2.0":
  changes:
    wait-for-leader-only-with-mp:
      pr: 9955
      evidence: recording
      summary: Worker pods wait for the vLLM leader only when they are launched with the multiprocessing executor.
      affects: Multinode vLLM components that are data parallel, or whose launch the operator leaves alone.
    pull-secrets-sorted:
      pr: 9826
      evidence: source
      summary: Several pull secrets for one registry are added in order of name, where their order used to vary.
      affects: Namespaces with more than one Docker-config Secret for the registry of an image.
      remedy: List the secrets under imagePullSecrets.

"1.3-ref":
  changes:
    kv-transfer-topology-in-workers:
      pr: 9792
      evidence: source
      summary: Workers get the KV transfer policy as variables, and their topology labels as a volume.
      affects: DGDs with spec.experimental.kvTransferPolicy.
    shadow-mode-only-with-failover:
      pr: 10378
      evidence: source
      summary: Engines with a separate weight server get DYN_VLLM_GMS_SHADOW_MODE only when they also fail over.
      affects: vLLM components with the inter-pod GPU memory service and no failover.
    gms-wiring-overrides-authored:
      pr: 9641
      evidence: source
      summary: The GPU memory service's claim, volume, mount and variable replace the user's of the same name, and its toleration is not repeated.
      affects: Components with the GPU memory service in the same pod that tolerate nvidia.com/gpu or use its names.
    one-volume-for-repeated-mounts:
      pr: 10823
      evidence: source
      summary: A volume that the main container mounts twice is listed once, where the pod used to be invalid.
      affects: Components that mount one volume at several paths.

"1.3.0":
  changes:
    compilation-cache-mounted-once:
      pr: 11264
      evidence: recording
      summary: A compilation cache that the main container already mounts is not mounted a second time.
      affects: Components with a compilation cache that is also among their volume mounts.
    compilation-cache-checked:
      pr: 11264
      evidence: source
      summary: Reconciling fails when the compilation cache is read-only, or when its name or path belongs to another volume.
      affects: Components whose own volumes or mounts clash with their compilation cache.
      remedy: Remove the clashing volume or mount.
  unconfirmed: [one-volume-for-repeated-mounts]

"1.3.1":
  unconfirmed: [one-volume-for-repeated-mounts]

"1.4-ref":
  changes:
    epp-quiet-logging:
      pr: 11550
      evidence: recording
      summary: The endpoint picker's default RUST_LOG is info.
      affects: Endpoint pickers that do not set RUST_LOG.
      remedy: Set RUST_LOG on the component.
    trtllm-forwards-compiler-paths:
      pr: 11999
      evidence: recording
      summary: mpirun also forwards CPATH and TRITON_PTXAS_PATH to the other nodes.
      affects: Multinode TensorRT-LLM components.

"1.5-ref":
  changes:
    gpu-count-limits-first:
      pr: 12166
      evidence: source
      summary: Multinode launches count the GPU limit before the request, and fail on a fraction of a GPU.
      affects: Multinode vLLM and TensorRT-LLM components whose GPU request and limit differ.
    gpu-count-from-claims:
      pr: 12166
      evidence: source
      summary: Multinode launches count the GPUs of resource claims when the container asks for none directly.
      affects: Multinode vLLM and TensorRT-LLM components that get their GPUs by dynamic resource allocation.
    elastic-ep-single-pod-ray-head:
      pr: 12943
      evidence: recording
      summary: A single-pod engine with elastic expert parallelism on Ray starts a Ray head, and gets POD_IP and VLLM_DP_MASTER_IP.
      affects: Single-node vLLM components with --enable-elastic-ep and --data-parallel-backend ray.
    elastic-ep-single-quotes:
      pr: 12943
      evidence: source
      summary: The elastic leader's command is quoted with single quotes, and for more characters than before.
      affects: Multinode vLLM components with --enable-elastic-ep whose arguments need quoting.

"1.5.0":
  changes:
    worker-canary-health-check:
      pr: 11083
      evidence: fixture
      summary: DYN_HEALTH_CHECK_ENABLED defaults to true for workers whose runtime is 1.5.0 or later.
      affects: Workers whose image tag or runtimeVersionOverride reads as 1.5.0 or later.
      remedy: Set DYN_HEALTH_CHECK_ENABLED on the component.
    worker-liveness-threshold:
      pr: 13512
      evidence: fixture
      summary: The default liveness probe allows three failures in place of one for workers whose runtime is 1.5.0 or later.
      affects: Workers without a liveness probe of their own whose image tag or runtimeVersionOverride reads as 1.5.0 or later.
      remedy: Write the liveness probe on the component.
    sglang-nixl-port-per-rank:
      pr: 14284
      evidence: source
      summary: SGLang workers with NIXL telemetry declare one exporter port for each GPU.
      affects: SGLang workers with NIXL_TELEMETRY_ENABLE set to y or taken from a reference.
    transport-tls-env:
      pr: 13689
      evidence: source
      summary: The operator's TLS settings for NATS and TCP reach every Dynamo container as variables.
      affects: Every DGD, under an operator with such settings.
    native-epp-launch:
      pr: 11355
      evidence: source
      summary: An endpoint picker without eppConfig is launched as the Rust picker, with no flags, no config volume and HOME set.
      affects: Endpoint pickers without eppConfig.
    go-epp-without-model-cache:
      pr: 11355
      evidence: source
      summary: An endpoint picker with eppConfig loses the hf-cache volume and its mount.
      affects: Endpoint pickers with eppConfig.

"1.6.0":
  changes:
    strict-namespace-prefix:
      pr: 15561
      evidence: fixture
      summary: Frontends and Rust endpoint pickers whose runtime is 1.6.0 or later get DYN_NAMESPACE_PREFIX_STRICT=true.
      affects: Frontends, frontend sidecars and endpoint pickers that already run 1.6.0 or later.
    frontend-command-drops-default-args:
      pr: 16814
      evidence: fixture
      summary: A frontend that sets command but no args no longer gets the default args.
      affects: Frontends and frontend sidecars that set only command.
      remedy: Add the args that it gets today, -m and dynamo.frontend.
    frontend-sidecar-own-container-name:
      evidence: source
      summary: The frontend sidecar's CONTAINER_NAME is its own name, where it used to be main.
      affects: Workers with a frontend sidecar in container discovery mode.
      remedy: Set CONTAINER_NAME on the sidecar.
    multinode-rank-env:
      pr: 15374
      evidence: fixture
      summary: Multinode pods get DYNAMO_RANK and DYNAMO_LEADER_ADDRESS, and the SGLang and vLLM multiprocessing flags use them.
      affects: Multinode components of DGDs first created under 1.6.0 or later.
    pull-secrets-for-init-containers:
      needs_pull_secrets: true
      pr: 14922
      evidence: source
      summary: Pull secrets are discovered for the images of init containers too.
      affects: Components with an init container from a registry that a Docker-config Secret of the namespace covers.
      remedy: List the secret under imagePullSecrets.
    vllm-flag-spellings:
      pr: 15028
      evidence: source
      summary: The operator reads vLLM's parallelism flags in their short, underscore and --flag=value forms too.
      affects: Multinode or elastic vLLM components that write such a flag in one of those forms.
    vllm-last-flag-wins:
      pr: 15224
      evidence: source
      summary: Of a repeated vLLM flag the operator reads the last, where it used to read the first.
      affects: Multinode or elastic vLLM components that repeat a parallelism flag with different values.
      remedy: Write the flag once.
    long-dynamo-namespace-shortened:
      pr: 16414
      evidence: fixture
      summary: A Dynamo namespace of more than 63 characters is cut to a prefix and a hash.
      affects: DGDs whose namespace and name together exceed 63 characters.
    runtime-sidecar-mode:
      pr: 14927
      evidence: source
      summary: An init container named runtime becomes the Dynamo sidecar and takes the defaults from main; unless it is a worker's and restartable, reconciling fails.
      affects: Components with an init container named runtime.
      remedy: Rename the init container.
  unconfirmed: [frontend-sidecar-own-runtime]

"1.6.1":
  unconfirmed: [frontend-sidecar-own-runtime]

"1.6.2":
  unconfirmed: [frontend-sidecar-own-runtime]

"1.7.0":
  changes:
    frontend-startup-probe:
      pr: 17182
      evidence: source
      summary: Frontends whose runtime is 1.6.0 or later get a startup probe.
      affects: Frontends and frontend sidecars of DGDs first created under 1.7.0 or later.
    frontend-sidecar-probes-replace-defaults:
      pr: 15581
      evidence: source
      summary: A probe on the frontend sidecar replaces the default, where the two used to be merged field by field.
      affects: Frontend sidecars with probes, in DGDs first created under 1.7.0 or later.
    frontend-sidecar-own-runtime:
      evidence: source
      summary: The frontend sidecar's defaults follow the version of its own image, not that of its worker.
      affects: Workers whose frontend sidecar is on the other side of runtime 1.6.0.
    trtllm-ranks-by-node:
      pr: 18787
      evidence: notes
      summary: mpirun places one rank per GPU on each node. The exact flag is inferred from Open MPI's syntax.
      affects: Multinode TensorRT-LLM components of DGDs first created under 1.7.0 or later.
  unconfirmed: [frontend-sidecar-own-runtime]

"1.7.1":
  unconfirmed: [frontend-sidecar-own-runtime]

"1.8.0":
  changes:
    env-in-authored-order:
      evidence: notes
      summary: Variables keep their written order (defaults, then the graph's, then the container's) in place of being sorted by name.
      affects: DGDs first created under 1.8.0 or later.
