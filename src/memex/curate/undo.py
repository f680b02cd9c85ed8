"""Taking a change back, unless that would lose something written since.

A change that is too large to hold in memory is taken back in steps, its last parts first. All are
rehearsed before one is made, and each leaves the memex as it once was.
"""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from memex.curate.run import as_one
from memex.errors import UndoError
from memex.markup.index import Index, listed_slugs
from memex.markup.links import all_links, unlinked
from memex.markup.pages import Page
from memex.markup.refs import link_name
from memex.progress import Steps, tracked
from memex.store.catalog import Catalog
from memex.store.diffs import reverted
from memex.store.history import FileChange, History, Summary, fingerprint
from memex.store.store import Changes, Store, require_writable
from memex.text.strings import counted
from memex.values import layout
from memex.values.changeset import Changeset, Undoing
from memex.values.page import PageKind
from memex.values.results import Change, CurationResult, UndoResult
from memex.wiki.change import ChangeBuilder, PlannedChange
from memex.wiki.draft import Draft
from memex.wiki.index import restore_row
from memex.wiki.keys import page_by_slug

logger = logging.getLogger(__name__)

# These happen in passing, so they are not what someone who says "undo" means.
_ASIDES = ("ask", "hook")
_FILES_IN_A_STEP = 3_000
_SEE_LIST = "`memex undo --list` shows what can be undone."


class _Step(NamedTuple):
    undone: Change
    parts_left: int
    result: CurationResult


def changes(store: Store) -> list[Change]:
    """What can be undone, the newest first."""
    return store.read(lambda _: [s.change for s in store.history.summaries() if not s.is_undone])


def undo(store: Store, change_id: int | None, date: str, *, dry_run: bool) -> UndoResult:
    history = store.history
    target = store.read(lambda _: _pick(history.summaries(), change_id)[0], leave_no_trace=dry_run)
    passes = 2 if _is_large(target) and not dry_run else 1
    progress = Steps(None, passes * sum(target.parts))
    rehearsal = _Pass(history, date, target.parts, progress, dry_run=dry_run, is_rehearsal=True)
    if dry_run:
        return store.in_parts(partial(rehearsal.run, change_id), dry_run=True)
    if _is_large(target):
        store.in_parts(partial(rehearsal.run, change_id), dry_run=True)
    return replace(rehearsal, is_rehearsal=False).run(change_id, store)


@dataclass(frozen=True)
class _Pass:
    """Once through all the steps."""

    history: History
    date: str
    sizes: Sequence[int]  # Of the change's parts.
    progress: Steps
    dry_run: bool
    is_rehearsal: bool

    def run(self, change_id: int | None, changes: Changes) -> UndoResult:
        first = self._take(changes, change_id, None)

        def results(step: _Step) -> Iterator[CurationResult]:
            yield step.result
            while step.parts_left:
                step = self._take(changes, step.undone.id, step.parts_left)
                yield step.result

        return UndoResult(undone=first.undone, **asdict(as_one(results(first))))

    def _take(self, changes: Changes, change_id: int | None, parts_left: int | None) -> _Step:
        # A rehearsal leaves the history as it is, so it must be told how far it has come.
        plan = partial(self._plan, change_id, parts_left if self.is_rehearsal else None)
        with self.progress.taking(sum(self.sizes[p] for p in _last_parts(self.sizes[:parts_left]))):
            return changes.change(plan, dry_run=self.is_rehearsal)

    def _plan(
        self, change_id: int | None, parts_left: int | None, catalog: Catalog
    ) -> tuple[Changeset | None, _Step]:
        target, later = _pick(self.history.summaries(), change_id)
        undone, parts = target.change, _last_parts(target.parts[:parts_left])
        logger.info("Undoing change %d, the %s of %s", undone.id, undone.operation, undone.date)
        # A file that its owner has deleted since stays deleted, the index like any other.
        change = ChangeBuilder(catalog, self.date, scaffold=False)
        files = self.history.files_of(undone.id, parts)
        for file in tracked(reversed(files), len(files)):
            _restore(change.draft, file, target, later)
        warnings = _settle_links(catalog, change.draft, target, later)
        for edit in () if self.dry_run else change.draft.edits():
            require_writable(catalog.root, edit.path)  # A rehearsal must find this too.
        change.log("undo", undone.title, _for_log(undone, change.so_far(), parts.start))
        planned = change.build("undo", undone.title, undoes=Undoing(undone.id, parts.start))
        result = CurationResult(
            created=planned.created,
            updated=planned.updated,
            deleted=planned.deleted,
            warnings=warnings,
            diff=planned.diff(self.dry_run),
        )
        return planned.changeset, _Step(undone, parts.start, result)


def _for_log(undone: Change, files: PlannedChange, parts_left: int) -> str:
    what = f"the {undone.operation} of {undone.date}"
    restored = len(files.created) + len(files.updated)
    counts = f"Deleted {counted(len(files.deleted), 'file')}, restored {restored}."
    if parts_left:
        return f"Took back part of {what}. {counts} `memex undo {undone.id}` takes back the rest."
    return f"Took back {what}. {counts}"


def _last_parts(sizes: Sequence[int]) -> range:
    """As many as one step can hold, and at least one."""
    fitting = sum(total <= _FILES_IN_A_STEP for total in accumulate(reversed(sizes)))
    return range(len(sizes) - max(fitting, 1), len(sizes))


def _is_large(target: Summary) -> bool:
    return _last_parts(target.parts).start > 0


def _pick(summaries: Iterable[Summary], change_id: int | None) -> tuple[Summary, list[Summary]]:
    """The change to undo, and those made after it that still stand."""
    later: list[Summary] = []
    for found in summaries:
        change = found.change
        if change.id == change_id and found.is_undone:
            raise UndoError(f"Change {change_id} has been undone already.", _SEE_LIST)
        is_meant = change.id == change_id or (change_id is None and change.operation not in _ASIDES)
        if is_meant and not found.is_undone:
            return found, later
        later.append(found)
    if change_id is not None:
        raise UndoError(f"There is no change {change_id} in the undo history.", _SEE_LIST)
    raise UndoError(
        "There is nothing to undo.",
        "The history lives in .memex/ and is not cloned; use git for anything older.",
    )


def _restore(draft: Draft, file: FileChange, target: Summary, later: Sequence[Summary]) -> None:
    current = draft.read(file.path)
    if fingerprint(current) == file.left_as:
        restored = None if file.was_created else reverted(current or "", file.hunks)
        draft.write(file.path, restored, file.encoding)
    elif not draft.exists(file.path) and not _last_to_touch(file.path, later):
        logger.info("%s has been deleted by hand since, and stays so", file.path)
    elif file.path != layout.INDEX or not _restore_rows(draft, file):
        raise _refusal(
            f"{file.path} has been edited since, and that would be lost", file.path, target, later
        )


def _restore_rows(draft: Draft, file: FileChange) -> bool:
    """Every change touches the index, so it is taken back row by row, if those rows are intact."""
    index = Index(draft.read(layout.INDEX) or "")
    added = [line.rstrip("\r\n") for hunk in file.hunks for line in hunk.added]
    removed = [line.rstrip("\r\n") for hunk in file.hunks for line in hunk.removed]
    old_rows = {slug: line for line in removed for slug in listed_slugs(line)[:1]}
    for line in added:
        for slug in listed_slugs(line)[:1]:
            row, page = index.row(slug), page_by_slug(draft, slug)
            if row and row.text != line:
                return False
            old_row = old_rows.get(slug)
            if old_row and page:
                restore_row(index, draft, page, old_row)
            elif not old_row:
                index.remove(slug)
    for line in added:
        if line.startswith("## ") and line not in removed:
            index.drop_if_empty(line.removeprefix("## "))
    draft.write(layout.INDEX, str(index))
    return True


def _settle_links(
    catalog: Catalog, draft: Draft, target: Summary, later: Sequence[Summary]
) -> tuple[str, ...]:
    """A later change that the links depend on must go first. A person's earns only a warning.

    An answer or a memory that cites what goes keeps its words, and loses the link.
    """
    edits = {edit.path: edit for edit in draft.edits() if layout.is_page(edit.path)}
    deleted = (link_name(layout.stem(path)) for path, edit in edits.items() if edit.after is None)
    gone = {slug for slug in deleted if not page_by_slug(draft, slug)}
    warnings = []
    # The table of links takes longer to build than one look at every page, but is kept.
    among = catalog.paths_linking_to(gone) if gone and _is_large(target) else None
    for path, page in catalog.linking_to(gone, among) if gone else ():
        if path in edits:
            continue
        if not layout.is_page(path) or page.kind(path) is PageKind.ANSWER:
            titles = {slug: found.title for slug in gone if (found := page_by_slug(catalog, slug))}
            draft.write(path, unlinked(Page(draft.read(path) or ""), path, titles))
        else:
            dead = sorted(gone.intersection(link.slug for link in all_links(page, path)))
            cause = f"{path} links to {', '.join(dead)}"
            if _last_to_touch(path, later):
                raise _refusal(cause, path, target, later)
            warnings.append(f"{cause}, which this undo deletes.")
    taken_out = {path for found in later for path in found.deleted}
    missing = {layout.stem(path): path for path in taken_out if not draft.exists(path)}
    for path, edit in edits.items() if missing else ():
        for link in Page(edit.after or "").links:
            if link.slug in missing and not page_by_slug(draft, link.slug):
                cause = f"{path} would link to {link.slug}, which has been taken out since"
                raise _refusal(cause, missing[link.slug], target, later)
    return tuple(warnings)


def _last_to_touch(path: str, later: Sequence[Summary]) -> Change | None:
    return next((found.change for found in later if path in found.touched), None)


def _refusal(cause: str, path: str, target: Summary, later: Sequence[Summary]) -> UndoError:
    blocker = _last_to_touch(path, later)
    return UndoError(
        f"Change {target.change.id} was not undone: {cause}.",
        f"Undo change {blocker.id} first."
        if blocker
        else "Take your edit out first, or remove the pages by hand.",
    )
