"""One reply, or one message between turns: from the agent's updates to the port's events."""
