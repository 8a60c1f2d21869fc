"""Whom an utterance is for: the wake word, and the names of agents and projects."""
