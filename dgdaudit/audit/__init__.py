"""Snapshots in, findings out. Knows neither engine."""
