"""Remembering what was worked out from a long text, without keeping the text."""

from collections.abc import Callable, Hashable
from functools import wraps
from threading import Lock
from typing import TypeVar

T = TypeVar("T")
Argument = TypeVar("Argument", bound=Hashable)


def cached_by_text(
    size: int,
) -> Callable[[Callable[[str, Argument], T]], Callable[[str, Argument], T]]:
    """Like `lru_cache`, for a function of a text and one more argument."""

    def decorate(function: Callable[[str, Argument], T]) -> Callable[[str, Argument], T]:
        results: dict[tuple[int, int, Argument], T] = {}
        lock = Lock()

        @wraps(function)
        def cached(text: str, argument: Argument) -> T:
            key = len(text), hash(text), argument
            with lock:
                known = results.pop(key, None)
            result = known if known is not None else function(text, argument)
            with lock:
                results[key] = result
                if len(results) > size:
                    del results[next(iter(results))]
            return result

        return cached

    return decorate
