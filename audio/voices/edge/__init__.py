"""Microsoft's online voices."""
