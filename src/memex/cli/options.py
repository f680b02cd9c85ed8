"""The options that commands share."""

from pathlib import Path

import click

from memex.api import Memex

_ROOT = "memex.root"


def _remember_root(context: click.Context, _: click.Parameter, value: str | None) -> None:
    if value is not None and not value.strip():
        raise click.BadParameter("It is empty; give the path of a folder.")
    # `meta` is shared by the group and its command, so the option may stand before or after it.
    if value is not None:
        context.meta[_ROOT] = value


memex_option = click.option(
    "--memex",
    type=click.Path(readable=False),
    metavar="PATH",
    expose_value=False,
    callback=_remember_root,
    help="The memex to use. By default the nearest from here upward, then $MEMEX_ROOT.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
dry_run_option = click.option("--dry-run", is_flag=True, help="Show the diff; write nothing.")


def open_memex(root: Path | None = None) -> Memex:
    named = root or click.get_current_context().meta.get(_ROOT)
    return Memex(named) if named else Memex.find()
