"""One module per command: options in, report out."""
