"""Saving sources."""
