"""The words that all parts speak: turns, jobs, the user's intents and the view's updates."""
