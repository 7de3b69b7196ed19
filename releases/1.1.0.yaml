follows: "1.0.2"
date: "2026-05-01"
commit: "0dd5374474c497f3dacc4fabdbac5c6f275e5acb"
evidence: close
layout: "1.1.1"
grove: "v0.1.0-alpha.7"
changes:
  replicas-default-to-one:
    pr: 6739
    evidence: recording
    summary: Admission writes replicas 1 into a component that gives none.
    affects: New DGDs that leave replicas out.

  discovery-mode-annotation-checked:
    pr: 8067
    evidence: source
    summary: The annotation nvidia.com/dynamo-kube-discovery-mode must be pod or container.
    affects: DGDs with another value there. Every update is refused until it is corrected.

  shared-memory-cannot-be-disabled:
    pr: 7309
    evidence: source
    summary: The CRD refuses a size on disabled shared memory, and the webhook always adds one.
    affects: New DGDs with sharedMemory.disabled, under 1.1 only.
    remedy: Give a small sharedMemory.size instead.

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
    summary: The planner gets a system port, DYN_SYSTEM_PORT, and liveness, readiness and startup probes on
      that port.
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
    summary: The init container that waits for the vLLM leader runs a script from a ConfigMap in place of an
      inline one.
    affects: Multinode vLLM components that use multiprocessing.

  lws-variables-expanded-by-kubelet:
    pr: 8369
    evidence: recording
    summary: Launch flags name the leader as $(LWS_LEADER_ADDRESS), and a Python command is no longer wrapped
      in a shell for its rank.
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

  service-labels-on-deployments:
    pr: 7326
    evidence: source
    summary: A service's own labels are copied to its component deployment, and from there to its pods.
    affects: v1alpha1 services with `labels`, without Grove.

  discovery-labels-on-pods:
    pr: 8067
    evidence: recording
    summary: Pods get two labels that mark them for Kubernetes discovery.
    affects: Every DGD that uses the kubernetes discovery backend, which is the default.

  multinode-needs-every-node:
    pr: 7905
    evidence: recording
    summary: The worker clique of a multinode component needs all of its pods to be available, and no longer
      just one.
    affects: Grove DGDs with a nodeCount of 3 or more. Grove refuses to change minAvailable on an existing PodCliqueSet.
    remedy: Delete the DGD and create it again under the new operator.

  routing-labels-pinned:
    pr: 7309
    evidence: source
    summary: A component can no longer override the graph name, component type and Dynamo namespace labels of
      its pods.
    affects: DGDs that set one of these labels themselves.

  grove-replicas-optional:
    pr: 6739
    evidence: recording
    summary: A component without replicas gets one pod, where the operator used to panic.
    affects: Grove DGDs with a single-node component that omits replicas.

  checkpoint-hash-label-dropped:
    pr: 7309
    evidence: source
    summary: Cliques are no longer labelled with the hash of their checkpoint's identity.
    affects: Grove DGDs with an enabled checkpoint that has an identity.

  snapshot-metadata-reserved:
    evidence: source
    summary: The operator removes the labels and annotations that mark a snapshot's source or target from pods
      that are neither.
    affects: DGDs that set nvidia.com/snapshot-* labels or annotations themselves.
