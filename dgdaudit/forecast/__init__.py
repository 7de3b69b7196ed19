"""The rules engine and the audit put together: hops, replays and attribution."""
