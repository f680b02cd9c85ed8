"""Chats with agents and assistants, as their programs store and export them."""
