"""Turns Markdown into short passages of plain text."""
