"""Agents that the user runs in a terminal: connecting their programs, and following each as it runs."""
