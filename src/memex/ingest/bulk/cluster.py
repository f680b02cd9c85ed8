"""An executor on a Dask cluster."""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from importlib.metadata import version

from memex.errors import WorkerError
from memex.text import one_line

_SECONDS_TO_CONNECT = 10
_SECONDS_FOR_A_WORKER = 120


@contextmanager
def cluster_executor(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError as error:
        raise WorkerError(
            "--scheduler needs Dask, which is not installed.",
            "Install the `cluster` extra: in a clone, `pip install '.[cluster]'`.",
        ) from error
    try:
        client = Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise WorkerError(
            f"No Dask scheduler answers at {one_line(address)}.",
            "Give its address as `dask scheduler` prints it, such as tcp://10.0.0.5:8786.",
        ) from error
    with client:
        try:
            client.wait_for_workers(1, timeout=_SECONDS_FOR_A_WORKER)
        except TimeoutError as error:
            raise WorkerError(
                "The cluster has no worker.", f"Start one with `dask worker {one_line(address)}`."
            ) from error
        ours = version("memex")
        theirs = client.run(version, "memex", on_error="return")
        if unfit := [worker for worker, found in theirs.items() if found != ours]:
            raise WorkerError(
                f"The worker {unfit[0]} does not have memex {ours}.",
                "Install this same version on every worker.",
            )
        # Without `pure`, Dask would hash every download to name its task.
        yield client.get_executor(pure=False)
