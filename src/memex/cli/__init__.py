"""The `memex` command: parse, call the library, present."""

from collections.abc import Sequence
from importlib import import_module
from typing import Any

import click

from memex.caching import collect_garbage_seldom
from memex.cli import process
from memex.cli.options import memex_option

# Each command with its module, in the order of the help.
_COMMANDS = {
    **{name: name for name in ("init", "status", "save")},
    "import": "import_",
    **{name: name for name in ("brief", "enrich", "search", "show", "ask", "view", "export")},
    "audit": "audit",
    **dict.fromkeys(("rename", "merge", "remove"), "curate"),
    "undo": "undo",
    **dict.fromkeys(("remember", "recall", "forget"), "remember"),
    **{name: name for name in ("capture", "memory", "mcp", "agent", "hook")},
}


class _Commands(click.Group):
    """Loads only the command that is run, since start-up is most of a recall or a search."""

    def main(self, args: Sequence[str] | None = None, *more: Any, **named: Any) -> Any:
        if args is None:
            process.restart_in_utf8()
            process.exit_quickly()
        process.open_closed_streams()
        with process.system_failures_reported():
            return super().main(args, *more, **named)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        # For a name that is unknown, click suggests one of those that are loaded.
        for name in [cmd_name] if cmd_name in _COMMANDS else _COMMANDS:
            module = vars(import_module(f"{__name__}.{_COMMANDS[name]}"))
            self.add_command(module.get(name) or module[_COMMANDS[name]])
        return super().get_command(ctx, cmd_name)


@click.group(
    cls=_Commands,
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
    collect_garbage_seldom()
