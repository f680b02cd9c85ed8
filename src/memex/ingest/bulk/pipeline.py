"""Preparing many items at once, and handing them over in order.

Threads download, and an executor converts. Only a window of items is under way, so memory does not
grow with the list; it is wide, so that one slow server does not hold up the rest.
"""

import threading
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future
from functools import partial
from pathlib import Path
from typing import Self

from memex.errors import MemexError, WorkerError
from memex.fetch.fetched import Fetched, Need
from memex.fetch.reader import SourceReader
from memex.fetch.request import FileRequest, UrlRequest
from memex.fetch.web.hosts import AT_A_TIME, server_of
from memex.ingest.bulk.failures import as_failure
from memex.ingest.bulk.prepare import prepare
from memex.limits import MEGABYTE, Limits
from memex.values.reading_list import Entry
from memex.workers import affordable_threads

Outcome = bytes | MemexError

_THREADS = 48
_WINDOW = 400
_BYTES_IN_THE_WINDOW = 48 * MEGABYTE
# More than may connect, since some are pausing before a second try.
_THREADS_FOR_A_HOST = 4 * AT_A_TIME


class Pipeline:
    def __init__(
        self, entries: Sequence[Entry], reader: SourceReader, executor: Executor, limits: Limits
    ) -> None:
        self._entries = entries
        self._reader = reader
        self._executor = executor
        self._limits = limits
        self._lock = threading.RLock()
        self._has_finished = threading.Condition(self._lock)
        # Only one thread is woken, and it wakes the next if it finds work: there are many.
        self._may_download = threading.Condition(self._lock)
        self._next = 0  # The item to hand over next.
        self._waiting = {place: self._server(place) for place in range(min(_WINDOW, len(entries)))}
        self._downloading: Counter[str] = Counter()
        self._sizes: dict[int, int] = {}
        self._converting: dict[int, Future[Outcome | Need]] = {}
        self._needs: dict[int, tuple[Fetched, Need]] = {}  # Of those that are waiting again.
        self._done: dict[int, Outcome] = {}
        self._is_closed = False

    def __enter__(self) -> Self:
        # Daemons, because Ctrl-C must not wait for a server.
        for _ in range(affordable_threads(min(_THREADS, len(self._entries)))):
            threading.Thread(target=self._download, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._is_closed = True
            unfinished = list(self._converting.values())
            self._may_download.notify_all()
        for future in unfinished:
            future.cancel()

    def take(self, timeout: float) -> Outcome | None:
        """The next item's outcome, or None if it is not ready in time."""
        with self._lock:
            place = self._next
            if not self._has_finished.wait_for(lambda: place in self._done, max(timeout, 0)):
                return None
            self._next += 1
            self._sizes.pop(place, None)
            if place + _WINDOW < len(self._entries):
                self._waiting[place + _WINDOW] = self._server(place + _WINDOW)
            self._may_download.notify()
            return self._done.pop(place)

    def _server(self, place: int) -> str:
        entry = self._entries[place]
        return "" if entry.is_file else server_of(entry.url)

    def _download(self) -> None:
        while claimed := self._claim():
            place, server = claimed
            self._convert(place, self._fetch(place))
            with self._lock:
                self._downloading[server] -= 1
                self._may_download.notify()

    def _claim(self) -> tuple[int, str] | None:
        """The earliest item that may be downloaded now. The next in line always may, in the end."""
        with self._lock:
            while not self._is_closed:
                is_full = sum(self._sizes.values()) > _BYTES_IN_THE_WINDOW
                for place, server in self._waiting.items():
                    if is_full and place != self._next:
                        break
                    if self._downloading[server] < (_THREADS_FOR_A_HOST if server else 1):
                        self._downloading[server] += 1
                        self._may_download.notify()
                        return place, self._waiting.pop(place)
                self._may_download.wait()
        return None

    def _fetch(self, place: int) -> Fetched | MemexError:
        entry = self._entries[place]
        try:
            if place in self._needs:
                return self._reader.supply(*self._needs.pop(place))
            if entry.is_file:
                return self._reader.fetch(
                    FileRequest(Path(entry.url), entry.origin or entry.url, folder=entry.folder)
                )
            return self._reader.fetch(UrlRequest(entry.url, entry.added))
        except Exception as error:  # noqa: BLE001 - see `as_failure`.
            return as_failure(error, entry)

    def _convert(self, place: int, fetched: Fetched | MemexError) -> None:
        entry = self._entries[place]
        if isinstance(fetched, MemexError) and not entry.content:
            self._finish(place, fetched)
            return
        try:
            future = self._executor.submit(prepare, entry, fetched, self._limits)
        except Exception as error:  # noqa: BLE001 - each kind of executor has its own.
            self._finish(place, _workers_lost(error))
            return
        with self._lock:
            self._converting[place] = future
            self._sizes[place] = _size(fetched)
        future.add_done_callback(partial(self._collect, place, fetched))

    def _collect(
        self, place: int, fetched: Fetched | MemexError, future: Future[Outcome | Need]
    ) -> None:
        try:
            outcome = future.result()
            if not isinstance(outcome, Need):
                self._finish(place, outcome)
            elif isinstance(fetched, Fetched):
                self._wait_again(place, fetched, outcome)
        except (CancelledError, BrokenExecutor) as error:
            self._finish(place, _workers_lost(error))
        except Exception as error:  # noqa: BLE001 - see `as_failure`.
            self._finish(place, as_failure(error, self._entries[place]))

    def _wait_again(self, place: int, fetched: Fetched, need: Need) -> None:
        with self._lock:
            self._converting.pop(place, None)
            self._needs[place] = fetched, need
            self._waiting = dict(sorted({**self._waiting, place: self._server(place)}.items()))
            self._may_download.notify()

    def _finish(self, place: int, outcome: Outcome) -> None:
        with self._lock:
            self._converting.pop(place, None)
            self._done[place] = outcome
            self._sizes[place] = len(outcome) if isinstance(outcome, bytes) else 0
            self._has_finished.notify()
            self._may_download.notify()


def _size(fetched: Fetched | MemexError) -> int:
    contents = (fetched.content, *fetched.extras) if isinstance(fetched, Fetched) else ()
    return sum(len(content.data) for content in contents)


def _workers_lost(error: Exception) -> WorkerError:
    return WorkerError(
        f"The workers can no longer be reached ({type(error).__name__}).",
        "What was saved is kept. Run the same import again to go on.",
    )
