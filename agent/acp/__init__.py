"""Agents that speak the Agent Client Protocol, as child processes."""
