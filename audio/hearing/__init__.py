"""From the microphone or a file to the words of an utterance."""
