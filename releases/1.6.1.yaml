follows: "1.6.0"
date: "2026-10-27"
evidence: close
unconfirmed:
  - origin-cannot-be-supplied
  - checkpoint-allowed-with-failover
  - frontend-sidecar-own-runtime
