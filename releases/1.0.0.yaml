date: "2026-03-12"
commit: "b1818dc2734a79a7e9e6ae1c0feaceaa99207b0c"
evidence: close
layout: "1.0.2"
grove: "v0.1.0-alpha.6"
