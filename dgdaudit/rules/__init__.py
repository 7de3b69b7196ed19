"""The offline engine: what each release admits, hashes and renders. No I/O, and no argument is ever mutated."""
