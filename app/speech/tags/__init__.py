"""Tells the agent's own tags from those that its reply only quotes or mentions."""
