"""The live engine and the audit put together: which operators run, and what their hops show."""
