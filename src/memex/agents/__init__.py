"""Setting up an AI agent in a project: skills, the MCP entry and hooks."""
