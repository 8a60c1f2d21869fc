"""The list of stored conversations, and what can be done with one."""
