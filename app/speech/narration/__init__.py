"""Reads a response for what its speech must keep, both to quote it and to check a narrator's text."""
