"""OpenCode in a terminal, through a plugin."""
