follows: "1.0.2"
date: "2026-05-01"
commit: "0dd5374474c497f3dacc4fabdbac5c6f275e5acb"
evidence: close
layout: "1.1.1"
grove: "v0.1.0-alpha.7"
