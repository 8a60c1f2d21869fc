"""The files in which other MCP clients list their servers."""
