follows: "1.3.1"
reference: true
version: "1.4.0"
date: "2026-07-30"
commit: "d7bb84ef02051485351dbb9626eaffbd182ef0a8"
evidence: exact
layout: "1.4-ref"
grove: "v0.1.0-alpha.12-rc1"
changes:
  nats-off-by-default:
    pr: 11951
    evidence: recording
    summary: The chart no longer installs NATS by default, so NATS_SERVER drops out of every pod.
    affects: Every DGD of an installation that relied on the bundled NATS.
    remedy: Upgrade with global.nats.install=true, or point dynamo-operator.natsAddr at the same address.
    remedy_values:
      global:
        nats:
          install: true

  chart-isolates-restricted-operators:
    pr: 11597
    evidence: source
    summary: The chart refuses webhook.namespaceSelector, and a namespace-restricted operator that upgrades
      CRDs.
    affects: Namespace-restricted installations, and those with a selector of their own.
    remedy: Set dynamo-operator.upgradeCRD=false where restricted, and remove the selector.

  admission-served-as-v1beta1:
    pr: 11175
    evidence: recording
    summary: The webhooks are called in v1beta1, so the API server converts a v1alpha1 request there and back.
    affects: v1alpha1 DGDs.

  main-image-required:
    pr: 10494
    evidence: recording
    summary: Each component of a new DGD needs an image on its main container.
    affects: DGDs without one. They can be updated, but not re-created.
    remedy: Give the main container an image.

  runtime-version-required:
    pr: 10494
    evidence: recording
    summary: A component whose image tag is no semantic version needs runtimeVersionOverride.
    affects: DGDs with tags such as latest, or digests alone. Re-creating them or changing the image is refused.
    remedy: Set runtimeVersionOverride to the Dynamo version inside the image.

  checkpoint-needs-operator-setting:
    pr: 11765
    evidence: recording
    summary: An enabled checkpoint is refused, not ignored, where the operator has checkpoints switched off.
    affects: DGDs with a checkpoint on such an installation. Every update is refused, the operator's own included.
    remedy: Remove the checkpoint before upgrading, or set dynamo-operator.checkpoint.enabled=true.

  update-strategy-checked:
    pr: 11085
    evidence: source
    summary: The annotation nvidia.com/grove-update-strategy must be RollingRecreate or OnDelete.
    affects: DGDs with another value there. Every update is refused until it is corrected.

  created-pvc-needs-no-size:
    pr: 11090
    evidence: source
    summary: The webhook no longer checks that a claim to be created has a size.
    affects: v1alpha1 DGDs with such an entry in spec.pvcs.

  epp-config-checked-on-any-type:
    pr: 11090
    evidence: source
    summary: An eppConfig is checked even on a component that is no EPP.
    affects: v1alpha1 DGDs with an incomplete eppConfig on another component. Every update is refused.
    remedy: Remove that eppConfig.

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

  sidecar-name-clash-restored:
    pr: 10494
    evidence: source
    summary: A remembered container named sidecar-frontend returns to v1alpha1 even when the service has other
      pod settings.
    affects: v1alpha1 services with `frontendSidecar` and a container of that name.

  v2-hash-decides:
    pr: 11529
    evidence: recording
    summary: Only the v2 hash decides on a rollout. Workers named by a v1 hash keep that name until they next
      roll.
    affects: New DGDs get no v1 hash. A DGD whose v1 hash alone would have moved no longer rolls.

  topology-pack-required:
    pr: 11405
    evidence: source
    summary: Topology constraints are written as topologyName and pack.required, and existing ones are migrated
      in place.
    affects: Grove DGDs with a topologyConstraint.

  grove-update-strategy:
    pr: 11085
    evidence: source
    summary: The annotation nvidia.com/grove-update-strategy sets the update strategy of the PodCliqueSet.
    affects: Grove DGDs with that annotation.

  lws-gpu-limit-optional:
    pr: 11115
    evidence: source
    summary: A multinode component on LeaderWorkerSet no longer needs a limit of nvidia.com/gpu.
    affects: Multinode DGDs on LeaderWorkerSet without that limit, which failed to reconcile.

  discovery-account-label-shortened:
    pr: 11709
    evidence: source
    summary: The label on the ServiceAccount for Kubernetes discovery is shortened where it would pass 63 characters.
    affects: DGDs with a name of more than 41 characters, which failed to reconcile.
