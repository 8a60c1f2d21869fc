"""Streams untrusted Markdown onto the screen, with bounded work for each update."""
