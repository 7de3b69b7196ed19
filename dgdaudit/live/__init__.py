"""The live engine: real API servers, operators, charts and registries."""
