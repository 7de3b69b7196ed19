follows: "1.3.0"
date: "2026-08-05"
evidence: close
unconfirmed:
  - one-volume-for-repeated-mounts
  - lws-gpu-limit-optional
  - grove-update-strategy
