follows: "1.5.0"
date: "2026-10-06"
evidence: close
