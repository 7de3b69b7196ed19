follows: "1.2.1"
reference: true
version: "1.3.0"
date: "2026-07-03"
commit: "c914348c76400a04b4ef9e8a1273f15dfb1833cd"
evidence: exact
layout: "1.3-ref"
