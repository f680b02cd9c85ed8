"""Everything that is printed goes through here, so that no title can command a terminal."""

import codecs
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import click

from memex.cli.progress import end_unasked_progress, progress_shown_if_slow
from memex.errors import MemexError, UsageError
from memex.text.strings import one_line, printable

_MOST_LISTED = 100


def say(text: str = "", *, err: bool = False, colour: str | None = None) -> None:
    end_unasked_progress()
    encoding = (sys.stderr if err else sys.stdout).encoding or "utf-8"
    text = printable(text).encode(encoding, "backslashreplace").decode(encoding)
    click.secho(text, err=err, fg=colour)


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        say(f"Warning: {one_line(warning)}", err=True, colour="yellow")


def print_json(value: Any) -> None:
    from dataclasses import fields

    from memex.text.json_text import json_pieces

    def named(result: Any) -> dict[str, Any]:
        return {field.name: getattr(result, field.name) for field in fields(result)}

    # ASCII reads the same whether the reader expects this encoding or, as JSON has it, UTF-8.
    is_ascii = codecs.lookup(sys.stdout.encoding or "utf-8").name != "utf-8"
    for piece in json_pieces(value, default=named, is_ascii=is_ascii):
        click.echo(piece, nl=False)
    click.echo()


def print_diff(diff: str | None) -> None:
    colours = {"+": "green", "-": "red", "@": "cyan"}
    for line in (diff or "").split("\n") if diff else ():
        say(line, colour=colours.get(line[:1]))


def print_field(label: str, values: Iterable[str]) -> None:
    listed = list(values)
    if (more := len(listed) - _MOST_LISTED) > 1:
        listed[_MOST_LISTED:] = [f"… and {more:,} more, which --json lists."]
    for number, value in enumerate(listed):
        say(f"  {'' if number else label:<15}{one_line(value)}")


def scaffold_message(root: object, schema: str | None, *, dry_run: bool) -> str:
    if dry_run:
        return f"Would scaffold a new memex at {root}."
    return f"Scaffolded new memex at {root}. Schema is in {schema}."


@contextmanager
def failures_reported(as_json: bool, blank: Mapping[str, object] | None = None) -> Iterator[None]:
    """Turn a known error into its cause, a next step and an exit status."""
    try:
        with progress_shown_if_slow():
            yield
    except MemexError as error:
        if as_json:
            print_json({**(blank or {}), "status": "failed", "error": str(error)})
        say(f"Error: {one_line(error.message)}", err=True, colour="red")
        say(one_line(error.hint), err=True)
        raise click.exceptions.Exit(2 if isinstance(error, UsageError) else 1) from error
