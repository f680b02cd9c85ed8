"""The `memory` group."""

from pathlib import Path

import click

from memex.cli import output
from memex.cli.memory_transfer import export_memories, import_memories
from memex.cli.options import dry_run_option, json_option, memex_option, open_memory, scope_options
from memex.cli.remember import print_memories


@click.group(commands=[export_memories, import_memories])
@memex_option
def memory() -> None:
    """List, sync, import and export memories.

    \b
    Example:
      memex memory list --type rule
    """


@memory.command("list")
@click.option("--type", "kind", help="Only memories of this type.")
@click.option("--tag", "tags", multiple=True, help="Only those with this tag.")
@click.option("--all", "deprecated", is_flag=True, help="Deprecated ones too.")
@scope_options
@json_option
@memex_option
def list_memories(
    kind: str | None, tags: tuple[str, ...], deprecated: bool, scope: str | None, as_json: bool
) -> None:
    """List the memories of this memex and of your own.

    \b
    Example:
      memex memory list --type rule
    """
    with output.failures_reported(as_json, {"memories": []}):
        found = open_memory().memories(type=kind, tags=tags, scope=scope, all=deprecated)
    print_memories(found, as_json, "Nothing is remembered yet.")


@memory.command()
@click.option("--file", type=click.Path(path_type=Path), help="Instead of CLAUDE.md or AGENTS.md.")
@click.option("--budget", type=int, metavar="N", help="The block's size in characters (4,000).")
@click.option("--auto/--no-auto", default=None, help="Whether to sync again on every change.")
@scope_options
@dry_run_option
@json_option
@memex_option
def sync(
    file: Path | None,
    budget: int | None,
    auto: bool | None,
    scope: str | None,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Keep a block of rules and facts in CLAUDE.md or AGENTS.md current.

    \b
    Example:
      memex memory sync --auto
    """
    with output.failures_reported(as_json):
        result = open_memory().sync_memories(
            file=file, budget=budget, auto=auto, scope=scope, dry_run=dry_run
        )
    if as_json:
        output.print_json(result)
        return
    output.print_diff(result.diff)
    verb = "Already current:" if not result.changed else "Would write" if dry_run else "Wrote"
    rest = f"; no room for {result.left_out} more" if result.left_out else ""
    output.say(f"{verb} {', '.join(result.files)} ({result.memories} shown{rest}).")
