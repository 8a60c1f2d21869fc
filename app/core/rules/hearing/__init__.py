"""When Saywell listens, and what it makes of an utterance."""
