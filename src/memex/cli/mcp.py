from importlib.util import find_spec
from pathlib import Path

import click

from memex.cli import output
from memex.cli.options import memex_option, open_memex
from memex.errors import SettingsError
from memex.extras import how_to_install


@click.command()
@click.option(
    "--allow-private", is_flag=True, help="Let the agent fetch from this machine and its network."
)
@click.option(
    "--allow-folder",
    "folders",
    type=click.Path(path_type=Path),
    multiple=True,
    metavar="DIR",
    help="Let the agent read files here, as well as in the working folder. May be repeated.",
)
@memex_option
def mcp(allow_private: bool, folders: tuple[Path, ...]) -> None:
    """Serve the memex to an AI agent over MCP, on standard input and output.

    The agent starts this command itself; `memex agent install` tells it how.

    \b
    Example:
      memex mcp --memex ~/wiki --allow-folder ~/Downloads
    """
    with output.failures_reported(as_json=False):
        if find_spec("mcp") is None:
            raise SettingsError(
                "`memex mcp` needs the MCP SDK, which is not installed.",
                how_to_install("mcp"),
            )
        from memex.server.mcp.app import build_server

        server = build_server(open_memex().root, folders, allow_private=allow_private)
    server.run()
