follows: "1.3.1"
reference: true
version: "1.4.0"
date: "2026-07-30"
commit: "d7bb84ef02051485351dbb9626eaffbd182ef0a8"
evidence: exact
layout: "1.4-ref"
grove: "v0.1.0-alpha.12-rc1"
