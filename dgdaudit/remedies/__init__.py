"""What to do about findings: replayed edits, Helm values, and the order to apply them in."""
