follows: "1.4.2"
reference: true
version: "1.5.0"
date: "2026-08-21"
commit: "2a6da14c83617f5412caba5777dbf0e2399e9c5f"
evidence: exact
layout: "1.5-ref"
