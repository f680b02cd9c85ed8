"""Quotations on a page: how they are written, and how they are found again."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from memex.markup.escape import escape
from memex.markup.literals import Span
from memex.markup.pages import Page
from memex.markup.refs import REF, Ref, visible_text

_BULLET = r"[ \t]*[-*+][ \t]+"
GROUP_HEAD = re.compile(rf"^{_BULLET}(?=\[REF:mx-source:){REF.pattern}.*:[ \t]*$", re.MULTILINE)
BARE_ROW = re.compile(rf"^{_BULLET}{REF.pattern}[ \t]*$", re.MULTILINE)
_QUOTATION = re.compile(
    rf'(?P<lead>{_BULLET}|\[\^[^\]\s]+\]:[ \t]*|)"(?P<words>.+)"(?: — {REF.pattern})?[ \t]*'
)
_LINE = re.compile(r".*\n|.+")


@dataclass(frozen=True, slots=True)
class Quotation:
    """A line of a page that is a quotation and nothing else."""

    markdown: str
    source: str | None  # The slug that it cites, itself or through its group.
    line: Span

    @property
    def words(self) -> str:
        return visible_text(self.markdown)


def quoted(markdown: str) -> str:
    """Put Markdown in straight quotes. Those inside it turn curly, so that its end is plain."""
    opened = re.sub(r'(?<![^\s(\[—])"', "“", markdown)
    return '"' + opened.replace('"', "”") + '"'


def lone_quotation(markdown: str, source: Ref) -> str:
    return f"{quoted(markdown)} — {source}"


def quotation_group(source: Ref, byline: str, quotations: Sequence[str]) -> list[str]:
    """The byline may not be empty: `[REF:…]:` alone would be read as a link definition."""
    rows = [f"  - {quoted(markdown)}" for markdown in quotations]
    return [f"- {source}, {escape(byline)}:", *rows] if rows else []


def find_quotations(page: Page) -> Iterator[Quotation]:
    group: str | None = None
    for line in _LINE.finditer(page.live, page.front.end):
        content = line[0].rstrip("\n")
        if head := GROUP_HEAD.match(content):
            group = head["slug"]
            continue
        if content.strip() and not content[0].isspace():
            group = None
        if match := _QUOTATION.fullmatch(content):
            first, last = (line.start() + offset for offset in match.span("words"))
            yield Quotation(page.text[first:last], match["slug"] or group, Span(*line.span()))
