"""Where a page's paragraphs, code and comments stand. In the last two, nothing is a link."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

from memex.markup.fences import end_of_fence
from memex.markup.passages import block_parser
from memex.text.strings import split_lines

BULLET = re.compile(r"[ \t]*[-*+][ \t]+")
LIST_ITEM = re.compile(r"[ \t]*(?:[-*+]|\d+[.)])[ \t]")

# What can open neither a block of another kind nor a link definition.
_WORDS = (
    r'(?:[*_]?[^\W\d_]|"|\[[^\[\]\\\r\n]*+(?:\\[^\r\n][^\[\]\\\r\n]*+)*\](?!:)|\[\^\w+\]: "\w+ \w)'
    r"[^\r\n]*+"
)
# A heading, a comment, an empty line, or such words: alone, after a bullet or in a quote.
_PLAIN_LINE = re.compile(
    rf"(?:(?P<heading>#{{1,6}} [^\r\n]*+)|(?P<mark>|- |  - |> )(?P<words>{_WORDS})"
    r"|<!-- [^<>\r\n]*+(?<=--)>|)(?:\r?\n|\Z)"
)

BLANK = "\x00"

_BLANKING = bytes(code if code == ord("\n") else ord(BLANK) for code in range(256))
_UNESCAPED_TICK = re.compile(r"`(?:(?<!\\`)|(?<=\\\\`))")
_OPENER = re.compile(r"\\[\\`<]|``*|<!--")  # `re` skips ahead only to plain characters.
_BACKTICKS = re.compile(r"`+")


class Span(NamedTuple):
    start: int
    end: int


class BlockSpans(NamedTuple):
    code: list[Span]
    inline: list[Span]  # Every run of inline text: paragraphs, headings and table rows.
    paragraphs: list[Span]


def replaced(text: str, edits: Iterable[tuple[int, int, str]]) -> str:
    """The text with other words from each start to its end. The edits ascend and do not overlap."""
    pieces: list[str] = []
    done = 0
    for start, end, words in edits:
        pieces += text[done:start], words
        done = end
    return "".join(pieces) + text[done:]


def block_spans(markdown: str) -> BlockSpans:
    return plain_block_spans(markdown) or parsed_block_spans(markdown)


def plain_block_spans(markdown: str) -> BlockSpans | None:
    """The same answer thirty times sooner, for text as plain as memex writes it; else None."""
    spans = BlockSpans([], [], [])
    position = 0
    open_mark: str | None = None  # How the paragraph on the line above began.
    while position < len(markdown):
        line = _PLAIN_LINE.match(markdown, position)
        if line is None:
            end = end_of_fence(markdown, position) if markdown[position] in "`~" else None
            if end is None:
                return None
            spans.code.append(Span(position, end))
            position, open_mark = end, None
            continue
        span, mark = Span(*line.span()), line["mark"]
        if open_mark is not None and (mark == "" or mark == open_mark == "> "):
            spans.inline[-1] = spans.paragraphs[-1] = Span(spans.paragraphs[-1].start, span.end)
        else:
            open_mark = mark
            spans.inline.extend([span] if line["heading"] or line["words"] else [])
            spans.paragraphs.extend([span] if line["words"] else [])
        position = span.end
    return spans


def parsed_block_spans(markdown: str) -> BlockSpans:
    offsets = [0, *accumulate(map(len, split_lines(markdown)))]
    spans = BlockSpans([], [], [])
    for token in block_parser().parse(markdown):
        if token.map is None:
            continue
        span = Span(offsets[token.map[0]], offsets[min(token.map[1], len(offsets) - 1)])
        if token.type in ("fence", "code_block"):
            spans.code.append(span)
        elif token.type == "inline":
            spans.inline.append(span)
        elif token.type == "paragraph_open":
            spans.paragraphs.append(span)
    return spans


def plain_line_ends(text: str) -> str:
    """The text with LF for every line end, and every character at its old offset."""
    return text.replace("\r\n", " \n").replace("\r", "\n") if "\r" in text else text


def blanked(text: str) -> str:
    """BLANK for every character but a line feed."""
    return text.encode("ascii", "replace").translate(_BLANKING).decode()


def blank_out(text: str, spans: Iterable[Span]) -> str:
    """Overwrite ascending spans with BLANK, keeping offsets and line breaks."""
    pieces: list[str] = []
    done = 0
    for start, end in spans:
        if end > done:
            start = max(start, done)
            pieces += text[done:start], blanked(text[start:end])
            done = end
    return "".join(pieces) + text[done:]


def without_literals(markdown: str) -> str:
    """The text, offsets kept, with code and comments blanked out and LF line ends."""
    text = plain_line_ends(markdown)
    if (
        "~~~" in text
        or "    " in text
        or "\t" in text
        or ("`" in text and _UNESCAPED_TICK.search(text))
    ):
        blocks = block_spans(markdown)
        text = blank_out(text, blocks.code)
        has_more = "`" in text or "<!--" in text
        return blank_out(text, _inline_literals(text, blocks.inline)) if has_more else text
    return blank_out(text, _inline_literals(text, [])) if "<!--" in text else text


def _inline_literals(text: str, runs: list[Span]) -> Iterator[Span]:
    """Code spans and comments, whichever opens first. A code span ends within its run of text."""
    last_comment_end = text.rfind("-->")
    unclosed: set[tuple[int, str]] = set()
    position = 0
    while opener := _OPENER.search(text, position):
        start, position = opener.span()
        if opener[0] == "<!--":
            if last_comment_end > start:
                position = text.index("-->", start + 1) + 3
            elif start == 0 or text[start - 1] == "\n":
                position = len(text)
            else:
                continue
            yield Span(start, position)
        elif opener[0][0] == "`":
            run = bisect_right(runs, (start, len(text))) - 1
            if run < 0 or (run, opener[0]) in unclosed:
                continue
            closers = _BACKTICKS.finditer(text, position, runs[run].end)
            if closer := next((c for c in closers if c[0] == opener[0]), None):
                position = closer.end()
                yield Span(start, position)
            else:
                unclosed.add((run, opener[0]))
