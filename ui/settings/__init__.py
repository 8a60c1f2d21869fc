"""The settings dialog, and the rows that it shares with the first-run guide."""
