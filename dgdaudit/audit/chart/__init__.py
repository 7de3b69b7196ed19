"""Two rendered charts in, findings out. Runs nothing."""
