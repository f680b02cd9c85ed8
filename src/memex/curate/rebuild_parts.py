"""Rebuilding a memex that is too large to hold in memory, in parts that `undo` takes as one."""

from collections.abc import Iterator, Sequence
from functools import partial

from memex.compose.composer import Composer
from memex.compose.unread import read_all
from memex.curate.rebuild import Progress, current_raws, rebuild_part, summary
from memex.curate.run import Curation, Done, Operation, as_one, curate
from memex.store.catalog import Catalog
from memex.store.store import Changes
from memex.values import layout
from memex.values.page import PageKind
from memex.values.results import CurationResult
from memex.wiki.index import reorder
from memex.workers import in_batches

MOST_AT_ONCE = 2_500  # Pages.
_KEYS_AT_ONCE = 50_000  # Of names, of which few earn a page.


def is_large(catalog: Catalog) -> bool:
    return sum(map(layout.is_page, catalog.stamps)) > MOST_AT_ONCE


def rebuild_in_parts(
    changes: Changes, *, date: str, series: str, dry_run: bool, progress: Progress | None
) -> CurationResult:
    """The subjects' pages, then any new subjects, then the sources' pages, and last the index."""
    report = progress or (lambda done, total: None)
    subjects, sources, raws = changes.read(partial(_read, progress=report))

    def parts() -> Iterator[tuple[Operation, int]]:
        """Each with the number of pages that it rebuilds."""
        for slugs in in_batches(subjects, MOST_AT_ONCE):
            yield partial(rebuild_part, slugs=slugs, raws=raws), len(slugs)
        keys: Sequence[str] = [""]
        while keys := changes.read(partial(_keys_after, keys[-1])):
            yield partial(_add_subjects, keys=keys, raws=raws), 0
        for slugs in in_batches(sources, MOST_AT_ONCE):
            yield partial(rebuild_part, slugs=slugs, raws=raws), len(slugs)
        yield _reorder, 0

    def results() -> Iterator[CurationResult]:
        done = 0
        for operation, pages in parts():
            report(done, len(subjects) + len(sources))
            yield curate(changes, operation, date, dry_run=dry_run, series=series)
            done += pages

    return as_one(results())


def _read(catalog: Catalog, progress: Progress) -> tuple[list[str], list[str], list[str]]:
    """Every source is read first, so that each part is composed from all of them."""
    subjects, sources = [], []
    for page in catalog.pages():
        if page.is_entity:
            subjects.append(page.slug)
        elif page.kind is PageKind.SOURCE:
            sources.append(page.slug)
    raws = list(current_raws(catalog).values())
    read_all(catalog, raws, progress)
    return subjects, sources, raws


def _keys_after(key: str, catalog: Catalog) -> list[str]:
    return catalog.readings.keys_after(key, _KEYS_AT_ONCE)


def _add_subjects(curation: Curation, keys: Sequence[str], raws: Sequence[str]) -> Done:
    draft = curation.draft
    composer = Composer(draft, curation.catalog.readings, curation.date, raws, are_new=False)
    composer.add_subjects(keys)
    composer.compose(only=())
    curation.touch(draft.reworded)
    return summary(curation)


def _reorder(curation: Curation) -> Done:
    before = str(curation.index)
    reorder(curation.index, curation.catalog)
    if str(curation.index) != before:
        curation.draft.write(layout.INDEX, str(curation.index))
    return Done("rebuild", "All pages", "Put the index in order.")
