"""The types that all parts share: turns, jobs, the user's intents and the view's updates."""
