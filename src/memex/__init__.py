"""Turn what you read into a linked Markdown wiki."""

from importlib import import_module
from typing import TYPE_CHECKING

from memex.errors import MemexError

if TYPE_CHECKING:
    from memex.api import Memex
    from memex.limits import Limits

__all__ = ["Limits", "Memex", "MemexError"]

_HOMES = {"Limits": "memex.limits", "Memex": "memex.api"}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Imported on first use, since every command imports this package."""
        if name not in _HOMES:
            raise AttributeError(f"module 'memex' has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
