"""The agent that is a language model: its tool loop, its context and its wire dialects."""
