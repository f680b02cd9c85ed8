"""Checking and tidying."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from memex.api.base import Base, as_list, with_notices

if TYPE_CHECKING:
    from memex.curate.run import Operation
    from memex.values.findings import AuditResult
    from memex.values.results import Change, CurationResult, InstallResult, UndoResult


class Upkeep(Base):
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
            ignore=as_list(ignore),
            since=since,
            report=report,
            dry_run=dry_run,
        )
        store = self._store()
        return with_notices(audit(store, options), store)

    def rename(
        self, slug: str, title: str, *, type: str | None = None, dry_run: bool = False
    ) -> CurationResult:
        """Give a page another title and slug. Links follow, and the old name becomes an alias.

        `type`, "person" or "concept", changes its type too. The title may then stay the same.
        """
        from memex.curate.rename import rename

        return self._curate(partial(rename, slug=slug, title=title, type=type), dry_run)

    def merge(self, slug: str, into: str, *, dry_run: bool = False) -> CurationResult:
        """Fold one person's or concept's page into another."""
        from memex.curate.merge import merge

        return self._curate(partial(merge, slug=slug, into=into), dry_run)

    def remove(self, *slugs: str, dry_run: bool = False) -> CurationResult:
        """Take out sources, with all that rests on them, or other pages."""
        from memex.curate.remove import remove

        return self._curate(partial(remove, slugs=slugs), dry_run)

    def rebuild(
        self,
        *slugs: str,
        reconvert: bool = False,
        dry_run: bool = False,
        progress: Callable[[int, int], None] | None = None,
    ) -> CurationResult:
        """Compose these pages, or else all, again from `raw/`. People's and writers' words stay.

        With `reconvert`, kept originals are first read again, and a text that differs is filed.
        `progress` is called with the number of steps done and the total known so far.
        """
        from uuid import uuid4

        from memex.curate import rebuild_parts
        from memex.curate.rebuild import rebuild
        from memex.curate.run import as_one, curate

        store, date, series = self._store(), self._date(), uuid4().hex
        results = []
        if reconvert:
            from memex.ingest import reconvert as originals

            results += originals.reconvert(
                store,
                slugs,
                self._limits,
                date=date,
                series=series,
                dry_run=dry_run,
                progress=progress,
            )
        if not slugs and store.read(rebuild_parts.is_large, leave_no_trace=dry_run):
            task = partial(
                rebuild_parts.rebuild_in_parts,
                date=date,
                series=series,
                dry_run=dry_run,
                progress=progress,
            )
            results.append(store.in_parts(task, dry_run=dry_run))
        else:
            operation = partial(rebuild, slugs=slugs, progress=progress)
            results.append(curate(store, operation, date, dry_run=dry_run, series=series))
        return with_notices(as_one(results), store)

    def undo(self, id: int | None = None, *, dry_run: bool = False) -> UndoResult:
        """Take back a change, by default the last. Refuses if a later edit would be lost."""
        from memex.curate.undo import undo
        from memex.memory.sync import sync_if_set
        from memex.values.layout import is_memory

        store = self._store()
        result = undo(store, id, self._date(), dry_run=dry_run)
        if not dry_run and any(map(is_memory, (*result.created, *result.updated, *result.deleted))):
            setting = self._setting()
            sync_if_set(setting, setting.scope(None), store.notices.append)
        return with_notices(result, store)

    def changes(self) -> list[Change]:
        """What `undo` can take back, the newest first."""
        from memex.curate.undo import changes

        return changes(self._store())

    def install_agent(
        self, agent: str = "auto", project: str | os.PathLike[str] = ".", *, dry_run: bool = False
    ) -> InstallResult:
        """Set up `claude` or `codex`, by default whichever the project uses, to use this memex."""
        from memex.agents.install import install

        return install(agent, Path(project), self.root, dry_run=dry_run)

    def _curate(self, operation: Operation, dry_run: bool) -> CurationResult:
        from memex.curate.run import curate

        store = self._store()
        return with_notices(curate(store, operation, self._date(), dry_run=dry_run), store)
