"""Rewriting the targets of a Markdown text's links, and nothing else in it."""

import re
from collections.abc import Callable
from itertools import groupby

from memex.markup.passages import block_parser

_TARGET = re.compile(
    r"""\\. | (?<!`)(?P<ticks>`++)(?:(?!\n\n).){1,1000}?(?<!`)(?P=ticks)(?!`)  # Not links.
    | \]\([ ]{0,9}(?:<(?P<angled>[^<>\n]{1,2000})>|(?P<inline>[^\s<)][^\s)]{0,2000}+)(?=[\s)]))
    | ^[ ]{0,3}\[(?!\^)[^\]\n]{1,200}\]:[ ]{0,9}<?(?P<defined>[^\s<>]++)(?=>?[ ]*+(?:$|["'(]))
    | <(?:a|img|source|video)\s[^<>]{0,500}?(?<![\w-])(?:href|src|srcset)=["']?
      (?P<tagged>[^\s"'<>]++)""",
    re.VERBOSE | re.MULTILINE | re.DOTALL | re.IGNORECASE,
)


def with_absolute_links(markdown: str, absolute: Callable[[str], str]) -> str:
    def rewritten(found: re.Match[str]) -> str:
        name = found.lastgroup
        if name is None or name == "ticks":
            return found[0]
        before = found.string[found.start() : found.start(name)]
        return before + absolute(found[name]) + found.string[found.end(name) : found.end()]

    code: set[int] = set()
    for token in block_parser().parse(markdown):
        if token.type in ("fence", "code_block") and token.map:
            code.update(range(*token.map))
    parts = []
    for is_code, lines in groupby(enumerate(markdown.split("\n")), lambda line: line[0] in code):
        text = "\n".join(line for _, line in lines)
        parts.append(text if is_code else _TARGET.sub(rewritten, text))
    return "\n".join(parts)
