"""The MCP client. Only this folder imports the SDK, which is slow to load."""
