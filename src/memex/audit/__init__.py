"""Proving that a memex is sound."""
