follows: "1.2-ref"
date: "2026-06-02"
commit: "30b7c5c38a5fa0fb2acecd66086de7963eee0e35"
evidence: close
unconfirmed:
  - epp-deployment-without-istio-sidecar
  - lws-legacy-worker-labels
  - grove-replicas-kept
  - gms-claim-names-normalized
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
