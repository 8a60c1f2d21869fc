"""A Letta agent, reached through its App Server."""
