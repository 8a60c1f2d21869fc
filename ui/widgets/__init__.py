"""The small parts that the window is built from. They know nothing of the conversation."""
