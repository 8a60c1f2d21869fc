"""Speech to text, with a folder for each engine."""
