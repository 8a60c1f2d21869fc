"""Starting an agent's program, and what it is started with."""
