follows: "1.3-ref"
date: "2026-07-20"
commit: "8ce9e22f11576402102ea9d8b8e46233f5430a0d"
evidence: close
grove: "v0.1.0-alpha.11"
# The bug was filed against this release's branch and fixed on main before it shipped.
restores:
  - topology-pack-required
unconfirmed:
  - one-volume-for-repeated-mounts
  - topology-pack-required
  - lws-gpu-limit-optional
  - grove-update-strategy
layout_edits:
  # 1.3.0 pairs with Grove alpha.11, whose topology constraint has these.
  - {type: grove.TopologyPackConstraint, field: required, go: "string,omitempty"}
  - {type: grove.TopologyPackConstraint, field: preferred, go: "string,omitempty"}
  - {type: grove.TopologyConstraint, field: packDomain, go: "string,omitempty"}
  - {type: grove.TopologyConstraint, field: topologyName, go: "string,omitempty", before: packDomain}
  - {type: grove.TopologyConstraint, field: pack, go: "*grove.TopologyPackConstraint,omitempty", before: packDomain}
changes:
  compilation-cache-mounted-once:
    pr: 11264
    evidence: recording
    summary: A compilation cache that the main container already mounts is not mounted a second time.
    affects: Components with a compilation cache that is also among their volume mounts.

  compilation-cache-checked:
    pr: 11264
    evidence: source
    summary: Reconciling fails when the compilation cache is read-only, or when its name or path belongs to
      another volume.
    affects: Components whose own volumes or mounts clash with their compilation cache.
    remedy: Remove the clashing volume or mount.

  both-volume-mounts-converted:
    pr: 11263
    evidence: recording
    summary: Conversion keeps a service's own volume mounts next to those of its main container, and no longer
      drops them.
    affects: v1alpha1 services with both `volumeMounts` and `extraPodSpec.mainContainer.volumeMounts`, or several
      caches.
    remedy: Declare all of a service's mounts in one of the two places.

  # Backported as 11348.
  chart-offers-volcano-scheduler:
    pr: 8225
    evidence: source
    summary: The chart reads global.volcano-scheduler.enabled, and refuses it together with KAI.
    affects: Grove DGDs of installations that set it.
