follows: "1.7.0"
date: "2026-12-03"
evidence: notes
unconfirmed:
  - frontend-sidecar-own-runtime
