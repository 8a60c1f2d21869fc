"""The narrator, which rephrases a finished response for the ear."""
