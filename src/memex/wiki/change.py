"""Building a change: an operation's edits, with the scaffolding, index rows and log entry."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from memex.markup.frontmatter import Frontmatter
from memex.markup.index import Index
from memex.markup.log import NEW_LOG, with_entries
from memex.markup.pages import Page
from memex.values import layout
from memex.values.changeset import Changeset, Edit, Undoing
from memex.values.results import LogEntry
from memex.values.view import WikiView
from memex.wiki.draft import Draft
from memex.wiki.index import full_index, update_index
from memex.wiki.scaffold import Scaffold, add_git_rules, plan_scaffold

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class PlannedChange:
    """A change to commit, and what to tell the user about it."""

    changeset: Changeset | None  # None if there is nothing to do.
    edits: tuple[Edit, ...] = ()  # Those to report: not the upkeep of the index and the log.
    warnings: tuple[str, ...] = ()

    @property
    def created(self) -> tuple[str, ...]:
        return tuple(edit.path for edit in self.edits if edit.before is None)

    @property
    def updated(self) -> tuple[str, ...]:
        return tuple(edit.path for edit in self.edits if None not in (edit.before, edit.after))

    @property
    def deleted(self) -> tuple[str, ...]:
        return tuple(edit.path for edit in self.edits if edit.after is None)

    def diff(self, dry_run: bool) -> str | None:
        """A result's `diff`: every file of the change in a dry run, and otherwise None."""
        if not dry_run:
            return None
        return self.changeset.diff() if self.changeset else ""


class ChangeBuilder:
    """Collects one change. Write to `draft` or `include` edits, `log` what was done, and `build`.

    The index and the log are written once, however many sources the change files, and the
    index is read only if it is used. Missing scaffolding is put back unless `scaffold` is False.
    """

    def __init__(self, view: WikiView, date: str, *, scaffold: bool = True) -> None:
        self.date = date
        self.scaffold = (
            plan_scaffold(view, date) if scaffold else Scaffold(Draft(view), False, layout.SCHEMA)
        )
        self.draft = Draft(self.scaffold.draft)
        self._folders = tuple(path for path in layout.FOLDERS if scaffold and not view.exists(path))
        self._included: dict[str, Edit] = {}
        self._entries: list[tuple[LogEntry, str]] = []

    @cached_property
    def index(self) -> Index:
        """To read, edit or replace. `build` writes it."""
        self._restore_blank_index()
        return Index(self.draft.read(layout.INDEX) or "")

    def include(self, edits: Iterable[Edit]) -> None:
        """Add edits that were planned on another draft. They come before those of `draft`."""
        for edit in edits:
            self._included[edit.path] = edit.following(self._included.get(edit.path))

    def touch(self, paths: Sequence[str], draft: Draft | None = None) -> None:
        """Give these pages today's date, and add or refresh their rows in the index.

        It is for pages whose words changed, and not for those that only gained or lost a link.
        """
        draft = draft or self.draft
        for path in paths:
            draft.write(path, Frontmatter(draft.read(path) or "").with_value("date", self.date))
        pages = [Page.of(draft.read(path) or "").info(path) for path in paths]
        update_index(self.index, draft, pages, self.date)

    def log(self, operation: str, title: str, details: str) -> None:
        self._entries.append((LogEntry(self.date, operation, title), details))

    def so_far(self) -> PlannedChange:
        """The files edited until now, for a log entry that names or counts them."""
        edits = (edit for edit in self._edits() if edit.path not in (layout.INDEX, layout.LOG))
        return PlannedChange(None, tuple(edits), self._warnings())

    def build(
        self,
        operation: str,
        title: str,
        *,
        series: str | None = None,
        undoes: Undoing | None = None,
        purges: Iterable[str] = (),
    ) -> PlannedChange:
        """If no file was edited, nothing is logged or scaffolded either, except by an undo."""
        draft = self.draft
        if "index" in vars(self):
            draft.write(layout.INDEX, str(self.index))
        reported = self.so_far()
        if undoes is None and not self._edits():
            logger.debug("%s: nothing to change", operation)
            return reported
        if self._entries:
            draft.write(layout.LOG, with_entries(draft.read(layout.LOG) or NEW_LOG, self._entries))
        changeset = Changeset(
            operation=operation,
            title=title,
            date=self.date,
            edits=self._edits(),
            scaffolding=self.scaffold.draft.edits(),
            folders=self._folders,
            undoes=undoes,
            purges=tuple(purges),
            series=series,
        )
        logger.debug("%s: planned edits to %d files", operation, len(changeset.edits))
        for edit in changeset.scaffolding:
            logger.info("%s: scaffolding %s", operation, edit.path)
        return PlannedChange(changeset, reported.edits, reported.warnings)

    def build_scaffolding(self) -> PlannedChange:
        """All that the memex lacks, and nothing else. `created` lists folders too."""
        self._restore_blank_index()
        add_git_rules(self.scaffold.draft)
        edits, folders = self.scaffold.draft.edits(), self._folders
        changeset = Changeset(
            operation="init", title="", date=self.date, scaffolding=edits, folders=folders
        )
        reported = (*(Edit(folder, None, "") for folder in folders), *edits)
        return PlannedChange(changeset if reported else None, reported, self._warnings())

    def _restore_blank_index(self) -> None:
        scaffolding = self.scaffold.draft
        if not (scaffolding.read(layout.INDEX) or "").strip():
            scaffolding.write(layout.INDEX, full_index(scaffolding.base, self.date))

    def _edits(self) -> tuple[Edit, ...]:
        edits = dict(self._included)
        for edit in self.draft.edits():
            edits[edit.path] = edit.following(edits.get(edit.path))
        return tuple(edit for edit in edits.values() if edit.before != edit.after)

    def _warnings(self) -> tuple[str, ...]:
        return (*self.draft.warnings, *self.scaffold.draft.warnings)


def change_outside(edits: Iterable[Edit]) -> PlannedChange:
    """Edits to files that are no part of a memex, such as an agent's settings. Nothing is added."""
    changed = tuple(edit for edit in edits if edit.before != edit.after)
    changeset = Changeset(operation="", title="", date="", edits=changed)
    return PlannedChange(changeset if changed else None, changed)
