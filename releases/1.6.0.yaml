follows: "1.5.1"
date: "2026-10-22"
commit: "701da25292ecca8f64d770cc0b17d389200019a1"
evidence: close
grove: "v0.1.0-alpha.14"
