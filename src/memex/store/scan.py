"""Finding the files of a memex."""

import hashlib
import os
import time
from collections.abc import Iterator
from pathlib import Path

# File times tick coarsely, so a file this young could change again and keep its stamp.
_SETTLING_NS = 50_000_000
_SETTLING_NS_IN_WHOLE_SECONDS = 2_000_000_000
UNSETTLED = ""


def stamps(root: Path, *folders: str) -> dict[str, str]:
    """Every Markdown file under some folders, with a stamp that changes whenever the file does."""
    now = time.time_ns()
    found = {}
    for folder in folders:
        for path, stat in _markdown_files(root, folder):
            changed = max(stat.st_ctime_ns, stat.st_mtime_ns)
            settling = _SETTLING_NS if changed % 10**9 else _SETTLING_NS_IN_WHOLE_SECONDS
            is_young = abs(now - changed) < settling
            stamp = f"{stat.st_size}:{stat.st_mtime_ns}:{stat.st_ctime_ns}"
            found[path] = UNSETTLED if is_young else stamp
    return found


def digest(text: str) -> bytes:
    """Tells whether a file whose stamp has changed has changed itself."""
    return hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=16).digest()


def _markdown_files(root: Path, folder: str) -> Iterator[tuple[str, os.stat_result]]:
    try:
        entries = list(os.scandir(f"{root}/{folder}"))
    except (FileNotFoundError, NotADirectoryError):
        return
    for entry in entries:
        name = entry.name
        # Editors leave hidden files, and a name that is not Unicode can be nobody's slug.
        if name.startswith(".") or not (
            name.isascii() or name.encode(errors="ignore").decode() == name
        ):
            continue
        try:
            if name.endswith(".md") and entry.is_file():
                yield f"{folder}/{name}", entry.stat()
            elif entry.is_dir(follow_symlinks=False):
                yield from _markdown_files(root, f"{folder}/{name}")
        except OSError:
            continue  # Deleted since it was listed, or closed to us.
