"""Models on disk, and fetching them from the hub."""
