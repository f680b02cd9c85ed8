"""Downloading: redirects, retries, address guards and the limits on size and time."""
