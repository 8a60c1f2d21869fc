"""Codex in a terminal, as a second client of its daemon."""
