follows: "1.0.1"
date: "2026-04-22"
commit: "e3cbfde43493e3fdf14b3892c84c7b0aa2b9cf0a"
evidence: exact
