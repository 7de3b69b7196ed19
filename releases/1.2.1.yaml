follows: "1.2.0"
date: "2026-06-13"
evidence: close
