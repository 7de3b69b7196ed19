follows: "1.0.0"
date: "2026-03-16"
commit: "5534a9df6d37cafe335185cc5823dfc5dfceaae2"
evidence: close
