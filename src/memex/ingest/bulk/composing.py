"""The last stage of an import: composing the subjects of all that has been filed, each page once.

A source is marked until then, so after an interruption the next import or `rebuild` finishes it.
"""

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from functools import partial

from memex.compose.composer import Composer
from memex.compose.unread import read_all, read_earlier_sources
from memex.ingest.filing import pages_for_log, touch_reworded
from memex.store.catalog import Catalog
from memex.store.store import Store
from memex.text.strings import counted
from memex.values.changeset import Changeset
from memex.values.digest import Contradiction
from memex.values.page import UNCOMPOSED
from memex.wiki.change import ChangeBuilder
from memex.wiki.draft import Draft

# All their pages are held in memory, and other commands wait meanwhile.
_SOURCES_AT_ONCE = 1_000


@dataclass(frozen=True, slots=True, kw_only=True)
class Composed:
    pages_created: int = 0
    contradictions: tuple[Contradiction, ...] = ()
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class _Progress:
    waiting: Sequence[str]  # Raw files, in the order they were filed.
    # Of the names and the pages that have been composed from all of those.
    keys: Set[str] = frozenset()
    paths: Set[str] = frozenset()


def compose_filed(store: Store, *, date: str, title: str, series: str) -> Iterator[Composed]:
    """Also for the sources that an earlier import left."""
    progress = _Progress(waiting=store.read(_waiting))
    while progress.waiting:
        plan = partial(_plan, progress, date, title, series)
        composed, progress = store.change(plan, dry_run=False)
        yield composed


def _waiting(catalog: Catalog) -> list[str]:
    pages = catalog.pages_under([UNCOMPOSED])
    raws = [page.raw for page in pages if page.raw and catalog.is_writable(page.path)]
    return catalog.readings.in_filing_order(raws)


def _plan(
    progress: _Progress, date: str, title: str, series: str, catalog: Catalog
) -> tuple[Changeset | None, tuple[Composed, _Progress]]:
    marked = {page.raw for page in catalog.pages_under([UNCOMPOSED])}
    waiting = [raw for raw in progress.waiting if raw in marked]  # Another command may help.
    raws = waiting[:_SOURCES_AT_ONCE]
    read_all(catalog, waiting, lambda done, total: None)
    change, draft = ChangeBuilder(catalog, date), Draft(catalog)
    read_earlier_sources(catalog, draft, raws)
    composer = Composer(
        draft, catalog.readings, date, waiting, are_new=True, most_finished=len(raws)
    )
    keys = catalog.readings.keys_in(raws).difference(progress.keys)
    for subject, _ in composer.add_subjects(keys, progress.paths):
        keys.update(subject.keys)
    composer.compose()
    created, updated = touch_reworded(change, draft, ())
    report = pages_for_log(created, updated, composer.contradictions)
    change.log("import", title, f"Composed from {counted(len(raws), 'source')}. {report}")
    composed = Composed(
        pages_created=len(created),
        contradictions=tuple(composer.contradictions),
        warnings=tuple(draft.warnings),
    )
    after = _Progress(
        waiting=waiting[len(raws) :],
        keys=keys.union(progress.keys),
        paths={*progress.paths, *draft.reworded},
    )
    return change.build("import", title, series=series).changeset, (composed, after)
