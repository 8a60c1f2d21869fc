"""The agent that is a language model: its tool loop, its context, and what the dialects share."""
