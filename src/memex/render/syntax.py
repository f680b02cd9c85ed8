"""The Markdown of a memex as tokens: CommonMark, tables, footnotes, callouts and REFs."""

import re
from collections import Counter
from functools import cache
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, reference
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin

from memex.markup.refs import ANY_ANCHOR, REF, WIKILINK, find_links

_CALLOUT = re.compile(r"\[!(\w{1,20})\][+-]?[ \t]*(.*)\n?")
_BARE_URL = re.compile(r"https?://[^\s<>\"“”\ufdd0-\ufdd2]*[\w/=]")


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:  # noqa: N802
        """Every link is parsed, so that one that must not be followed can be shown as dead."""
        return True


@cache
def parser() -> MarkdownIt:
    markdown = _Parser("commonmark").enable(["table", "strikethrough"])
    markdown.use(footnote_plugin, inline=False, move_to_end=False)
    markdown.inline.ruler.before("link", "salp", _salp)
    markdown.block.ruler.at("reference", _link_definition)
    markdown.core.ruler.after("block", "html_as_prose", _html_as_prose)
    markdown.core.ruler.after("html_as_prose", "callouts", _callouts)
    markdown.core.ruler.push("bare_urls", _bare_urls)
    return markdown


def _salp(state: StateInline, silent: bool) -> bool:
    """In a raw file, a REF is text."""
    if state.src[state.pos] != "[" or state.env["is_raw"]:
        return False
    patterns = (REF, WIKILINK, ANY_ANCHOR)
    found = (pattern.match(state.src, state.pos, state.posMax) for pattern in patterns)
    match = next(filter(None, found), None)
    links = find_links(match[0]) if match else []
    if match is None or (match.re is WIKILINK and not links):
        return False
    if links and not silent:
        token = state.push("ref", "", 0)
        token.info = links[0].slug
        token.content = (match["display"] or "" if links[0].kind else _words(match[0])).strip()
    state.pos = match.end()
    return True


def _link_definition(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """`[REF:…]: word` would be taken for one, and vanish."""
    is_ref = state.src.startswith("[REF:", state.bMarks[line] + state.tShift[line])
    return not is_ref and reference(state, line, end, silent)


def _words(wikilink: str) -> str:
    return wikilink[2:-2].rpartition("|")[2]


def _html_as_prose(state: StateCore) -> None:
    tokens: list[Token] = []
    for token in state.tokens:
        tokens += _paragraph(token.content.strip()) if token.type == "html_block" else [token]
    state.tokens = tokens


def _callouts(state: StateCore) -> None:
    tokens: list[Token] = []
    for token in state.tokens:
        opens_quote = token.type == "inline" and tokens[-2:-1] and tokens[-2].tag == "blockquote"
        if opens_quote and tokens[-2].nesting > 0 and (match := _CALLOUT.match(token.content)):
            tokens[-2].attrSet("class", f"callout callout-{match[1].lower()}")
            title = _paragraph(match[2] or match[1].capitalize())
            title[0].attrSet("class", "callout-title")
            tokens[-1:-1] = title
            token.content = token.content[match.end() :]
        tokens.append(token)
    state.tokens = tokens


def _bare_urls(state: StateCore) -> None:
    for inline in state.tokens:
        if inline.children and "://" in inline.content:
            children: list[Token] = []
            seen: Counter[str] = Counter()
            for child in inline.children:
                seen[child.type] += 1
                is_plain = child.type == "text" and seen["link_open"] == seen["link_close"]
                children += _with_links(child.content) if is_plain else [child]
            inline.children = children


def _with_links(text: str) -> list[Token]:
    cuts = [0, *(cut for url in _BARE_URL.finditer(text) for cut in url.span()), len(text)]
    tokens = []
    for number, (start, end) in enumerate(pairwise(cuts)):
        words = Token("text", "", 0, content=text[start:end])
        opening = Token("link_open", "a", 1, attrs={"href": words.content})
        tokens += [opening, words, Token("link_close", "a", -1)] if number % 2 else [words]
    return tokens


def _paragraph(markdown: str) -> list[Token]:
    return [
        Token("paragraph_open", "p", 1, block=True),
        Token("inline", "", 0, content=markdown, children=[]),
        Token("paragraph_close", "p", -1, block=True),
    ]
