follows: "1.7.1"
evidence: notes
changes:
  env-in-authored-order:
    evidence: notes
    summary: Variables keep their written order (defaults, then the graph's, then the container's) in place
      of being sorted by name.
    affects: DGDs first created under 1.8.0 or later.
