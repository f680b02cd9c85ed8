"""Finding the files of a memex, and reading from one what the catalog keeps."""

import os
import time
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

from memex.markup.pages import GAPS, Page
from memex.markup.refs import find_malformed
from memex.model import layout
from memex.text import one_line, shorten

# File times tick coarsely, so a file this young could change again and keep its stamp.
_SETTLING_NS = 50_000_000
_SETTLING_NS_IN_WHOLE_SECONDS = 2_000_000_000
UNSETTLED = ""


@dataclass(frozen=True, slots=True)
class Structure:
    """What the audit needs of a page. Lines count from 1."""

    links: list[tuple[int, str]]
    malformed: list[tuple[int, str]]
    has_gaps_section: bool
    title_line: int


def stamps(root: Path) -> dict[str, str]:
    """Every page and raw file, with a stamp that changes whenever the file does."""
    now = time.time_ns()
    found = {}
    for folder in (layout.PAGES, layout.ARTICLES):
        for path, stat in _markdown_files(root, folder):
            changed = max(stat.st_ctime_ns, stat.st_mtime_ns)
            settling = _SETTLING_NS if changed % 10**9 else _SETTLING_NS_IN_WHOLE_SECONDS
            is_young = abs(now - changed) < settling
            stamp = f"{stat.st_size}:{stat.st_mtime_ns}:{stat.st_ctime_ns}"
            found[path] = UNSETTLED if is_young else stamp
    found.pop(layout.INDEX, None)
    return found


def structure(page: Page) -> Structure:
    line_ends = list(accumulate(len(line) + 1 for line in page.live.split("\n")))

    def line(offset: int) -> int:
        return bisect_right(line_ends, offset) + 1

    def excerpt(offset: int) -> str:
        words, bracket, _ = page.text[offset : offset + 200].partition("\n")[0].partition("]")
        return shorten(one_line(words + bracket), 80)

    return Structure(
        links=[(line(link.start), link.slug) for link in page.links],
        malformed=[(line(offset), excerpt(offset)) for offset in find_malformed(page.live)],
        has_gaps_section=page.heading(GAPS) is not None,
        title_line=line(page.h1.start) if page.h1 else 1,
    )


def _markdown_files(root: Path, folder: str) -> Iterator[tuple[str, os.stat_result]]:
    try:
        entries = list(os.scandir(root / folder))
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
