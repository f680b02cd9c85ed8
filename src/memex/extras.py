"""Telling the user how to add an optional part."""

import os
import re
import shlex
import sys


def how_to_install(extra: str) -> str:
    """A command for this very installation, which may have neither a clone nor `pip` in reach."""
    from importlib.metadata import PackageNotFoundError, requires

    try:
        listed = requires("memex") or []
    except PackageNotFoundError:
        listed = []
    marker = re.compile(rf"""extra == ["']{extra}["']""")
    needed = [line.partition(";")[0].strip() for line in listed if marker.search(line)]
    is_pipx = os.path.exists(os.path.join(sys.prefix, "pipx_metadata.json"))
    command = ["pipx", "inject", "memex"] if is_pipx else [sys.executable, "-m", "pip", "install"]
    return f"Install the `{extra}` extra: `{shlex.join([*command, *(needed or [f'.[{extra}]'])])}`."
