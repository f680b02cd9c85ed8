"""Secrets that a request carries: in its headers, or in the arguments of a well-known command."""

import re
from collections.abc import Iterator

from memex.redaction import values
from memex.redaction.values import Span

_HEADERS = (
    re.compile(r"authorization\\?[\"']?\]? ?[:=,] ?\\?[\"']?(?:[a-z-]{3,12} )?([\w.~+/=:-]{8,})"),
    re.compile(r"bearer ([\w.~+/=-]{11,}[\w=])", re.ASCII),
)
_COOKIE = re.compile(
    r"""cookie\\?["']?: ?\\?["']?([\w.-]{1,80}=[^\s;"'\\]++(?:; ?[\w.-]+=[^\s;"'\\]*)*)"""
)
_ARGUMENT = r"""("[^"\n]{1,200}"|'[^'\n]{1,200}'|[^\s"'`\\-][^\s"'`\\]{0,200})"""
_COMMANDS = [
    re.compile(command + _ARGUMENT)
    for command in (
        r"mysql[^\n|;]{0,200}? -p(?!\d+:\d)",
        r"sshpass -p ?",
        r"docker login[^\n|;]{0,200}? -p ",
        r"redis-cli[^\n|;]{0,200}? -a ",
        r"""curl(?= )[^\n|;]{0,200}? (?:-u ?|--user[ =])["']?[^\s:]{1,100}:""",
        r"IDENTIFIED BY (?=')",
    )
]


def find(text: str, lower: str) -> Iterator[Span]:
    yield from _in_headers(text, lower)
    yield from _in_commands(text)


def _in_headers(text: str, lower: str) -> Iterator[Span]:
    for header in _HEADERS:
        for found in header.finditer(lower):
            value = text[slice(*found.span(1))]
            is_basic = "basic " in found[0] and not values.is_words(value)
            if not values.is_placeholder(value) and (
                is_basic or (values.looks_generated(value) and not values.is_code(value))
            ):
                yield found.span(1)
    for found in _COOKIE.finditer(lower):
        crumbs = [each.partition("=")[2] for each in text[slice(*found.span(1))].split(";")]
        if any(values.looks_generated(each, 6) and "<<" not in each for each in crumbs):
            yield found.span(1)


def _in_commands(text: str) -> Iterator[Span]:
    for command in _COMMANDS:
        for found in command.finditer(text):
            if not values.is_placeholder(found[1].strip("\"'")):
                yield found.span(1)
