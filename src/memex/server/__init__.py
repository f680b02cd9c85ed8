"""The web viewer and the MCP server."""
