follows: "1.6.2"
date: "2026-11-23"
evidence: notes
grove: "v0.2.0-beta1"
