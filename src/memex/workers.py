"""An executor of processes on this machine.

`ProcessPoolExecutor` will not do: it runs the caller's script again in each worker, leaves workers
behind after `kill -9`, and fails every task when one document crashes a parser.
"""

import logging
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

from memex.caching import collect_garbage_seldom
from memex.errors import MemexError, SourceError, WorkerError

logger = logging.getLogger(__name__)

A = TypeVar("A")
T = TypeVar("T")

_READY = b"+"
_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
_ADDRESSES_FOR_A_THREAD = 400_000_000  # Several pools share the limit, and so does their work.
_NICENESS = 10  # The parent takes their results in order, so it must never be the one to wait.
_MOST_FOR_A_PASS = 4
_SECONDS_FOR_A_TASK = 600
_TRIES = 2  # A worker may have been killed through no fault of its task.


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def affordable_threads(wanted: int) -> int:
    """Fewer under `ulimit -v`, which counts the 72 MB that glibc sets aside for each thread."""
    if sys.platform != "win32":
        import resource

        limit = resource.getrlimit(resource.RLIMIT_AS)[0]
        if limit != resource.RLIM_INFINITY:
            wanted = min(wanted, max(1, limit // _ADDRESSES_FOR_A_THREAD))
    return wanted


class Workers(ThreadPoolExecutor):
    """Each thread has a process of its own, and passes tasks to it through a pipe."""

    def __init__(self, jobs: int, longest_task: float) -> None:
        super().__init__(affordable_threads(jobs))
        self._longest_task = longest_task
        self._processes: dict[int, subprocess.Popen[bytes]] = {}
        self._lock = threading.Lock()
        self._is_stopping = False

    def submit(self, function: Callable[..., T], /, *arguments: Any, **named: Any) -> Future[T]:
        return super().submit(self._run, (function, arguments, named))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Tasks that are under way are dropped: nothing that a worker does is kept on disk."""
        with self._lock:
            self._is_stopping = True
            for process in self._processes.values():
                process.kill()
        super().shutdown(wait=True, cancel_futures=True)
        for process in self._processes.values():
            _end(process)

    def _run(self, task: object) -> Any:
        for _ in range(_TRIES):
            process = self._own_process()
            assert process.stdin
            assert process.stdout
            watchdog = threading.Timer(self._longest_task, process.kill)
            watchdog.start()
            try:
                pickle.dump(task, process.stdin, pickle.HIGHEST_PROTOCOL)
                process.stdin.flush()
                return pickle.load(process.stdout)
            except (OSError, EOFError, pickle.UnpicklingError) as error:
                _end(process)
                logger.info("Lost a worker (status %s): %r", process.returncode, error)
            finally:
                watchdog.cancel()
        raise SourceError(
            f"Reading it crashed the converter, or took over {self._longest_task:g} s.",
            "Try it alone with `memex save`, or copy its text into `memex save -`.",
        )

    def _own_process(self) -> subprocess.Popen[bytes]:
        process = self._processes.get(threading.get_ident())
        if process and process.returncode is None:
            return process
        with self._lock:
            if self._is_stopping:
                raise _not_started("they were stopped")
            try:
                process = subprocess.Popen(
                    [sys.executable, "-c", _START, *sys.path],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    # Ctrl-C is for the parent. A session of its own would undo `nice` on Linux.
                    process_group=None if sys.platform == "win32" else 0,
                )
            except OSError as error:
                raise _not_started(error.strerror or str(error)) from error
            self._processes[threading.get_ident()] = process
        assert process.stdout
        if not any(line.rstrip().endswith(_READY) for line in process.stdout):
            _end(process)
            raise _not_started(f"one ended with status {process.returncode}")
        return process


def in_order(function: Callable[[A], T], tasks: Iterable[A], *, in_parallel: bool) -> Iterator[T]:
    """`map`, on every core if that is worth starting workers for. Few results wait in memory."""
    if not in_parallel or usable_cores() == 1:
        yield from map(function, tasks)
        return
    count = min(usable_cores(), _MOST_FOR_A_PASS)
    waiting: deque[tuple[A, Future[T]]] = deque()

    with Workers(count, _SECONDS_FOR_A_TASK) as workers:
        for task in tasks:
            waiting.append((task, workers.submit(function, task)))
            if len(waiting) > 2 * count:
                yield _result(function, *waiting.popleft())
        while waiting:
            yield _result(function, *waiting.popleft())


def shared_out(
    function: Callable[[A], T], tasks: Sequence[A], meanwhile: Callable[[], None]
) -> Iterator[T]:
    """The results in any order, for a pass so short that this process had better take a share.

    `meanwhile` is work that may as well be done while the workers start.
    """
    count = min(usable_cores(), _MOST_FOR_A_PASS) - 1
    if not count:
        yield from map(function, tasks)
        return
    with Workers(count, _SECONDS_FOR_A_TASK) as workers:
        futures = [workers.submit(function, task) for task in tasks]
        meanwhile()
        # The workers begin at the first task, and this process at the last.
        for task, future in zip(reversed(tasks), reversed(futures), strict=True):
            yield function(task) if future.cancel() else _result(function, task, future)


def _result(function: Callable[[A], T], task: A, future: Future[T]) -> T:
    try:
        return future.result()
    except MemexError as error:
        logger.info("Doing a worker's task here: %s", error)
        return function(task)


def in_batches(items: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def serve() -> None:
    """A worker's life: it ends when its parent closes the pipe, or dies."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_garbage_seldom()
    if sys.platform != "win32":
        os.nice(_NICENESS)
    results = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # A library's stray output would garble them.
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        results.write(_READY + b"\n")
        while True:
            results.flush()
            function, arguments, named = pickle.load(sys.stdin.buffer)
            pickle.dump(function(*arguments, **named), results, pickle.HIGHEST_PROTOCOL)
    os._exit(0)


def _end(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    with suppress(OSError), process:  # Leaving it closes the pipes and waits.
        pass


def _not_started(reason: str) -> WorkerError:
    return WorkerError(
        f"The worker processes could not be started: {reason}.", "Try again with --jobs 1."
    )
