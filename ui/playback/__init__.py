"""The controls of the voice, and the mark on the sentence that it is reading."""
