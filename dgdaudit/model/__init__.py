"""Types that every layer shares. Imports nothing else from dgdaudit."""
