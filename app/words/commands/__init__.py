"""What an utterance says to Saywell itself: a command, an option, or the answer to a question."""
