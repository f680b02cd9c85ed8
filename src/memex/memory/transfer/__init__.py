"""Import from, and export to, the stores of other agent-memory tools."""
