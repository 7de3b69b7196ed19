follows: "1.4.2"
reference: true
version: "1.5.0"
date: "2026-08-21"
commit: "2a6da14c83617f5412caba5777dbf0e2399e9c5f"
evidence: exact
layout: "1.5-ref"
# Its recordings were made without Grove's controller.
drops:
  - grove-pod-gangs-migrated
changes:
  stored-as-v1beta1:
    pr: 11904
    evidence: recording
    summary: DGDs are stored as v1beta1.
    affects: Downgrades to 1.0 and 1.1, whose CRDs lack that version.

  topology-may-cover-some-components:
    pr: 12448
    evidence: source
    summary: Without a pack domain on the DGD, only some components need a topologyConstraint, not all.
    affects: DGDs that constrain some components, which an earlier operator refuses to update.

  checkpoint-allowed-with-intra-pod-gms:
    pr: 12685
    evidence: source
    summary: Checkpoints work with the intra-pod GPU memory service, and are refused with inter-pod mode or
      failover.
    affects: DGDs that combine them.

  power-limit-checked:
    pr: 12012
    evidence: source
    summary: The GPU power limit annotation must be a positive number, excludes resource claims, and cannot
      change.
    affects: DGDs whose pod templates have that annotation.

  elastic-ep-needs-command:
    pr: 12943
    evidence: source
    summary: A vLLM component with elastic expert parallelism on Ray needs an explicit command.
    affects: Such DGDs that give only args. Every update is refused, the operator's own included.
    remedy: Set the main container's command before upgrading.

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
    summary: A single-pod engine with elastic expert parallelism on Ray starts a Ray head, and gets POD_IP and
      VLLM_DP_MASTER_IP.
    affects: Single-node vLLM components with --enable-elastic-ep and --data-parallel-backend ray.

  elastic-ep-single-quotes:
    pr: 12943
    evidence: source
    summary: The elastic leader's command is quoted with single quotes, and for more characters than before.
    affects: Multinode vLLM components with --enable-elastic-ep whose arguments need quoting.

  hash-runtime-version:
    pr: 12633
    evidence: recording
    summary: The runtime version enters the worker hash when it is 1.5.0 or later, so such workers roll once.
    affects: Workers whose image tag or `runtimeVersionOverride` reads as 1.5.0 or later, a private numbering
      included.
    remedy: If the runtime is really older, say so in `runtimeVersionOverride`. Otherwise plan for one roll.

  workload-provider-recorded:
    pr: 12942
    evidence: recording
    summary: The choice between Grove and component deployments is written on the DGD, and holds from then on.
    affects: Every DGD gains an annotation. One on Grove stops being reconciled if Grove is later switched off.

  v1-hash-taken-on-trust:
    pr: 13450
    evidence: source
    summary: A DGD that has only a v1 hash gains a v2 hash without the v1 hash being checked.
    affects: DGDs that no release from 1.2 to 1.4 has reconciled.

  checkpoint-clash-stops-reconcile:
    pr: 12685
    evidence: source
    summary: A DGD is no longer reconciled if a component has a checkpoint with failover or an inter-pod GPU
      memory service.
    affects: Components that combine them.

  grove-worker-hash-suffix:
    pr: 12769
    evidence: recording
    summary: Grove workers get their hash as the label nvidia.com/dynamo-worker-hash and as DYN_NAMESPACE_WORKER_SUFFIX.
    affects: New Grove DGDs, and existing ones from the first change of their worker hash.
    remedy: Keep the worker hash from changing in the upgrade, and the workers get neither.

  ray-head-service:
    pr: 13178
    evidence: source
    summary: A single pod that runs elastic expert parallelism on Ray gets a headless Service. No pod changes.
    affects: Grove DGDs with one replica of a single-node component that passes --enable-elastic-ep and the
      Ray backend.
