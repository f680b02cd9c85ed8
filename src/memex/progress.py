"""How far a long pass over the memex has come, for whoever wants to show it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
Report = Callable[[int, int], None]  # How many are done, and of how many.

_listener: ContextVar[Report | None] = ContextVar("listener", default=None)
_STEP = 100


@contextmanager
def reported_to(listener: Report) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def tracked(items: Iterable[T], total: int) -> Iterator[T]:
    listener = _listener.get() if total > _STEP else None
    for done, item in enumerate(items):
        if listener and not done % _STEP:
            listener(min(done, total), total)
        yield item


class Steps:
    """One count for a task of many steps, in place of a new one for each pass within them."""

    def __init__(self, listener: Report | None, total: int) -> None:
        self._listener = listener or _listener.get() or (lambda done, total: None)
        self._done = 0
        self._total = total

    @contextmanager
    def taking(self, size: int) -> Iterator[None]:
        def repeat(*_: int) -> None:
            self._listener(self._done, self._total)

        repeat()
        is_only_step = size == self._total  # Its own passes tell more.
        with reported_to(self._listener if is_only_step else repeat):
            yield
        self._done += size
