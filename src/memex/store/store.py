"""The one way into a memex: lock, recover, bring the catalog up to date, read or commit."""

import errno
import logging
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, TypeVar

from memex.errors import NoMemexError, StoreError
from memex.limits import Limits, variable
from memex.store import files, scan
from memex.store.catalog import Catalog
from memex.store.database import CatalogError, Database, connect
from memex.store.lock import LockTimeoutError, locked
from memex.store.root import has_pages
from memex.store.settings import read_settings
from memex.text.strings import counted
from memex.values import layout
from memex.values.changeset import Changeset, Edit

if TYPE_CHECKING:  # Most commands only read, and start-up is much of their time.
    from memex.store.briefs import Briefs
    from memex.store.history import History
    from memex.store.journal import Journal, Write
    from memex.values.source import Source

logger = logging.getLogger(__name__)

T = TypeVar("T")
Plan = Callable[[Catalog], tuple[Changeset | None, T]]

_CATALOG = f"{layout.STATE}/catalog.db"
_LOCK = f"{layout.STATE}/lock"
_IGNORE = f"{layout.STATE}/.gitignore"
_TEMPORARY = ""  # SQLite keeps it in memory while it is small, and then in a file with no name.
_PLANNING_ATTEMPTS = 5


class _StaleError(Exception):
    """A file changed between planning and committing."""


class Changes(Protocol):
    """What a task that is done in parts works on: the store, or a rehearsal."""

    def read(self, question: Callable[[Catalog], T]) -> T: ...

    def change(self, plan: Plan[T], *, dry_run: bool) -> T: ...


class _Rehearsal:
    """Each change is only staged, so that the next is planned on it."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog

    def read(self, question: Callable[[Catalog], T]) -> T:
        return question(self._catalog)

    def change(self, plan: Plan[T], *, dry_run: bool) -> T:
        changeset, outcome = plan(self._catalog)
        _refuse_conflicts(changeset)
        self._catalog.stage(changeset.net_edits() if changeset else ())
        return outcome


class Store:
    def __init__(self, root: Path, limits: Limits) -> None:
        self.root = root
        self._limits = limits
        self.notices: list[str] = []  # What the user should hear about recovery.

    @cached_property
    def history(self) -> "History":
        from memex.store.history import History

        return History(self.root)

    @cached_property
    def briefs(self) -> "Briefs":
        from memex.store.briefs import Briefs

        return Briefs(self.root)

    def require_memex(self) -> None:
        with self._explained():
            if not has_pages(self.root):
                raise NoMemexError(
                    f"There is no memex at {self.root}.",
                    "Make one with `memex init`, or name one with --memex PATH or MEMEX_ROOT.",
                )

    def read(self, question: Callable[[Catalog], T], *, leave_no_trace: bool = False) -> T:
        """Ask the catalog. This works on a read-only checkout, and where no folder is."""
        with self._explained(), ExitStack() as stack:
            state = self.root / layout.STATE
            is_locked, path = False, None
            if state.is_dir() or (has_pages(self.root) and not leave_no_trace):
                try:
                    stack.enter_context(self._lock())
                    is_locked, path = True, files.confined(self.root, _CATALOG)
                except OSError as error:
                    logger.info("Reading without the memex's lock or catalog: %s", error)
                    path = self._spare_catalog(stack)
            if is_locked and os.path.lexists(self.root / layout.JOURNAL):
                self.notices += self._journal().recover()
            return self._ask(question, path, keep=not leave_no_trace)

    def change(self, plan: Plan[T], *, dry_run: bool) -> T:
        """Plan a change and commit it, planning again if a file is edited in between."""
        if dry_run:
            changeset, outcome = self.read(plan, leave_no_trace=True)
            _refuse_conflicts(changeset)
            return outcome
        with self._explained(), self._lock():
            self.notices += self._journal().recover()
            for _ in range(_PLANNING_ATTEMPTS):
                changeset, outcome = self._ask(plan, files.confined(self.root, _CATALOG), keep=True)
                _refuse_conflicts(changeset)
                try:
                    if changeset is not None:
                        self._commit(changeset)
                except _StaleError as stale:
                    path = str(stale)
                    logger.info("%s was edited meanwhile, so planning again", path)
                else:
                    return outcome
        raise StoreError(
            f"{path} keeps changing, so nothing was written.",
            "Stop the program that is writing to it, and try again.",
        )

    def in_parts(self, task: Callable[[Changes], T], *, dry_run: bool) -> T:
        """Run a task that makes several changes, each on top of the last."""
        if dry_run:
            return self.read(lambda catalog: task(_Rehearsal(catalog)), leave_no_trace=True)
        return task(self)

    def keep_brief(self, key: str, source: "Source") -> None:
        with self._explained(), self._lock():
            self.briefs.keep(key, source)

    def keep_note(self, name: str, text: str | bytes | None) -> str:
        """Write, or with None delete, a file in `.memex/` that is no part of any change."""
        path = f"{layout.STATE}/{name}"
        with self._explained():
            target = files.confined(self.root, path)
            if text is None:
                target.unlink(missing_ok=True)
            else:
                with self._lock():
                    target.parent.mkdir(exist_ok=True)
                    files.write_durably(target, text.encode() if isinstance(text, str) else text)
        return path

    def note(self, name: str) -> bytes | None:
        with self._explained():
            return files.read_bytes(files.confined(self.root, f"{layout.STATE}/{name}"))

    def _commit(self, changeset: Changeset) -> None:
        net = changeset.net_edits()
        writes = list(map(self._write_for, net))
        # An old encoding may spell a character otherwise, and `undo` must know the text as stored.
        after = {edit.path: edit.after for edit in net}
        decoded = ((w.path, None if w.new is None else files.decode(w.new)) for w in writes)
        stored = {path: text for path, text in decoded if text != after[path]}
        gone = {w.path: files.encoding_of(w.old or b"") for w in writes if w.new is None}
        edits = [
            Edit(edit.path, edit.before, stored.get(edit.path, edit.after), gone.get(edit.path))
            for edit in changeset.edits
        ]
        writes += self.history.writes_for(changeset, edits)
        self.notices += self._journal().commit(writes, changeset.folders)
        logger.info("Committed %s of %s", changeset.operation, counted(len(net), "file"))
        self.history.prune()
        if changeset.purges:  # SQLite keeps what is deleted in its free pages.
            files.confined(self.root, _CATALOG).unlink(missing_ok=True)

    def _journal(self) -> "Journal":
        from memex.store.journal import Journal

        return Journal(self.root)

    def _write_for(self, edit: Edit) -> "Write":
        from memex.store.journal import Write

        target = files.confined(self.root, edit.path)
        require_writable(self.root, edit.path)
        old = files.read_bytes(target)
        if (None if old is None else files.decode(old)) != edit.before:
            raise _StaleError(edit.path)
        encoding = (edit.encoding or "utf-8") if old is None else files.encoding_of(old)
        new = None if edit.after is None else files.encode(edit.after, encoding)
        return Write(edit.path, old, new)

    def _spare_catalog(self, stack: ExitStack) -> Path | None:
        """For a read-only memex, one in the user's cache folder, with its lock taken."""
        from platformdirs import user_cache_path

        name = scan.digest(os.path.realpath(self.root)).hex()
        folder = user_cache_path("memex", appauthor=False) / name
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            stack.enter_context(locked(folder / "lock", self._limits.lock_timeout))
        except (OSError, LockTimeoutError) as error:
            logger.info("No catalog can be kept in %s: %r", folder, error)
            return None
        return folder / "catalog.db"

    def _ask(self, question: Callable[[Catalog], T], path: Path | None, *, keep: bool) -> T:
        """Try the stored catalog, then a new one in its place, then a temporary one."""
        if path and (keep or path.exists()):
            for _ in range(2 if keep else 1):
                try:
                    return self._ask_database(question, str(path), keep=keep)
                except CatalogError as error:
                    logger.info("Rebuilding the catalog, which cannot be used: %s", error)
                    if keep:
                        _discard(path)
        logger.debug("Using a temporary catalog")
        try:
            return self._ask_database(question, _TEMPORARY, keep=False)
        except CatalogError as error:
            raise StoreError(
                f"Could not build a catalog of the memex: {error}. Nothing was changed.",
                "Check the free space there and in the temporary folder, and try again.",
            ) from error

    def _ask_database(self, question: Callable[[Catalog], T], name: str, *, keep: bool) -> T:
        with closing(connect(name)) as connection:
            database = Database(connection)
            database.run("BEGIN")
            with closing(Catalog(self.root, connection)) as catalog:
                read_settings(catalog)  # Refuses a newer format before anything is made of it.
                answer = question(catalog)
            database.run("COMMIT" if keep else "ROLLBACK")
            return answer

    @contextmanager
    def _lock(self) -> Iterator[None]:
        path = files.confined(self.root, _LOCK)
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with locked(path, self._limits.lock_timeout):
                ignore = files.confined(self.root, _IGNORE)
                if not files.read_bytes(ignore):
                    with suppress(OSError):  # A full disk must not keep recovery from running.
                        ignore.write_bytes(b"*\n")
                yield
        except LockTimeoutError as error:
            raise StoreError(
                f"Another command has held the memex for {self._limits.lock_timeout:g} s.",
                f"Let it finish, or wait longer by setting {variable('lock_timeout')}.",
            ) from error

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            where = f" ({error.filename2 or error.filename})" if error.filename else ""
            is_pending = os.path.isdir(self.root / layout.STATE) and self._journal().is_pending
            state = "The next command will sort it out" if is_pending else "Nothing was changed"
            is_full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
            raise StoreError(
                f"Could not use the memex at {self.root}: {error.strerror or error}{where}."
                f" {state}.",
                "Free some space and try again."
                if is_full
                else "Check the path and its permissions, and try again.",
            ) from error


def require_writable(root: Path, path: str) -> None:
    if not files.is_writable(root, path):
        raise StoreError(
            f"{path} is read-only or is no ordinary file, so nothing was written.",
            "Make it a writable file, and try again.",
        )


def _discard(catalog: Path) -> None:
    try:
        catalog.with_name(f"{catalog.name}-journal").unlink(missing_ok=True)
        catalog.unlink(missing_ok=True)
    except OSError as error:
        logger.info("Could not delete the catalog: %s", error)


def _refuse_conflicts(changeset: Changeset | None) -> None:
    """A line written between git's marks is lost with the side that the user then drops."""
    from memex.markup.pages import Page

    for edit in changeset.net_edits() if changeset else ():
        is_rewritten = layout.is_page(edit.path) and edit.after is not None
        if is_rewritten and edit.before and (line := Page(edit.before).conflict_mark):
            if (
                changeset
                and changeset.operation in ("audit", "undo")
                and not Page(edit.after or "").conflict_mark
            ):
                continue  # It settles the conflict.
            raise StoreError(
                f"{edit.path} holds merge-conflict marks at line {line}, so nothing was written.",
                "Resolve the merge, which `memex audit --fix` can mostly do, and try again.",
            )
