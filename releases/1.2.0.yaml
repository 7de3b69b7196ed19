follows: "1.2-ref"
date: "2026-06-02"
commit: "30b7c5c38a5fa0fb2acecd66086de7963eee0e35"
evidence: close
