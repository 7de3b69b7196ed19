follows: "1.1.0"
date: "2026-05-05"
commit: "e58ade57f40fa7fbab033427df43f67deaf17dc9"
evidence: exact
