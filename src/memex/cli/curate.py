"""`rename`, `merge`, `remove`, `rebuild` and `undo`."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import click

from memex.cli import output
from memex.cli.options import common_options, dry_run_option, json_option, open_memex

if TYPE_CHECKING:
    from memex.api import Memex
    from memex.values.results import Change, CurationResult

_UNDONE_IN_PART = (
    "A large change may be only partly undone. If `memex undo --list` shows it, undo it again."
)


@click.command()
@click.argument("slug")
@click.argument("title")
@click.option(
    "--type", "kind", type=click.Choice(["person", "concept"]), help="Change the page's type too."
)
@dry_run_option
@json_option
@common_options
def rename(slug: str, title: str, kind: str | None, dry_run: bool, as_json: bool) -> None:
    """Give a page a new title and slug, and move its links.

    The old title becomes an alias. With --type, the title may stay the same.

    \b
    Examples:
      memex rename william-thomson "Lord Kelvin"
      memex rename lloyds "Lloyds" --type concept
    """
    _run(lambda memex: memex.rename(slug, title, type=kind, dry_run=dry_run), as_json)


@click.command()
@click.argument("slug")
@click.argument("into", metavar="INTO_SLUG")
@dry_run_option
@json_option
@common_options
def merge(slug: str, into: str, dry_run: bool, as_json: bool) -> None:
    """Fold one person's or concept's page into another.

    Claims, sources, aliases and your own words all move, and later saves follow.

    \b
    Example:
      memex merge william-thomson lord-kelvin
    """
    _run(lambda memex: memex.merge(slug, into, dry_run=dry_run), as_json)


@click.command()
@click.argument("slugs", metavar="SLUG...", nargs=-1, required=True)
@dry_run_option
@json_option
@common_options
def remove(slugs: tuple[str, ...], dry_run: bool, as_json: bool) -> None:
    """Take out a source with all that rests on it, or another page.

    A person or concept that is removed is not made again by later saves.

    \b
    Example:
      memex remove how-tide-tables-are-made --dry-run
    """
    _run(lambda memex: memex.remove(*slugs, dry_run=dry_run), as_json)


@click.command()
@click.argument("slugs", metavar="[SLUG]...", nargs=-1)
@click.option(
    "--reconvert", is_flag=True, help="First read the kept PDFs and other originals again."
)
@dry_run_option
@json_option
@common_options
def rebuild(slugs: tuple[str, ...], reconvert: bool, dry_run: bool, as_json: bool) -> None:
    """Compose pages again from all the stored sources.

    Pages that the sources do not earn go, and duplicates are joined. Your own words, a writer's
    claims, renames and merges all stay. It needs no network.

    \b
    Examples:
      memex rebuild --dry-run
      memex rebuild harmonic-analysis
    """
    from memex.cli.progress import progress_shown

    def with_progress(memex: Memex) -> CurationResult:
        with progress_shown("Reading the wiki") as progress:
            return memex.rebuild(*slugs, reconvert=reconvert, dry_run=dry_run, progress=progress)

    _run(with_progress, as_json)


def _run(operation: Callable[[Memex], CurationResult], as_json: bool) -> None:
    from dataclasses import asdict

    from memex.values.results import CurationResult

    with output.failures_reported(as_json, asdict(CurationResult())):
        result = operation(open_memex())
    output.warn(result.warnings)
    if as_json:
        output.print_json(result)
        return
    output.print_diff(result.diff)
    output.print_field("Created", result.created)
    output.print_field("Updated", result.updated)
    output.print_field("Deleted", result.deleted)
    if result.diff is not None:
        output.say("Nothing was written.")
    elif result.created or result.updated or result.deleted:
        output.say("Done. `memex undo` takes it back.")
    else:
        output.say("There was nothing to change.")


@click.command()
@click.argument("change_id", metavar="[ID]", required=False, type=int)
@click.option("--list", "list_only", is_flag=True, help="Show what can be undone.")
@dry_run_option
@json_option
@common_options
def undo(change_id: int | None, list_only: bool, dry_run: bool, as_json: bool) -> None:
    """Take back the last change, or the one with this ID.

    Every byte but the log is restored. If that would lose a later edit, nothing is. Filed answers
    and what a hook wrote are taken back only by their ID.

    \b
    Examples:
      memex undo
      memex undo --list
    """
    if list_only and change_id is not None:
        raise click.UsageError("Give an ID or --list, not both.")
    with output.failures_reported(as_json):
        if list_only:
            return _list(open_memex().changes(), as_json)
        try:
            result = open_memex().undo(change_id, dry_run=dry_run)
        except KeyboardInterrupt:
            output.warn([] if dry_run else [_UNDONE_IN_PART])
            raise
    output.warn(result.warnings)
    if as_json:
        return output.print_json(result)
    output.print_diff(result.diff)
    output.say(f"{'Would undo' if dry_run else 'Undid'} {_describe(result.undone)}")
    output.print_field("Deleted", result.deleted)
    return output.print_field("Restored", (*result.created, *result.updated))


def _list(changes: list[Change], as_json: bool) -> None:
    if as_json:
        output.print_json({"changes": changes})
    else:
        output.say("\n".join(map(_describe, changes)) or "There is nothing to undo.")


def _describe(change: Change) -> str:
    return f"{change.id}: {change.date} {change.operation} | {change.title}"
