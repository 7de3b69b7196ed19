follows: "1.7.1"
evidence: notes
changes:
  env-in-authored-order:
    evidence: notes
    summary: Variables keep their written order (defaults, then the graph's, then the container's) in place
      of being sorted by name.
    affects: DGDs first created under 1.8.0 or later.

  env-ordered-by-reference:
    evidence: notes
    summary: A variable is placed after those that it refers to, and a cycle of references fails to render.
    affects: DGDs first created under 1.8.0 or later with a variable whose value has a $(NAME) reference.
