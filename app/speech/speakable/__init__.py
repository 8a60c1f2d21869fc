"""Markdown in, pronounceable sentences out: a change of form, never of meaning."""
