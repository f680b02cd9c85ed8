import sys
from dataclasses import asdict
from functools import partial

import click

from memex.cli import output
from memex.cli.options import dry_run_option, json_option, memex_option, open_memex
from memex.errors import UntitledError
from memex.limits import Limits
from memex.model.results import SaveResult, SaveStatus
from memex.model.source import SourceType

_QUOTES_ONLY = "With no model, memex only quotes its sources; it never puts them in its own words."


@click.command()
@click.argument("source")
@click.option("--title", help="Use this title instead of the source's own.")
@click.option(
    "--type",
    "source_type",
    type=click.Choice([kind.value for kind in SourceType]),
    help="Use this type instead of guessing.",
)
@click.option("--tag", "tags", multiple=True, help="Add a tag. The first one is the domain.")
@click.option("--refresh", is_flag=True, help="Store a saved source again if it has changed.")
@dry_run_option
@json_option
@memex_option
def save(
    source: str,
    title: str | None,
    source_type: str | None,
    tags: tuple[str, ...],
    refresh: bool,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Save a URL, a file or some text, and link it into the wiki.

    SOURCE may be - for standard input.

    \b
    Examples:
      memex save https://example.org/tides
      memex save notes/tides.md --tag oceanography
      pbpaste | memex save - --title "Tide tables"
    """
    with output.failures_reported(as_json, asdict(SaveResult(status=SaveStatus.FAILED))):
        memex = open_memex()
        given = _standard_input() if source == "-" else source
        run = partial(
            memex.save, given, type=source_type, tags=tags, refresh=refresh, dry_run=dry_run
        )
        try:
            result = run(title=title)
        except UntitledError:
            if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
                raise
            result = run(title=click.prompt("Title", err=True))
    output.warn(result.warnings)
    if result.scaffolded:
        output.say(output.scaffold_message(memex.root, result.schema, dry_run=dry_run), err=as_json)
    if as_json:
        output.print_json(result)
    elif result.advice:
        output.say(result.advice)
    else:
        _report(result, dry_run)


def _standard_input() -> bytes:
    """One byte past the limit is enough for the refusal, however much more would come."""
    if sys.stdin is None:
        return b""
    if sys.stdin.isatty():
        output.say("Paste the text, then press Ctrl-D on an empty line.", err=True)
    return sys.stdin.buffer.read(Limits.from_environment().max_download_bytes + 1)


def _report(result: SaveResult, dry_run: bool) -> None:
    output.print_diff(result.diff)
    output.say(f"{'Would save' if dry_run else 'Saved'} {result.type}: {result.title}")
    output.print_field("Raw file", [result.raw or ""])
    output.print_field("Created", result.created or ["none"])
    output.print_field("Updated", result.updated or ["none"])
    output.print_field("Domains", [", ".join(result.domains)])
    output.print_field("Backlinks", [f"{result.backlinks} added"])
    output.print_field("Contradictions", result.contradictions or ["none"])
    if dry_run:
        output.say("Nothing was written.")
    elif result.scaffolded:
        output.say(_QUOTES_ONLY)
