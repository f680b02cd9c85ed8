"""Rebuilding a memex that is too large to hold in memory, in parts that `undo` takes as one."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from memex.compose.composer import Composer
from memex.compose.unread import read_all
from memex.curate.rebuild import current_raws, rebuild_part, summary
from memex.curate.run import Curation, Done, Operation, as_one, curate
from memex.link.backlinks import link_to
from memex.plan.earning import FIRST_SOURCES
from memex.plan.subjects import find_subjects
from memex.progress import Report, Steps
from memex.store.catalog import Catalog
from memex.store.settings import read_settings
from memex.store.store import Changes
from memex.values import layout
from memex.values.page import PageKind
from memex.values.results import CurationResult
from memex.wiki.index import reorder
from memex.wiki.keys import slug_key
from memex.workers import in_batches

MOST_AT_ONCE = 2_500  # Pages.
# A subject is listed on the page of each of its sources, which is read, and for a new one written.
_SOURCES_READ, _SOURCES_WRITTEN = 6_000, 3_000
_KEYS_AT_ONCE = 5_000


class _Contents(NamedTuple):
    subjects: list[list[str]]  # Slugs, part by part.
    sources: list[str]
    raws: list[str]


def is_large(catalog: Catalog) -> bool:
    return sum(map(layout.is_page, catalog.stamps)) > MOST_AT_ONCE


def rebuild_in_parts(
    changes: Changes, *, date: str, series: str, dry_run: bool, progress: Report | None
) -> CurationResult:
    """The subjects' pages, any new subjects and their backlinks, the sources' pages, the index."""
    report = progress or (lambda done, total: None)
    subjects, sources, raws = changes.read(partial(_read, progress=report))
    steps = Steps(report, sum(map(len, subjects)) + len(sources))

    def run(operation: Operation, pages: int = 0) -> CurationResult:
        with steps.taking(pages):
            return curate(changes, operation, date, dry_run=dry_run, series=series)

    def results() -> Iterator[CurationResult]:
        for part in subjects:
            yield run(partial(rebuild_part, slugs=part, raws=raws), len(part))
        new: list[str] = []
        with steps.taking(0):
            earned = changes.read(_keys_of_new_subjects)
        for keys in earned:
            yield (added := run(partial(_add_subjects, keys=keys, raws=raws)))
            new += map(layout.stem, added.created)
        for slugs in in_batches(changes.read(_slugs) if new else (), MOST_AT_ONCE):
            yield run(partial(_add_backlinks, new=new, slugs=slugs))
        for slugs in in_batches(sources, MOST_AT_ONCE):
            yield run(partial(rebuild_part, slugs=slugs, raws=raws), len(slugs))
        yield run(_reorder)

    return as_one(results())


def _read(catalog: Catalog, progress: Report) -> _Contents:
    """Every source is read first, so that each part is composed from all of them."""
    raws = current_raws(catalog)
    read_all(catalog, raws, progress)
    entities = (([page.slug], page.sources) for page in catalog.pages() if page.is_entity)
    subjects = _in_parts(entities, _SOURCES_READ)
    sources = [page.slug for page in catalog.pages() if page.kind is PageKind.SOURCE]
    return _Contents(subjects, sources, raws)


def _in_parts(
    subjects: Iterable[tuple[Sequence[str], Sequence[str]]], most_sources: int
) -> list[list[str]]:
    """Each subject is given by its slug or its keys, with its sources."""
    parts: list[list[str]] = []
    held: set[str] = set()
    for names, sources in subjects:
        if not parts or len(parts[-1]) >= MOST_AT_ONCE or len(held) >= most_sources:
            parts.append([])
            held.clear()
        parts[-1] += names
        held.update(sources)
    return parts


def _keys_of_new_subjects(catalog: Catalog) -> list[list[str]]:
    readings, never = catalog.readings, read_settings(catalog).never_pages
    sources = readings.count_sources(FIRST_SOURCES + 1)

    def earned() -> Iterator[Sequence[str]]:
        keys = [""]
        while keys := readings.keys_after(keys[-1], _KEYS_AT_ONCE):
            found = find_subjects(catalog, keys, never, sources)
            yield from (subject.keys for subject in found if subject.page is None)

    with_raws = (
        (keys, [naming.raw for key in keys for naming in readings.namings(key)])
        for keys in dict.fromkeys(earned())
    )
    return _in_parts(with_raws, _SOURCES_WRITTEN)


def _add_subjects(curation: Curation, keys: Sequence[str], raws: Sequence[str]) -> Done:
    draft = curation.draft
    composer = Composer(draft, curation.catalog.readings, curation.date, raws, are_new=False)
    composer.add_subjects(keys)
    composer.compose(only=(), links_back_later=True)
    curation.touch(draft.reworded)
    return summary(curation)


def _slugs(catalog: Catalog) -> list[str]:
    return [page.slug for page in catalog.pages()]


def _add_backlinks(curation: Curation, new: Sequence[str], slugs: Sequence[str]) -> Done:
    """A few new names may stand on nearly every page."""
    targets, pages = (curation.catalog.pages_under(list(map(slug_key, s))) for s in (new, slugs))
    link_to(curation.draft, targets, pages)
    return summary(curation)


def _reorder(curation: Curation) -> Done:
    reorder(curation.index, curation.catalog)
    curation.draft.write(layout.INDEX, str(curation.index))  # It is logged only if it has changed.
    return Done("rebuild", "All pages", "Put the index in order.")
