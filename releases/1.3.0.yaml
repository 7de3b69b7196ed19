follows: "1.3-ref"
date: "2026-07-20"
commit: "8ce9e22f11576402102ea9d8b8e46233f5430a0d"
evidence: close
# The chart's compatibility table holds 1.3 below alpha.9, whose topology API it cannot use.
grove: "v0.1.0-alpha.8"
unconfirmed:
  - one-volume-for-repeated-mounts
  - lws-gpu-limit-optional
  - grove-update-strategy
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
