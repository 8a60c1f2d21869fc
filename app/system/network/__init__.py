"""Talking to servers: their addresses, their keys, connections and what a failure means."""
