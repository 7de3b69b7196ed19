follows: "1.2.0"
date: "2026-06-13"
evidence: close
unconfirmed:
  - gms-server-without-startup-probe
  - lws-legacy-worker-labels
  - grove-replicas-kept
