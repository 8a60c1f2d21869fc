"""Claude Code in a terminal, through a plugin."""
