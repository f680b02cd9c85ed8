"""Reading the files of a memex, with no database."""

import logging
import os
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import IO, TYPE_CHECKING

from memex.progress import tracked
from memex.store import files, scan
from memex.store.sync_copies import is_sync_copy
from memex.values import layout
from memex.values.changeset import Edit

if TYPE_CHECKING:
    from memex.markup.pages import Page

logger = logging.getLogger(__name__)

_FEW_SLUGS = 50
_STAGED_IN_MEMORY = 20_000_000  # Bytes.


class _Staged:
    """Texts by path, with None for a deleted file. A dry run may stage a whole memex."""

    def __init__(self) -> None:
        self.spans: dict[str, tuple[int, int] | None] = {}
        self._spool: IO[bytes] | None = None

    def put(self, path: str, text: str | None) -> None:
        from tempfile import SpooledTemporaryFile

        self._spool = spool = self._spool or SpooledTemporaryFile(_STAGED_IN_MEMORY)  # noqa: SIM115
        start = spool.seek(0, os.SEEK_END)
        data = (text or "").encode(errors="surrogatepass")
        self.spans[path] = None if text is None else (start, spool.write(data))

    def get(self, path: str) -> str | None:
        if not (self._spool and (span := self.spans.get(path))):
            return None
        self._spool.seek(span[0])
        return self._spool.read(span[1]).decode(errors="surrogatepass")

    def close(self) -> None:
        if self._spool:
            self._spool.close()


class FileTree:
    """The files of a memex, with any edits that are staged laid over them."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._staged = _Staged()
        self._copies: list[str] = []
        self._writable: dict[str, bool] = {}  # The commit checks again.

    @cached_property
    def stamps(self) -> dict[str, str]:
        """Every page and raw file, and the index, with a stamp that changes when the file does."""
        found = scan.stamps(self.root, layout.PAGES, layout.ARTICLES, copies=self._copies)
        for path in self._staged.spans:
            self._unsettle(found, path)
        return found

    @cached_property
    def memory_stamps(self) -> dict[str, str]:
        found = scan.stamps(self.root, layout.MEMORY, copies=self._copies)
        return {path: found[path] for path in filter(layout.is_memory, found)}

    @property
    def sync_copies(self) -> list[str]:
        """They are no part of the wiki."""
        _ = self.stamps, self.memory_stamps
        logs = (path.name for path in self.root.glob("log?*.md"))
        return [*self._copies, *(name for name in logs if is_sync_copy(self.root, name))]

    @property
    def has_staged(self) -> bool:
        return bool(self._staged.spans)

    def read(self, path: str) -> str | None:
        if path in self._staged.spans:
            return self._staged.get(path)
        data = self.read_bytes(path)
        return None if data is None else files.decode(data)

    def read_bytes(self, path: str) -> bytes | None:
        """As it is on disk, or is about to be."""
        if (staged := self._staged.get(path)) is not None:
            return files.encode(staged, "utf-8")
        try:
            return files.read_bytes(f"{self.root}/{path}")
        except (OSError, ValueError) as error:  # A page may name a path with a NUL in it.
            logger.debug("Could not read %s: %s", path, error)
            return None

    def encoding(self, path: str) -> str:
        return files.encoding_of(self.read_bytes(path) or b"")

    def exists(self, path: str) -> bool:
        if path in self._staged.spans:
            return self._staged.spans[path] is not None
        return os.path.lexists(self.root / path)

    def is_writable(self, path: str) -> bool:
        if path not in self._writable:
            self._writable[path] = files.is_writable(self.root, path)
        return self._writable[path]

    def linking_to(
        self, slugs: Collection[str], among: Iterable[str] | None = None
    ) -> Iterator[tuple[str, "Page"]]:
        """The pages and memories that link to any of these, in any form.

        It opens every one, or only the pages `among` some.
        """
        from memex.markup.links import all_links
        from memex.markup.pages import Page

        pages = filter(layout.is_page, self.stamps) if among is None else among
        paths = sorted([*pages, *self.memory_stamps])
        for path in tracked(paths, len(paths)):
            text = self.read(path) or ""
            may_link = "[[" in text or "](" in text or len(slugs) > _FEW_SLUGS
            if may_link or any(slug in text for slug in slugs):
                page = Page(text)
                if any(link.slug in slugs for link in all_links(page, path)):
                    yield path, page

    def close(self) -> None:
        self._staged.close()

    def _lay_over(self, edit: Edit) -> None:
        self._staged.put(edit.path, edit.after)
        if edit.path in self.memory_stamps:
            self.memory_stamps[edit.path] = scan.UNSETTLED
        if "stamps" in vars(self):  # A save may never need them, and they cost a look at each file.
            self._unsettle(self.stamps, edit.path)

    def _unsettle(self, stamps: dict[str, str], path: str) -> None:
        stamps.pop(path, None)
        if self._staged.spans[path] and (layout.is_page(path) or layout.is_raw(path)):
            stamps[path] = scan.UNSETTLED
