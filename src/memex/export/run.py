"""`export`: write the wiki to a folder in another format."""

import logging
from collections.abc import Callable
from pathlib import Path

from memex.errors import UsageError
from memex.export.contents import Contents
from memex.export.folder import ExportFolder
from memex.export.formats import EXPORTS, NAMES
from memex.progress import tracked
from memex.store.catalog import Catalog
from memex.store.store import Store
from memex.text.strings import one_line
from memex.values import layout
from memex.values.findings import AuditResult
from memex.values.results import ExportResult

logger = logging.getLogger(__name__)

_NAMED_IN_A_WARNING = 5


def export(
    store: Store, format: str, directory: Path, *, audit: Callable[[], AuditResult], dry_run: bool
) -> ExportResult:
    chosen = next((each for each in EXPORTS if format == each.NAME), None)
    if chosen is None:
        raise UsageError(f"{format!r} is no format.", f"Use one of: {', '.join(NAMES)}.")
    folder = ExportFolder(directory, store.root, dry_run=dry_run)
    logger.debug("Exporting as %s to %s", format, folder.path)
    # Before the catalog is opened, since the audit takes the lock itself.
    findings = audit().findings if chosen.NEEDS_AUDIT else ()

    def write(catalog: Catalog) -> ExportResult:
        contents = Contents(catalog, store.root, findings)
        changes = folder.fill(tracked(chosen.files(contents), len(contents.paths)))
        warnings = (
            *_warning("Left out, as unreadable or outside the memex", contents.left_out),
            *_warning("Links that lead nowhere became plain words in", contents.with_dead_links),
            *_warning("Left alone, as added or edited by someone else", changes.kept),
        )
        return ExportResult(
            format=chosen.NAME,
            directory=str(folder.path),
            pages=sum(layout.is_page(p) and p not in contents.left_out for p in catalog.stamps),
            created=tuple(changes.created),
            updated=tuple(changes.updated),
            deleted=tuple(changes.deleted),
            kept=tuple(sorted(changes.kept)),
            warnings=warnings,
        )

    return store.read(write, leave_no_trace=dry_run)


def _warning(what: str, paths: set[str]) -> list[str]:
    named = sorted(paths)[:_NAMED_IN_A_WARNING]
    more = f" and {len(paths) - len(named)} more" if len(paths) > len(named) else ""
    return [f"{what}: {one_line(', '.join(named))}{more}."] if paths else []
