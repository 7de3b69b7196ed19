follows: "1.2.1"
reference: true
version: "1.3.0"
date: "2026-07-03"
commit: "c914348c76400a04b4ef9e8a1273f15dfb1833cd"
evidence: exact
layout: "1.3-ref"
restores:
  - gms-server-without-startup-probe
changes:
  admission-checks-v1beta1:
    pr: 10934
    evidence: recording
    summary: The webhooks default and check a DGD's v1beta1 form, whichever version it was written in.
    affects: v1alpha1 DGDs, which now pass through conversion when they are written.

  defaults-applied-on-update:
    pr: 10987
    evidence: recording
    summary: Admission applies its defaults on every update, the operator's own included.
    affects: DGDs created before a default existed.

  min-available-defaults-to-one:
    pr: 10532
    evidence: recording
    summary: Admission writes minAvailable 1 into each component of a Grove DGD.
    affects: Grove DGDs.

  restart-refused-on-create:
    pr: 10955
    evidence: source
    summary: A new DGD cannot carry spec.restart.
    affects: Manifests that keep the last restart request. They can be updated, but not re-created.
    remedy: Remove spec.restart from the manifest before re-creating it.

  checkpoint-identity-optional:
    pr: 10177
    evidence: source
    summary: A checkpoint no longer needs an identity or a checkpointRef.
    affects: DGDs with such a checkpoint, which an earlier operator refuses to create.

  pod-template-checked-by-crd:
    pr: 11126
    evidence: source
    summary: The v1beta1 CRD demands an image on sidecars and init containers, and a valid vLLM executor annotation.
    affects: v1beta1 manifests without them.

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
    summary: The GPU memory service's claim, volume, mount and variable replace the user's of the same name,
      and its toleration is not repeated.
    affects: Components with the GPU memory service in the same pod that tolerate nvidia.com/gpu or use its
      names.

  one-volume-for-repeated-mounts:
    pr: 10823
    evidence: source
    summary: A volume that the main container mounts twice is listed once, where the pod used to be invalid.
    affects: Components that mount one volume at several paths.

  disabled-checkpoint-converted:
    pr: 10431
    evidence: source
    summary: A v1alpha1 checkpoint block that is not enabled now shows in v1beta1, and so enters the v2 hash.
    affects: v1alpha1 workers with a `checkpoint` block that is not enabled.

  sidecar-name-clash-preserved:
    pr: 10934
    evidence: source
    summary: Conversion remembers a container named sidecar-frontend that a service declares beside `frontendSidecar`.
    affects: v1alpha1 services with both.

  topology-annotations-reserved:
    pr: 9879
    evidence: source
    summary: The two topology source annotations come only from `kvTransferPolicy`; those written by hand are
      dropped.
    affects: Components that set nvidia.com/topology-label-key or nvidia.com/topology-cluster-topology-name
      themselves.

  annotations-reach-grove-services:
    pr: 10814
    evidence: recording
    summary: The annotations of the graph and the component are copied to their Services. No pod changes.
    affects: Grove DGDs with such annotations.

  restore-candidate-annotations-reserved:
    pr: 10179
    evidence: source
    summary: The operator removes the annotations that ask for a checkpoint restore from pods that have no checkpoint.
    affects: DGDs that set nvidia.com/dynamo-checkpoint-* annotations themselves.
