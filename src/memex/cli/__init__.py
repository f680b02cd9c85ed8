"""The `memex` command: parse, call the library, present."""

import click

from memex.cli.audit import audit
from memex.cli.brief import brief
from memex.cli.curate import merge, remove, rename
from memex.cli.enrich import enrich
from memex.cli.import_ import import_
from memex.cli.init import init
from memex.cli.options import memex_option
from memex.cli.save import save
from memex.cli.status import status
from memex.cli.undo import undo


@click.group(
    commands=[audit, brief, enrich, import_, init, merge, remove, rename, save, status, undo],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@memex_option
@click.version_option(package_name="memex", prog_name="memex")
def main() -> None:
    """Turn what you read into a linked Markdown wiki.

    \b
    Example:
      memex save https://example.org/tides
    """
