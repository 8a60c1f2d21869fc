"""Keeping Saywell's own voice out of what it hears."""
