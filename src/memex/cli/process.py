"""Making do with the process as it was started: any locale, closed streams, no current folder."""

import atexit
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from memex.cli.output import say


def restart_in_utf8() -> None:
    """In a C locale Python may take names and arguments for ASCII, and cannot change its mind."""
    if sys.getfilesystemencoding() == "ascii" and os.environ.get("PYTHONUTF8") != "1":
        os.execve(sys.executable, sys.orig_argv, os.environ | {"PYTHONUTF8": "1"})


def exit_quickly() -> None:
    """Python would look for garbage in all that it holds, which takes a tenth of a search."""
    atexit.register(gc.freeze)


def open_closed_streams() -> None:
    """In this order each gets its own descriptor back, which a page might otherwise be given."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: SIM115


@contextmanager
def system_failures_reported() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        where = f" ({error.filename})" if error.filename else ""
        message = f"{error.strerror or error}{where}.\nCheck the free space and the permissions."
        try:
            os.getcwd()
        except OSError:
            message = "The current folder no longer exists.\nChange to one that does."
        with suppress(OSError):
            say(f"Error: {message}", err=True)
        sys.stdout = None  # Or Python would try again to write what it holds, and fail aloud.
        sys.exit(1)
