"""Indexes each project's names in the background, and lends the core their mending."""
