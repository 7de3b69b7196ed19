follows: "1.4.1"
date: "2026-08-28"
evidence: close
unconfirmed:
  - topology-may-cover-some-components
