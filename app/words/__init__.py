"""Reads the user's words: commands, agents' names, the wake word and the vocabulary."""
