"""The pinned releases: their data files, wire layouts and checkouts."""
