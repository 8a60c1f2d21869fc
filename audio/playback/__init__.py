"""Synthesizes text a phrase at a time, and plays it."""
