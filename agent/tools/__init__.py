"""The user's tools, which MCP servers provide."""
