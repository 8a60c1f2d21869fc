"""Stores conversations, and finds them again."""
