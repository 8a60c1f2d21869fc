"""Keys that work from any window."""
