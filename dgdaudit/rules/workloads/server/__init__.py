"""What the API server does to the objects that the operator writes: defaults, pruning and refusals."""
