"""One time limit for a whole fetch, wherever it is stuck."""

import socket
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

T = TypeVar("T")

_LONGEST_WAIT = 86_400 * 20  # Sockets and locks overflow on much more.


class Deadline:
    """A socket's timeout starts again with each byte, and a name lookup has none.

    So the work runs on a thread that the caller can stop waiting for, and its connection is then
    shut down, which ends the thread too.
    """

    def __init__(self, seconds: float) -> None:
        self._end = time.monotonic() + min(seconds, _LONGEST_WAIT)
        self._suspended_at: float | None = None
        self._connection: socket.socket | None = None
        self._lock = threading.Lock()

    def remaining(self) -> float:
        """Seconds left. Raises `TimeoutError` once there are none."""
        seconds = self._end - (self._suspended_at or time.monotonic())
        if seconds <= 0:
            raise TimeoutError
        return seconds

    def run(self, work: Callable[[], T]) -> T:
        """The result of `work`, or `TimeoutError`."""
        outcome: Future[T] = Future()

        def attend() -> None:
            try:
                outcome.set_result(work())
            except Exception as error:  # noqa: BLE001 - the caller's thread raises it again.
                outcome.set_exception(error)

        threading.Thread(target=attend, daemon=True).start()
        try:
            while not wait([outcome], self.remaining()).done:
                continue  # The limit has moved, or else `remaining` raises.
            return outcome.result()
        finally:
            self._end = 0
            self._hold(None)

    @contextmanager
    def suspended(self) -> Iterator[None]:
        """Time spent waiting for one's turn does not count."""
        self._suspended_at = start = time.monotonic()
        try:
            yield
        finally:
            self._end += time.monotonic() - start if self._end else 0
            self._suspended_at = None

    def watch(self, event: str, details: Mapping[str, Any]) -> None:
        """For httpx's `trace` extension, which tells of each new connection."""
        if event.endswith(".connect_tcp.complete"):
            # A duplicate, because TLS takes over the original.
            self._hold(details["return_value"].get_extra_info("socket").dup())
            if not self._end:
                self._hold(None)

    def _hold(self, connection: socket.socket | None) -> None:
        with self._lock:
            previous, self._connection = self._connection, connection
        if previous:
            with previous, suppress(OSError):
                previous.shutdown(socket.SHUT_RDWR)
