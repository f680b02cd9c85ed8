import sys
import threading

import click

from memex.cli import output
from memex.cli.options import memex_option, open_memex


@click.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="PORT",
    help="The port; 0 picks a free one. By default 8945, or a free one if that is busy.",
)
@click.option("--no-open", is_flag=True, help="Do not open a browser.")
@memex_option
def view(port: int | None, no_open: bool) -> None:
    """Read the memex in a browser, on 127.0.0.1, until Ctrl-C.

    \b
    Example:
      memex view --port 8000 --no-open
    """
    import webbrowser

    from memex.server.web.serve import serve

    def announce(address: str) -> None:
        output.say(f"Serving the memex at {address} (Ctrl-C stops it)")
        if not no_open and sys.stdout.isatty():
            # A browser that runs in the terminal returns only when it is closed.
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    with output.failures_reported(as_json=False):
        serve(open_memex(), port, announce)
