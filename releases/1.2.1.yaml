follows: "1.2.0"
date: "2026-06-13"
evidence: close
unconfirmed:
  - epp-deployment-without-istio-sidecar
  - lws-legacy-worker-labels
  - grove-replicas-kept
  - gms-claim-names-normalized
