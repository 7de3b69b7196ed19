follows: "1.1.1"
reference: true
version: "1.2.0"
date: "2026-05-20"
commit: "0f3a634332941ca2b9788dd9e6a9358e50eed821"
evidence: exact
layout: "1.2-ref"
grove: "v0.1.0-alpha.8"
changes:
  nats-switch-is-global:
    pr: 9232
    evidence: source
    summary: The value global.nats.install replaces nats.enabled and dynamo-operator.nats.enabled.
    affects: Every DGD of an installation that had switched NATS off, whose pods would gain NATS_SERVER.
    remedy: Set global.nats.install to what dynamo-operator.nats.enabled was.

  chart-rejects-removed-values:
    pr: 9232
    evidence: source
    summary: The chart fails on values that it no longer reads, such as nats.enabled and grove.enabled.
    affects: Installations whose values still have them.
    remedy: Move them under global, or remove them.

  shared-memory-can-be-disabled:
    pr: 8414
    evidence: source
    summary: The CRD accepts disabled shared memory again, and otherwise demands a size above zero.
    affects: New DGDs that set sharedMemory.

  inter-pod-gms-admitted:
    pr: 7777
    evidence: source
    summary: Admission accepts the inter-pod mode of the GPU memory service.
    affects: DGDs that use that mode, which an earlier operator refuses to update.

  name-limit-only-with-grove:
    pr: 7777
    evidence: source
    summary: The limit of 45 characters on names, and the look-up of a topology, apply only where the operator uses Grove.
    affects: DGDs with long names or a topologyConstraint on installations without Grove.

  long-graph-names-admitted:
    pr: 8563
    evidence: recording
    summary: Admission counts at most 8 characters of the DGD's name, since the operator now shortens it for
      Grove.
    affects: DGDs whose name and component names exceed 45 characters, which an earlier operator refuses to
      update.

  gms-snapshot-gate:
    pr: 8829
    evidence: source
    summary: The value featureGates.gmsSnapshot lets a component use checkpoints with the GPU memory service.
    affects: DGDs that use both.

  grove-freezes-scheduler-and-claims:
    evidence: source
    summary: From alpha.8, Grove refuses changes to a clique's scheduler name and to shared resource claims.
    affects: Grove DGDs whose scheduler changes, as when KAI or Volcano is switched on with the upgrade.
    remedy: Keep the scheduler settings as they were, or re-create the DGD.

  main-container-first:
    pr: 9235
    evidence: recording
    summary: The main container is listed before the user's sidecars, where it used to follow them.
    affects: Components with extra containers.

  main-probes-replace-defaults:
    pr: 9235
    evidence: recording
    summary: A liveness or readiness probe on the main container replaces the default, where the two used to
      be merged field by field.
    affects: Components with such a probe under extraPodSpec.mainContainer.
    remedy: Write the probe out in full at the service level, where both releases take it whole.

  container-env-overrides-graph-env:
    pr: 9235
    evidence: source
    summary: A variable of the main container wins over the graph's variable of the same name, where the graph's
      used to win.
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
    pr: 9235
    evidence: source
    summary: Pull secrets are discovered for every container's image, not only for the main container and the
      frontend sidecar.
    affects: Components with a sidecar from a registry that a Docker-config Secret of the namespace covers.
    remedy: List the secret under imagePullSecrets.
    needs_pull_secrets: true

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

  worker-hash-v2:
    pr: 9235
    evidence: recording
    summary: A second worker hash, taken over the generated component deployments, is stored beside the first.
    affects: Every DGD gains an annotation. Workers roll only if the new hash moves after it was first stored.

  service-mounts-lost-in-conversion:
    evidence: recording
    summary: The operator renders from v1beta1, and its conversion drops a service's own volume mounts where the
      main container has mounts too.
    affects: v1alpha1 services with both `volumeMounts` and `extraPodSpec.mainContainer.volumeMounts`. Their pods
      restart without those volumes.
    remedy: Beforehand, move the service's mounts to the main container and its claims to `extraPodSpec.volumes`.

  ingress-names-without-dots:
    pr: 9235
    evidence: source
    summary: Dots in the name of an Ingress and of its Service become hyphens, so the API server no longer refuses it.
    affects: DGDs with a dot in their name and an ingress, whose reconcile failed.

  clique-set-name-shortened:
    pr: 8563
    evidence: source
    summary: A PodCliqueSet's name is cut and given a hash where it would make Grove's pod names too long.
    affects: Grove DGDs whose name and longest component name together pass 45 characters.

  clique-set-graph-label:
    pr: 8563
    evidence: recording
    summary: A new PodCliqueSet is labelled with the name of its DGD.
    affects: Grove DGDs, when they are created. No pod gets the label from this.

  worker-class-label:
    pr: 9235
    evidence: recording
    summary: The worker cliques of a graph with an endpoint picker get the label nvidia.com/dynamo-component-class.
    affects: Grove DGDs with an epp component.

  pool-selects-worker-class:
    pr: 9235
    evidence: recording
    summary: The InferencePool selects workers by nvidia.com/dynamo-component-class instead of their component
      type.
    affects: DGDs with an epp component. The pool matches no pod until the workers have restarted with the new
      label.

  legacy-worker-type-kept:
    pr: 9235
    evidence: recording
    summary: A prefill or decode worker that already runs with the component type `worker` keeps it, in labels
      and selectors.
    affects: DGDs created up to 1.1 with a subComponentType of prefill or decode.

  identity-labels-pinned:
    pr: 9235
    evidence: source
    summary: A component can no longer override the selector, component and sub-component type labels of its
      pods.
    affects: DGDs that set one of these labels themselves.

  graph-annotations-override-service:
    pr: 9235
    evidence: source
    summary: On a clique, the DGD's metrics, discovery and executor annotations win over those of a v1alpha1
      service.
    affects: Grove DGDs that give one of these annotations different values in two places.

  annotations-reach-component-pods:
    pr: 9235
    evidence: recording
    summary: The annotations of the graph and the service, and the base model's name, are copied to the pods
      of Deployments and LeaderWorkerSets.
    affects: DGDs without Grove that have such annotations or a modelRef.

  grove-replicas-kept:
    pr: 9773
    evidence: source
    summary: A PodCliqueSet keeps the replica counts that it was created with, and only Grove's own objects
      are scaled.
    affects: Grove DGDs that were scaled after they were created.

  one-lws-per-component:
    pr: 5468
    evidence: recording
    summary: A multinode component has one LeaderWorkerSet with many replicas, where it had one for each replica.
    affects: Multinode DGDs on LeaderWorkerSet. The first set is updated, and the others are deleted.

  lws-without-volcano-scheduler:
    pr: 5468
    evidence: recording
    summary: The operator no longer puts the pods of a LeaderWorkerSet under the Volcano scheduler and in a
      PodGroup.
    affects: Multinode DGDs on LeaderWorkerSet.

  lws-legacy-worker-labels:
    pr: 9738
    evidence: source
    summary: The pods of a LeaderWorkerSet keep the component type `worker` for as long as their Service selects
      it.
    affects: Multinode prefill and decode workers on LeaderWorkerSet, created up to 1.1, that carry a type label
      of their own.

  snapshot-storage-annotations-reserved:
    evidence: source
    summary: The operator removes the annotations for a snapshot's storage and target containers from pods that
      restore none.
    affects: DGDs that set nvidia.com/snapshot-storage-* or nvidia.com/snapshot-target-containers themselves.
