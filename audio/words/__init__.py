"""What is made of a transcript's words: the vocabulary and the wake word."""
