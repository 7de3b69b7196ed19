follows: "1.4.0"
date: "2026-08-21"
evidence: close
unconfirmed:
  - topology-may-cover-some-components
