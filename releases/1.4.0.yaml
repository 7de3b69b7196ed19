follows: "1.4-ref"
date: "2026-08-14"
commit: "03014943323e78feb5bd672ef08b72caea0918ac"
evidence: close
