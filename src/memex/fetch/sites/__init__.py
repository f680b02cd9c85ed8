"""Threads, papers and repositories: sources that are more than, or other than, their page."""
