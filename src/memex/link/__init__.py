"""The bookkeeping after pages change: links both ways, the index and the log."""
