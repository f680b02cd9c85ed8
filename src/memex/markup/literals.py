"""Code and HTML comments: the parts of a page in which nothing is a link or a heading."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator

from memex.markup.blocks import Span, block_spans

BLANK = "\x00"

_BLANKING = bytes(code if code == ord("\n") else ord(BLANK) for code in range(256))
_UNESCAPED_TICK = re.compile(r"`(?:(?<!\\`)|(?<=\\\\`))")
_OPENER = re.compile(r"\\[\\`<]|`+|<!--")
_BACKTICKS = re.compile(r"`+")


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
