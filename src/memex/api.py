"""The public face of memex. Each method imports its use case, so that importing this is quick."""

import datetime
import os
import re
import warnings
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeAlias, TypeVar

from memex.errors import SettingsError, UsageError
from memex.limits import Limits
from memex.model.page import SLUG
from memex.model.results import (
    AuditResult,
    Brief,
    Change,
    CurationResult,
    ImportResult,
    InitResult,
    SaveResult,
    StatusResult,
    UndoResult,
)
from memex.model.source import SourceType

if TYPE_CHECKING:
    from concurrent.futures import Executor

    import httpx
    from _typeshed import DataclassInstance

    from memex.curate.workshop import Operation
    from memex.fetch.reader import SourceReader
    from memex.fetch.request import Request
    from memex.ingest.writers import Writer
    from memex.model.answer import AskResult
    from memex.model.export import ExportResult
    from memex.model.install import InstallResult
    from memex.model.search import SearchResult
    from memex.model.shown import ShownPage
    from memex.store.store import Store

SourceArgument: TypeAlias = str | os.PathLike[str] | bytes
DigestArgument: TypeAlias = Mapping[str, Any] | str | os.PathLike[str] | bytes
_Result = TypeVar("_Result", bound="DataclassInstance")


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
        source: SourceArgument,
        *,
        title: str | None = None,
        type: str | None = None,
        tags: Iterable[str] = (),
        refresh: bool = False,
        model: str | None = None,
        model_url: str | None = None,
        digest: DigestArgument | None = None,
        dry_run: bool = False,
    ) -> SaveResult:
        """Save a URL, a file or some text, and link it into the wiki.

        A string is told apart as on the command line. A `Path` is always a file, and bytes are
        always the text itself. `digest` is a mapping, the path of a JSON file, or JSON as bytes.
        """
        from memex.ingest.save import SaveOptions, save

        if type is not None and type not in tuple(SourceType):
            raise SettingsError(
                f"{type!r} is no source type.", f"Use one of: {', '.join(SourceType)}."
            )
        options = SaveOptions(
            date=self._date(),
            writer=self._writer(model, model_url, digest),
            title=title,
            type=SourceType(type) if type else None,
            tags=_as_list(tags),
            refresh=refresh,
            dry_run=dry_run,
        )
        store = self._store(must_exist=False)
        with self._reader() as reader:
            return _with_notices(save(store, reader, self._request(source), options), store)

    def import_sources(
        self,
        *lists: SourceArgument | Iterable[SourceArgument],
        jobs: int | None = None,
        limit: int | None = None,
        tags: Iterable[str] = (),
        model: str | None = None,
        model_url: str | None = None,
        scheduler: str | None = None,
        executor: "Executor | None" = None,
        dry_run: bool = False,
        progress: Callable[[int, int], None] | None = None,
    ) -> ImportResult:
        """Save everything in some reading lists and folders. An item that fails stops nothing.

        Each is a path, a URL, or the list itself as bytes. Sources are converted on `executor`, on
        the Dask cluster at `scheduler`, or else in `jobs` processes. `progress` is called with the
        number of items done and the total.
        """
        from memex.ingest.bulk.run import ImportOptions, import_sources

        options = ImportOptions(
            date=self._date(),
            writer=self._writer(model, model_url, None),
            limits=self._limits,
            transport=self._transport,
            jobs=jobs,
            limit=limit,
            tags=_as_list(tags),
            scheduler=scheduler,
            executor=executor,
            dry_run=dry_run,
            progress=progress,
        )
        named = [one for each in lists for one in _as_list(each)]
        store = self._store(must_exist=False)
        return _with_notices(import_sources(store, named, options), store)

    def brief(
        self, source: SourceArgument, *, title: str | None = None, refresh: bool = False
    ) -> Brief:
        """What an agent needs to write the digest of a source, or of a saved source's slug."""
        from memex.ingest.brief import brief, brief_of_slug

        store = self._store(must_exist=False)
        is_slug = isinstance(source, str) and re.fullmatch(SLUG, source)
        if is_slug and (saved := brief_of_slug(store, str(source))):
            return _with_notices(saved, store)
        with self._reader() as reader:
            result = brief(store, reader, self._request(source), title=title, refresh=refresh)
        return _with_notices(result, store)

    def enrich(
        self,
        *slugs: str,
        all: bool = False,
        model: str | None = None,
        model_url: str | None = None,
        digest: DigestArgument | None = None,
        dry_run: bool = False,
        progress: Callable[[SaveResult], None] | None = None,
    ) -> SaveResult:
        """Rewrite what memex wrote from saved sources. People's words are left alone.

        With several sources, one that fails does not stop the rest: the status is then "failed",
        and `progress` is called with the result of each.
        """
        from memex.ingest.enrich import enrich

        if all == bool(slugs):
            raise UsageError("Say which sources to enrich.", "Give their slugs or --all, not both.")
        if digest is not None and len(slugs) != 1:
            raise UsageError("A digest is of one source.", "Give one slug with --digest.")
        writer = self._writer(model, model_url, digest)
        if not (writer.digest or writer.endpoint):
            raise UsageError("Nobody is named to do the writing.", "Give --model or --digest.")
        store = self._store()
        chosen = None if all else slugs
        result = enrich(store, chosen, writer, self._date(), dry_run=dry_run, progress=progress)
        return _with_notices(result, store)

    def audit(
        self,
        *,
        fix: bool = False,
        strict: bool = False,
        suggestions: bool = False,
        ignore: Iterable[str] = (),
        since: str | None = None,
        report: bool = False,
        dry_run: bool = False,
    ) -> AuditResult:
        """Check the wiki against itself and its sources. Only `fix` and `report` change a file."""
        from memex.audit.run import AuditOptions, audit

        options = AuditOptions(
            date=self._date(),
            fix=fix,
            strict=strict,
            suggestions=suggestions,
            ignore=_as_list(ignore),
            since=since,
            report=report,
            dry_run=dry_run,
        )
        store = self._store()
        return _with_notices(audit(store, options), store)

    def rename(self, slug: str, title: str, *, dry_run: bool = False) -> CurationResult:
        """Give a page another title and slug. Links follow, and the old name becomes an alias."""
        from memex.curate.rename import rename

        return self._curate(partial(rename, slug=slug, title=title), dry_run)

    def merge(self, slug: str, into: str, *, dry_run: bool = False) -> CurationResult:
        """Fold one person's or concept's page into another."""
        from memex.curate.merge import merge

        return self._curate(partial(merge, slug=slug, into=into), dry_run)

    def remove(self, *slugs: str, dry_run: bool = False) -> CurationResult:
        """Take out sources, with all that rests on them, or other pages."""
        from memex.curate.remove import remove

        return self._curate(partial(remove, slugs=slugs), dry_run)

    def search(
        self,
        query: str,
        limit: int = 10,
        *,
        type: str | None = None,
        tags: Iterable[str] = (),
        semantic: bool | None = None,
        warn: Callable[[str], None] = warnings.warn,
    ) -> list["SearchResult"]:
        """Passages from pages, sources and memories, the best first.

        `semantic` blends in embeddings; by default it does if that extra is installed.
        """
        from memex.query.search import search

        store = self._store()
        results = search(store, query, limit, type=type, tags=_as_list(tags), semantic=semantic)
        for notice in store.notices:
            warn(notice)
        return results

    def show(self, slug: str) -> "ShownPage":
        """A page, with the pages that link to it."""
        from memex.query.show import show

        store = self._store()
        return _with_notices(show(store, slug), store)

    def ask(
        self,
        question: str,
        file: bool = True,
        *,
        promote: bool = False,
        model: str | None = None,
        model_url: str | None = None,
        semantic: bool | None = None,
        dry_run: bool = False,
    ) -> "AskResult":
        """Answer from the memex alone, with citations, or say that it does not cover this."""
        from memex.query.ask import AskOptions, ask

        options = AskOptions(
            date=self._date(),
            file=file,
            promote=promote,
            endpoint=self._writer(model, model_url, None).endpoint,
            transport=self._transport,
            semantic=semantic,
            dry_run=dry_run,
        )
        store = self._store()
        return _with_notices(ask(store, question, options), store)

    def export(
        self, format: str, directory: str | os.PathLike[str], *, dry_run: bool = False
    ) -> "ExportResult":
        """Write the wiki to a folder as `html`, `obsidian`, `markdown` or `json`."""
        from memex.export.run import export

        store = self._store()
        result = export(store, format, Path(directory), audit=self.audit, dry_run=dry_run)
        return _with_notices(result, store)

    def install_agent(
        self, agent: str = "auto", project: str | os.PathLike[str] = ".", *, dry_run: bool = False
    ) -> "InstallResult":
        """Set up `claude` or `codex`, by default whichever the project uses, to use this memex."""
        from memex.agents.install import install

        return install(agent, Path(project), self.root, dry_run=dry_run)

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

    def _curate(self, operation: "Operation", dry_run: bool) -> CurationResult:
        from memex.curate.workshop import curate

        store = self._store()
        return _with_notices(curate(store, operation, self._date(), dry_run=dry_run), store)

    def _store(self, *, must_exist: bool = True) -> "Store":
        from memex.store.store import Store

        store = Store(self.root, self._limits)
        if must_exist:
            store.require_memex()
        return store

    def _request(self, source: SourceArgument) -> "Request":
        from memex.fetch.request import interpret, text_request

        return (
            text_request(source, self._limits) if isinstance(source, bytes) else interpret(source)
        )

    def _reader(self) -> "closing[SourceReader]":
        from memex.fetch.reader import SourceReader

        return closing(SourceReader(self._limits, self._transport))

    def _writer(
        self, model: str | None, url: str | None, digest: DigestArgument | None
    ) -> "Writer":
        from memex.ingest.writers import choose_writer

        return choose_writer(model, url, digest, self._limits, self._transport)

    def _date(self) -> str:
        return f"{self._today():%Y-%m-%d}"


def _as_list(one_or_many: Any) -> list[Any]:
    is_one = isinstance(one_or_many, str | bytes | os.PathLike)
    return [one_or_many] if is_one else list(one_or_many)


def _with_notices(result: _Result, store: "Store") -> _Result:
    return replace(result, warnings=(*store.notices, *getattr(result, "warnings", ())))
