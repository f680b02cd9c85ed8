"""Turn what you read into a linked Markdown wiki."""

from memex.api import Memex
from memex.errors import MemexError
from memex.limits import Limits

__all__ = ["Limits", "Memex", "MemexError"]
