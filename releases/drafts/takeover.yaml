"1.1.0":
  changes:
    service-labels-on-deployments:
      pr: 7326
      evidence: source
      summary: A service's own labels are copied to its component deployment, and from there to its pods.
      affects: v1alpha1 services with `labels`, without Grove.
"1.2-ref":
  changes:
    worker-hash-v2:
      pr: 9235
      evidence: recording
      summary: A second worker hash, taken over the generated component deployments, is stored beside the first.
      affects: Every DGD gains an annotation. Workers roll only if the new hash moves after it was first stored.
"1.2.0":
  unconfirmed: [epp-deployment-without-istio-sidecar]
"1.2.1":
  unconfirmed: [epp-deployment-without-istio-sidecar]
"1.3-ref":
  changes:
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
      summary: The two topology source annotations come only from `kvTransferPolicy`; those written by hand are dropped.
      affects: Components that set nvidia.com/topology-label-key or nvidia.com/topology-cluster-topology-name themselves.
    epp-deployment-without-istio-sidecar:
      pr: 9935
      evidence: source
      summary: The endpoint picker's pods are annotated so that Istio injects no sidecar.
      affects: DGDs with an EPP component, without Grove.
      remedy: Set sidecar.istio.io/inject in the EPP's pod annotations beforehand, at a time that suits you.
"1.3.0":
  changes:
    both-volume-mounts-converted:
      pr: 11263
      evidence: recording
      summary: Conversion keeps a service's own volume mounts next to those of its main container, and no longer drops them.
      affects: v1alpha1 services with both `volumeMounts` and `extraPodSpec.mainContainer.volumeMounts`, or several caches.
      remedy: Declare all of a service's mounts in one of the two places.
"1.4-ref":
  changes:
    sidecar-name-clash-restored:
      pr: 10494
      evidence: source
      summary: A remembered container named sidecar-frontend returns to v1alpha1 even when the service has other pod settings.
      affects: v1alpha1 services with `frontendSidecar` and a container of that name.
    v2-hash-decides:
      pr: 11529
      evidence: recording
      summary: Only the v2 hash decides on a rollout. Workers named by a v1 hash keep that name until they next roll.
      affects: New DGDs get no v1 hash. A DGD whose v1 hash alone would have moved no longer rolls.
"1.4.0":
  changes:
    gms-clients-checked-on-reconcile:
      pr: 12580
      evidence: source
      summary: A DGD is no longer reconciled if a GPU memory service client is named twice or is no container of the pod.
      affects: Components with `gpuMemoryService.extraClientContainers`.
      remedy: List each client once, by the name of one of the pod's containers.
"1.5-ref":
  changes:
    hash-runtime-version:
      pr: 12633
      evidence: recording
      summary: The runtime version enters the worker hash when it is 1.5.0 or later, so such workers roll once.
      affects: Workers whose image tag or `runtimeVersionOverride` reads as 1.5.0 or later, a private numbering included.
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
      summary: A DGD is no longer reconciled if a component has a checkpoint with failover or an inter-pod GPU memory service.
      affects: Components that combine them.
"1.6.0":
  changes:
    both-env-sources-converted:
      pr: 16966
      evidence: notes
      summary: Conversion no longer drops `envFromSecret` when the main container has `envFrom` as well.
      affects: v1alpha1 services with both, when they are applied. What is already stored as v1beta1 stays as it is.
      remedy: List the secret in the main container's `envFrom`.
    hash-ignores-empty-settings:
      pr: 14721
      evidence: source
      summary: Settings that mean the same as leaving them out no longer enter the worker hash, so workers that have them roll once.
      affects: Workers with an empty `experimental` or `experimental.grove`, a disabled checkpoint, or the default cache path spelled out.
