follows: "1.6.1"
date: "2026-11-05"
evidence: close
unconfirmed:
  - origin-cannot-be-supplied
  - checkpoint-allowed-with-failover
  - frontend-sidecar-own-runtime
