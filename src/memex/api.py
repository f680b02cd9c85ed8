"""The public face of memex. Each method imports its use case, so that importing this is quick."""

import datetime
import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeVar

from memex.errors import SettingsError
from memex.limits import Limits
from memex.model.results import (
    AuditResult,
    Change,
    InitResult,
    SaveResult,
    StatusResult,
    UndoResult,
)
from memex.model.source import SourceType

if TYPE_CHECKING:
    import httpx

    from memex.store.store import Store

_Result = TypeVar("_Result", AuditResult, InitResult, SaveResult, StatusResult, UndoResult)


class Memex:
    """A memex at `root`, which need not exist before the first `save` or `init`.

    It holds nothing open between calls, and any number of threads and processes may use one root.
    Every failure is a `MemexError`, and leaves the files as they were.
    """

    def __init__(
        self,
        root: str | os.PathLike[str],
        *,
        limits: Limits | None = None,
        transport: "httpx.BaseTransport | None" = None,
        today: Callable[[], datetime.date] = datetime.date.today,
    ) -> None:
        self.root = Path(os.path.abspath(Path(root).expanduser()))
        self._limits = limits or Limits.from_environment()
        self._transport = transport
        self._today = today

    @classmethod
    def find(cls) -> Self:
        """The nearest memex from the current folder upward, else `MEMEX_ROOT`, else this folder."""
        from memex.store.root import find_root

        return cls(find_root(Path.cwd()))

    def init(self, *, dry_run: bool = False) -> InitResult:
        """Scaffold the memex, or put back a folder, log or index that it has lost."""
        from memex.ingest.scaffold import init

        store = self._store(must_exist=False)
        return _with_notices(init(store, self._date(), dry_run=dry_run), store)

    def save(
        self,
        source: str | os.PathLike[str] | bytes,
        *,
        title: str | None = None,
        type: str | None = None,
        tags: Iterable[str] = (),
        refresh: bool = False,
        dry_run: bool = False,
    ) -> SaveResult:
        """Save a URL, a file or some text, and link it into the wiki.

        A string is told apart as on the command line. A `Path` is always a file, and bytes are
        always the text itself.
        """
        from contextlib import closing

        from memex.fetch.reader import SourceReader
        from memex.fetch.request import interpret, text_request
        from memex.ingest.save import SaveOptions, save

        if type is not None and type not in tuple(SourceType):
            raise SettingsError(
                f"{type!r} is no source type.", f"Use one of: {', '.join(SourceType)}."
            )
        options = SaveOptions(
            date=self._date(),
            title=title,
            type=SourceType(type) if type else None,
            tags=[tags] if isinstance(tags, str) else list(tags),
            refresh=refresh,
            dry_run=dry_run,
        )
        request = (
            text_request(source, self._limits) if isinstance(source, bytes) else interpret(source)
        )
        store = self._store(must_exist=False)
        with closing(SourceReader(self._limits, self._transport)) as reader:
            return _with_notices(save(store, reader, request, options), store)

    def audit(self) -> AuditResult:
        """Check the wiki's structure. No tracked file changes."""
        from memex.audit.checks import audit

        store = self._store()
        return _with_notices(store.read(audit), store)

    def status(self) -> StatusResult:
        from memex.audit.status import status

        store = self._store()
        return _with_notices(store.read(lambda catalog: status(catalog, str(self.root))), store)

    def undo(self, id: int | None = None, *, dry_run: bool = False) -> UndoResult:
        """Take back a change, by default the last. Refuses if a later edit would be lost."""
        from memex.curate.undo import undo

        store = self._store()
        return _with_notices(undo(store, id, self._date(), dry_run=dry_run), store)

    def changes(self) -> list[Change]:
        """What `undo` can take back, the newest first."""
        from memex.curate.undo import changes

        return changes(self._store())

    def _store(self, *, must_exist: bool = True) -> "Store":
        from memex.store.store import Store

        store = Store(self.root, self._limits)
        if must_exist:
            store.require_memex()
        return store

    def _date(self) -> str:
        return f"{self._today():%Y-%m-%d}"


def _with_notices(result: _Result, store: "Store") -> _Result:
    return replace(result, warnings=(*store.notices, *result.warnings))
