import click

from memex.cli import output
from memex.cli.options import json_option, memex_option, open_memex


@click.command()
@click.argument("slug")
@json_option
@memex_option
def show(slug: str, as_json: bool) -> None:
    """Read a page in the terminal, with the pages that link to it.

    A title, an alias, a path or a memory's key will do for SLUG.

    \b
    Examples:
      memex show harmonic-analysis
      memex show "William Thomson"
    """
    with output.failures_reported(as_json):
        page = open_memex().show(slug)
    output.warn(page.warnings)
    if as_json:
        output.print_json(page)
    else:
        from memex.cli.terminal import print_page

        print_page(page)
