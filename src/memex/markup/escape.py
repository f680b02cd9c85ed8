"""Writing a stranger's words into Markdown so that they stay words, code or cells.

A page is edited after it is written: REFs and footnotes are put among its words. So `escape`
leaves nothing that an edit could turn into markup. A converted source is never edited, and people
read it as it is, so `escape_sparingly` leaves whatever is harmless where it stands.
"""

import re
from collections.abc import Sequence

from memex.text.strings import one_line

# A tag, an entity, and the `~~` that strikes text out.
_ALWAYS = r"<(?=[A-Za-z/!?])|&(?=#?\w{1,32};)|~(?=~)"
# Obsidian's `%%comment%%`, `==highlight==` and `^block-id`.
_UNSHOWN = r"(?<=%)%|(?<=\s)\^(?=[A-Za-z0-9-]+(?:\n|\Z))"
_IN_A_NOTE = rf"{_UNSHOWN}|(?<==)=(?=\S)"
# Inside a word an underscore is no emphasis.
_ON_A_PAGE = re.compile(rf"[\\`*\[\]]|(?<![^\W_])_|_(?![^\W_])|{_ALWAYS}|(?<=~)~|{_IN_A_NOTE}")
# A backslash that would escape or break the line, `[[`, `[^1]`, SALP marks and a link's `](`.
_IN_A_SOURCE = rf"\\(?=[!-/:-@\[-`{{-~\n]|\Z)|\[(?=[\[^]|REF:|ANC:)|\](?=\()|{_ALWAYS}|{_UNSHOWN}"
# These mean something only in pairs, and all but the first nothing between two spaces.
_PAIRED = (
    "`",
    r"(?<![ \t\n])\*|\*(?![ \t\n])",
    r"(?<![^\W_])_(?![ \t\n])|(?<![ \t\n])_(?![^\W_])",
    r"(?<==)=(?=[^\s=])|(?<=[^\s=]=)=",
)
_IN_A_PART = re.compile("|".join([_IN_A_SOURCE, *_PAIRED, r"\](?=:)"]))
_IN_A_WHOLE = re.compile(_IN_A_SOURCE)
_PAIRED_MARKS = tuple(map(re.compile, _PAIRED))
_OPENING_UNDERSCORE = re.compile(r"(?<!\w)_")
_MAY_BE_MARKUP = re.compile(r"[`*\\_~\[\]<&%=^]")  # Far quicker to look for.
# Matches up to where the backslash goes: after the number of "1. ", and before anything else.
_BLOCK_START = re.compile(
    r"^(?:\d{1,9}(?=[.)](?:[ \t]|$))|(?="
    r"(?:#{1,6}|[-+*])(?:[ \t]|$)|>"  # A heading, a bullet or a quote.
    r"|[-=][-= ]*+$|[*_][*_ ]{2,}+$|[-:|][-:| ]{2,}+$"  # An underline, a rule or a table's rule.
    r"|\[(?!\^)(?:[^\[\]\\\n]|\\.){1,999}\]:"  # A link definition, which would not be shown.
    r"))",
    re.MULTILINE,
)
# Other tools find these marks even behind a backslash or in code.
SALP_MARK = re.compile(r"(\[(?:REF|ANC)):")
CONFLICT_MARK = r"(?:<{7}|>{7})(?: |$)"  # As git writes it at the start of a line.
_AS_DISPLAY = str.maketrans("[]|", "()/")


def escape(text: str) -> str:
    """One line for a page that reads as `text`, anywhere but at the start of a line."""
    return SALP_MARK.sub(r"\1\\:", _backslashed(_ON_A_PAGE, one_line(text)))


def escape_display(text: str) -> str:
    """The same for a REF's display text, where no escape can save a bracket or a bar."""
    return escape(text.translate(_AS_DISPLAY))


def escape_sparingly(text: str, *, is_whole: bool = False) -> str:
    """A source's words, which read as `text` anywhere but at the start of a line.

    If they are the whole of a paragraph or a cell, no markup beside them can pair with a lone `*`,
    `_` or backtick, which then needs no backslash.
    """
    if not _MAY_BE_MARKUP.search(text):
        return text
    if not is_whole:
        return _backslashed(_IN_A_PART, text)
    text = f" {_backslashed(_IN_A_WHOLE, text)} "
    for mark in _PAIRED_MARKS:
        found = mark.findall(text)
        if len(found) > 1 and (found[0] != "_" or _OPENING_UNDERSCORE.search(text)):
            text = _backslashed(mark, text)
    return text[1:-1]


def escape_line_starts(markdown: str) -> str:
    """Escaped inline Markdown, none of whose lines opens a heading, list, quote or other block."""
    return _BLOCK_START.sub(r"\g<0>\\", markdown)


def code_span(text: str) -> str:
    """Code for a page, or plain words if other tools would find a link in it."""
    if "`" in text or SALP_MARK.search(text) or "[[" in text:
        return escape(text)
    return inline_code(text)


def inline_code(code: str) -> str:
    ticks = _more_backticks(code)
    return f"{ticks} {code} {ticks}" if "`" in code else f"{ticks}{code}{ticks}"


def fenced(code: str, language: str = "") -> str:
    fence = _more_backticks(code).ljust(3, "`")
    return f"{fence}{language}\n{code}\n{fence}"


def table(rows: Sequence[Sequence[str]]) -> str:
    """Cells are one line of Markdown each. The first row is the header, which a table must have.

    Only the header is filled to the table's width: readers fill the other rows themselves.
    """
    cells = [[cell.replace("|", "\\|") for cell in row] for row in rows]
    width = max(map(len, cells))
    cells[0] += [""] * (width - len(cells[0]))
    cells.insert(1, ["---"] * width)
    return "\n".join(f"| {' | '.join(row)} |" for row in cells)


def _backslashed(marks: re.Pattern[str], text: str) -> str:
    return marks.sub(r"\\\g<0>", text)


def _more_backticks(code: str) -> str:
    """A run longer than any in the code."""
    return "`" * (max(map(len, re.findall("`+", code)), default=0) + 1)
