"""The `memex` command: parse, call the library, present."""

import click

from memex.cli.agent import agent
from memex.cli.ask import ask
from memex.cli.audit import audit
from memex.cli.brief import brief
from memex.cli.capture import capture
from memex.cli.curate import merge, remove, rename
from memex.cli.enrich import enrich
from memex.cli.export import export
from memex.cli.hook import hook
from memex.cli.import_ import import_
from memex.cli.init import init
from memex.cli.mcp import mcp
from memex.cli.memory import memory
from memex.cli.options import memex_option
from memex.cli.remember import forget, recall, remember
from memex.cli.save import save
from memex.cli.search import search
from memex.cli.show import show
from memex.cli.status import status
from memex.cli.undo import undo
from memex.cli.view import view


@click.group(
    commands=[
        *(init, status, save, import_, brief, enrich),
        *(search, show, ask, view, export),
        *(audit, rename, merge, remove, undo),
        *(remember, recall, forget, capture, memory),
        *(mcp, agent, hook),
    ],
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
