"""The window: draws a view of the conversation and emits the user's intents."""
