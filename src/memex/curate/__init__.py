"""Keeping a memex tidy."""
