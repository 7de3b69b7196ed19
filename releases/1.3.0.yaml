follows: "1.3-ref"
date: "2026-07-20"
commit: "8ce9e22f11576402102ea9d8b8e46233f5430a0d"
evidence: close
grove: "v0.1.0-alpha.11"
