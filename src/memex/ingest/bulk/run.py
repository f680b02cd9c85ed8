"""One import, from its lists to its report."""

import hashlib
import os
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import AbstractContextManager, ExitStack, closing, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from memex.convert.document import shown_address
from memex.errors import ImportStopped, MemexError, UsageError, WorkerError
from memex.fetch.fetched import Means
from memex.fetch.reader import SourceReader
from memex.fetch.web.hosts import Hosts
from memex.ingest.bulk import model_digests
from memex.ingest.bulk.batches import BatchPlanner, Ready
from memex.ingest.bulk.cluster import cluster_executor
from memex.ingest.bulk.composing import compose_filed
from memex.ingest.bulk.failures import remedies, render_failed_list
from memex.ingest.bulk.items import Item, ListArgument, distinct_items, read_lists
from memex.ingest.bulk.pipeline import Pipeline
from memex.ingest.bulk.prepare import warm_up
from memex.ingest.bulk.tally import Tally
from memex.ingest.notes import plan_notes
from memex.ingest.prior import by_address
from memex.ingest.writers import Writer
from memex.limits import MEGABYTE, Limits
from memex.markup.slugs import slugify
from memex.store.store import Store
from memex.text.strings import shorten
from memex.values.reading_list import ReadingList
from memex.values.results import ImportResult, SaveResult, SaveStatus
from memex.values.view import WikiView
from memex.workers import Workers, usable_cores

if TYPE_CHECKING:
    import httpx

# A commit costs about the same whatever it holds, but others wait for the lock meanwhile.
_ITEMS_IN_A_BATCH = 100
_BYTES_IN_A_BATCH = 16 * MEGABYTE
_SECONDS_TO_FILL_A_BATCH = 1.0
_SHARE_TO_FILL_A_BATCH = 0.02  # Of the time so far, since a commit costs more as the memex grows.
_MOST_SECONDS_TO_FILL_A_BATCH = 10.0
_SECONDS_BETWEEN_BATCHES = 0.03  # Long enough for a waiting command to take the lock.
_SECONDS_TO_CONVERT = 600
_GAVE_UP = (
    "The model kept failing, so the local extractor wrote the rest."
    " `memex enrich --all` can try again."
)


@dataclass(frozen=True, slots=True, kw_only=True)
class ImportOptions:
    date: str
    writer: Writer
    limits: Limits
    transport: "httpx.BaseTransport | None"
    means: Means
    jobs: int | None = None
    limit: int | None = None
    tags: Sequence[str] = ()
    scheduler: str | None = None
    executor: Executor | None = None
    dry_run: bool
    progress: Callable[[int, int], None] | None


def import_sources(
    store: Store, lists: Sequence[ListArgument], options: ImportOptions
) -> ImportResult:
    if not lists:
        raise UsageError("There is nothing to import.", "Name a reading list or a folder.")
    if (options.jobs is not None and options.jobs < 1) or (options.limit or 0) < 0:
        raise UsageError("--jobs or --limit is too low.", "Give at least 1 job, and 0 items.")
    reading_list = read_lists(lists, store.root, options.limits, options.transport)
    title = shorten(", ".join(map(_name_of, lists)), 200)
    # The same list on the same day goes on with the same change, so one `undo` takes back both.
    series = _hash([options.date, *(entry.url for entry in reading_list.entries)])
    return import_entries(store, reading_list, options, title=title, series=series)


def import_entries(
    store: Store, reading_list: ReadingList, options: ImportOptions, *, title: str, series: str
) -> ImportResult:
    entries = reading_list.entries[: options.limit]
    items, tally = distinct_items(entries), Tally(entries)
    saved = store.read(partial(_already_saved, items), leave_no_trace=options.dry_run)
    for item, slug in zip(items, saved, strict=True):
        if slug or options.dry_run:
            status = SaveStatus.DUPLICATE if slug else SaveStatus.PLANNED
            tally.add(item, SaveResult(status=status, source=slug))
    if options.dry_run:
        return replace(tally.result(), warnings=reading_list.warnings)

    run = _Run(store, options, tally, title, series, len(entries))

    def outcome() -> ImportResult:
        name = (
            f"{slugify(title.replace('.', ' '))[:40]}-{_hash([entry.url for entry in entries])[:6]}"
        )
        failed = render_failed_list(tally.failures) if tally.failures else None
        is_whole = tally.done == len(entries)
        path = store.keep_note(f"failed/{name}.json", failed) if failed or is_whole else None
        return replace(
            tally.result(),
            failed_list=path if failed else None,
            warnings=(
                *reading_list.warnings,
                *run.warnings,
                *remedies(tally.failures, options.means),
            ),
            scaffolded=run.schema is not None,
            schema=run.schema,
        )

    try:
        run.save([item for item, slug in zip(items, saved, strict=True) if not slug])
        run.add_notes(items)
        run.compose()
    except KeyboardInterrupt as stop:
        raise ImportStopped(outcome()) from stop
    return outcome()


class _Run:
    def __init__(
        self,
        store: Store,
        options: ImportOptions,
        tally: Tally,
        title: str,
        series: str,
        total: int,
    ) -> None:
        self.warnings: list[str] = []
        self.schema: str | None = None  # Only if the memex was scaffolded.
        self._store = store
        self._options = options
        self._tally = tally
        self._total = total
        writer = options.writer
        self._model = model_digests.ModelDigests(store, writer) if writer.endpoint else None
        self._planner = BatchPlanner(
            date=options.date,
            title=title,
            series=series,
            tags=options.tags,
            on_planned=self._report,
        )

    def save(self, items: Sequence[Item]) -> None:
        self._report()
        if not items:
            return
        limits = self._options.limits
        with ExitStack() as stack:
            executor = stack.enter_context(self._executor(len(items)))
            hosts = stack.enter_context(closing(Hosts(limits.max_retry_wait)))
            reader = SourceReader(
                limits, self._options.transport, means=self._options.means, hosts=hosts
            )
            stack.callback(reader.close)
            pipeline = Pipeline([item.entry for item in items], reader, executor, limits)
            for batch in self._batches(items, stack.enter_context(pipeline)):
                self._commit(batch)

    def add_notes(self, items: Sequence[Item]) -> None:
        noted = [item for item in items if item.entry.notes or item.entry.highlights]
        if noted:
            planner, sources = self._planner, [(i.entry, self._tally.source_of(i)) for i in noted]
            plan = partial(plan_notes, sources, planner.date, planner.title, planner.series)
            self.warnings += self._store.change(plan, dry_run=False)

    def compose(self) -> None:
        planner = self._planner
        for composed in compose_filed(
            self._store, date=planner.date, title=planner.title, series=planner.series
        ):
            self._tally.add_composed(composed.pages_created, composed.contradictions)
            self.warnings += composed.warnings

    def _executor(self, count: int) -> AbstractContextManager[Executor]:
        options = self._options
        if options.executor:
            return nullcontext(options.executor)
        if options.scheduler:
            return cluster_executor(options.scheduler)
        jobs = min(options.jobs or usable_cores(), count)
        workers = Workers(jobs, _SECONDS_TO_CONVERT)
        for _ in range(jobs):  # They start up while the first items are being downloaded.
            workers.submit(warm_up)
        return workers

    def _batches(self, items: Sequence[Item], pipeline: Pipeline) -> Iterator[list[Ready]]:
        """The lock is never held while waiting, so a batch is what is ready, or nearly."""
        batch: list[Ready] = []
        due, started = 0.0, time.monotonic()

        def next_due() -> float:
            now = time.monotonic()
            longer = min((now - started) * _SHARE_TO_FILL_A_BATCH, _MOST_SECONDS_TO_FILL_A_BATCH)
            return now + max(_SECONDS_TO_FILL_A_BATCH, longer)

        for item in items:
            while (outcome := pipeline.take(max(due - time.monotonic(), 0.02))) is None:
                if batch and not self._model:
                    yield batch
                    batch = []
                due = next_due()
            if isinstance(outcome, WorkerError):
                yield from [batch] if batch else []
                raise outcome
            if isinstance(outcome, MemexError):
                self._tally.add(item, outcome)
                self._report()
                continue
            if not batch:
                due = next_due()
            batch.append(Ready(item, outcome))
            if self._is_full(batch):
                yield batch
                batch = []
                time.sleep(_SECONDS_BETWEEN_BATCHES)
        yield from [batch] if batch else []

    def _is_full(self, batch: Sequence[Ready]) -> bool:
        if self._model:
            return len(batch) >= model_digests.AT_ONCE
        size = sum(len(ready.pickled) for ready in batch)
        return len(batch) >= _ITEMS_IN_A_BATCH or size >= _BYTES_IN_A_BATCH

    def _commit(self, batch: list[Ready]) -> None:
        if self._model:
            batch = self._model.write(batch)
            if self._model.has_given_up:
                self._model = None
                self.warnings.append(_GAVE_UP)
        plan = partial(self._planner.plan, batch=batch)
        outcomes, scaffold = self._store.change(plan, dry_run=False)
        for ready, outcome in zip(batch, outcomes, strict=True):
            self._tally.add(ready.item, outcome)
        if scaffold:
            self.warnings += scaffold.draft.warnings
            self.schema = scaffold.schema if scaffold.is_new else self.schema
        self._report()

    def _report(self, planned: int = 0) -> None:
        if self._options.progress:
            self._options.progress(self._tally.done + planned, self._total)


def _already_saved(items: Sequence[Item], view: WikiView) -> list[str | None]:
    """For each item, the slug of the source that its address led to before."""
    priors = (None if item.entry.is_file else by_address(view, [item.entry.url]) for item in items)
    return [prior.page.slug if prior and prior.page and prior.raw else None for prior in priors]


def _hash(lines: Sequence[str]) -> str:
    return hashlib.sha256("\n".join(lines).encode(errors="replace")).hexdigest()[:16]


def _name_of(argument: ListArgument) -> str:
    if isinstance(argument, bytes):
        return "standard input"
    given = os.fspath(argument)
    # A private feed's address may hold its key.
    name = given.partition("?")[0] if "://" in given else os.path.basename(os.path.abspath(given))
    return shown_address(name)
