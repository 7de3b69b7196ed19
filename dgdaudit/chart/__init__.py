"""Helm and the chart audit put together: two charts in, a report out."""
