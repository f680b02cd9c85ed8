"""A source as a model reads it: plain text, a block to a line, cut into parts where long."""

import math
import re

from memex.markup.evidence import Evidence
from memex.markup.passages import BlockKind

_MARKS = {BlockKind.HEADING: "# ", BlockKind.ITEM: "- "}
# Nobody quotes the tail of a long address or of encoded data.
_DEAD_WEIGHT = re.compile(r"(https?://[!-~]{50})[!-~]{10,}|([!-~]{100})[!-~]{100,}")
_BOUNDARIES = [re.compile(form) for form in (r"\n", r"[.!?] |[。！？]", r" ")]


def readable_text(markdown: str) -> str:
    """The very words that quotations are checked against, without markup or link targets."""
    lines = (_MARKS.get(block.kind, "") + block.text for block in Evidence(markdown).blocks)
    return _DEAD_WEIGHT.sub(r"\1\2…", "\n".join(lines))


def first_part(text: str, limit: int) -> str:
    """The first of as few parts as will do, of about equal length and at most `limit`."""
    if len(text) <= limit:
        return text
    even_share = len(text) // math.ceil(len(text) / limit)
    for boundary in _BOUNDARIES:
        ends = [found.end() for found in boundary.finditer(text, even_share // 2, limit)]
        ends = [end for end in ends if not _ends_with_heading(text, end)]
        if ends:
            # Ending early could leave more than the other parts can hold.
            return text[: next((end for end in ends if end >= even_share), ends[-1])]
    return text[:limit]


def _ends_with_heading(text: str, end: int) -> bool:
    return text[end - 1] == "\n" and text.startswith("# ", text.rfind("\n", 0, end - 1) + 1)
