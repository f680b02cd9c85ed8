"""`capture`: keep what matters of a chat."""
