follows: "1.2-ref"
date: "2026-06-02"
commit: "30b7c5c38a5fa0fb2acecd66086de7963eee0e35"
evidence: close
# Merged after this release's branch was cut, and listed in the notes of 1.3.0. No backport is known.
drops:
  - gms-server-without-startup-probe
unconfirmed:
  - gms-server-without-startup-probe
  - lws-legacy-worker-labels
  - grove-replicas-kept
changes:
  wait-for-leader-only-with-mp:
    pr: 9955
    evidence: recording
    summary: Worker pods wait for the vLLM leader only when they are launched with the multiprocessing executor.
    affects: Multinode vLLM components that are data parallel, or whose launch the operator leaves alone.

  pull-secrets-indexed-at-start:
    pr: 9826
    evidence: source
    summary: The operator reads pull secrets before its first reconcile, where it could go a minute without them.
    affects: Pods that are given a pull secret which the DGD does not list.
    remedy: List the secrets under imagePullSecrets.

  pull-secrets-sorted:
    pr: 9826
    evidence: source
    summary: Several pull secrets for one registry are added in order of name, where their order used to vary.
    affects: Namespaces with more than one Docker-config Secret for the registry of an image.
    remedy: List the secrets under imagePullSecrets.

  epp-deployment-without-istio-sidecar:
    pr: 9935
    evidence: source
    summary: The endpoint picker's pods are annotated so that Istio injects no sidecar.
    affects: DGDs with an EPP component, without Grove.
    remedy: Set sidecar.istio.io/inject in the EPP's pod annotations beforehand, at a time that suits you.

  gms-claim-names-normalized:
    pr: 9829
    evidence: source
    summary: The GPU claims of an inter-pod GPU memory service are named in lower case.
    affects: Grove DGDs with an inter-pod GPU memory service on a component whose name has capitals or dots.
