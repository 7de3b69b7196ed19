follows: "1.1.1"
reference: true
version: "1.2.0"
date: "2026-05-20"
commit: "0f3a634332941ca2b9788dd9e6a9358e50eed821"
evidence: exact
layout: "1.2-ref"
grove: "v0.1.0-alpha.8"
