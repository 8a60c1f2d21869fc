"""Agents that people wrote themselves and serve over HTTP, in AG-UI or the AI SDK's stream."""
