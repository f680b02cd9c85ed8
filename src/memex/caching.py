"""Trading a little memory for time."""

import gc
from collections.abc import Callable, Hashable
from functools import wraps
from threading import Lock
from typing import Any, Generic, TypeVar

T = TypeVar("T")
Argument = TypeVar("Argument", bound=Hashable)


def cached_by_text(
    size: int,
) -> Callable[[Callable[[str, Argument], T]], Callable[[str, Argument], T]]:
    """Like `lru_cache`, for a function of a text and one more argument, but it keeps no text."""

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


def empty_if_full(cache: dict[Any, Any] | set[Any], most: int) -> None:
    """A pass over every page would otherwise come to hold the whole memex."""
    if len(cache) > most:
        cache.clear()


class lazy(Generic[T]):  # noqa: N801 - it is used as a decorator.
    """`functools.cached_property`, without the lock that makes it slow before Python 3.12."""

    def __init__(self, function: Callable[[Any], T]) -> None:
        self._function = function
        self.__doc__ = function.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> T:
        value = vars(instance)[self._function.__name__] = self._function(instance)
        return value


def collect_garbage_seldom() -> None:
    """For a process of our own. memex makes few cycles, and looking for them costs a tenth."""
    gc.set_threshold(100_000, 20, 20)
