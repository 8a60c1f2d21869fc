"""Piper, the local voice."""
