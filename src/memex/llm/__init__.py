"""Clients for language models, over plain HTTP."""
