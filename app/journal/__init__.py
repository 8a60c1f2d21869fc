"""The one store of a conversation, and what is read from it."""
