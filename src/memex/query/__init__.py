"""Getting knowledge back out: `search`, `show` and `ask`."""
