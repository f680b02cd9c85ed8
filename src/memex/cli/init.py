from pathlib import Path

import click

from memex.cli import output
from memex.cli.options import dry_run_option, json_option, memex_option, open_memex


@click.command()
@click.argument("folder", metavar="[DIR]", required=False, type=click.Path(path_type=Path))
@dry_run_option
@json_option
@memex_option
def init(folder: Path | None, dry_run: bool, as_json: bool) -> None:
    """Make a memex, or restore the index, log and folders of one.

    \b
    Example:
      memex init ~/wiki
    """
    with output.failures_reported(as_json):
        result = open_memex(folder).init(dry_run=dry_run)
    output.warn(result.warnings)
    if as_json:
        return output.print_json(result)
    output.print_diff(result.diff)
    if result.scaffolded:
        return output.say(output.scaffold_message(result.root, result.schema, dry_run=dry_run))
    output.say(f"There is a memex at {result.root} already.")
    output.print_field("To create" if dry_run else "Created", result.created)
    return output.print_field("To update" if dry_run else "Updated", result.updated)
