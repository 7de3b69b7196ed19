follows: "1.5-ref"
date: "2026-09-18"
commit: "b83b1d9304ebfc624709ac46db32b1b6f1ff1615"
evidence: close
grove: "v0.1.0-alpha.13"
