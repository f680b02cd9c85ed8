"""The text of the index: rows under headings, edited a line at a time."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass

from memex.markup.escape import escape, escape_display
from memex.markup.pages import Page
from memex.markup.refs import Ref, find_links, link_name
from memex.markup.slugs import slugify
from memex.model.page import PageInfo
from memex.text import shorten, split_lines

STUBS = "Stubs"
_DASH = " — "
_ROOM = 79 - len(_DASH)  # For the display text and the description together.

_HEADING = re.compile(r"#{2,6} ")
_BULLET = re.compile(r"[ \t]*(?:[-*+]|\d+[.)])[ \t]")
_MARKDOWN_LINK = re.compile(r"\]\((?:\./)?([^()\s/:]+)\.md\)")
# An older date at the end of a row is a fact about its subject, not the day of an edit.
_ROW_DATE = re.compile(r"\(20\d\d-\d\d-\d\d\)(?=\s*$)")
_DESCRIPTION = re.compile(rf"\]{_DASH}(.*?)(?: \(\d{{4}}-\d\d-\d\d\))?\s*$")
_LAST_UPDATED = re.compile(r"^(\W{0,4}Last updated:\W{0,4})\d{4}-\d\d-\d\d", re.IGNORECASE)


def new_index(date: str) -> str:
    return (
        f"# Memex Index\n\nLast updated: {date}\n\n"
        "<!-- One row for each page, under the heading of its domain: a reference to the page,\n"
        "a dash, a few words on what it is, and in brackets the date when it last changed. -->\n"
    )


def headings_in(index: str) -> list[str]:
    return [heading.strip() for heading in re.findall(r"\n#{2,6} (.*)", index)]


def room_for_description(page: PageInfo) -> int:
    return _ROOM - len(page.title)


def render_row(page: PageInfo, description: str, date: str) -> str:
    """A title that leaves no room is shortened. The description never is."""
    display = escape_display(shorten(page.title, _ROOM - len(description)))
    return f"- {Ref(page.kind, page.slug, display)}{_DASH}{escape(description)} ({date})"


def description_of(row: str) -> str:
    match = _DESCRIPTION.search(row)
    return match[1] if match else ""


def redated(row: str, date: str) -> str:
    return _ROW_DATE.sub(f"({date})", row)


def listed_slugs(live_line: str) -> list[str]:
    """The pages that a line links to. An older index may do so with Markdown links."""
    slugs = [link.slug for link in find_links(live_line)]
    if "](" in live_line:
        slugs += [link_name(name) for name in _MARKDOWN_LINK.findall(live_line)]
    return slugs


@dataclass(frozen=True, slots=True)
class Row:
    text: str
    heading: str


class Index:
    """An index being edited. Lines that are not asked for stay as they are."""

    def __init__(self, text: str) -> None:
        page = Page(text)
        self._line_end = page.line_end
        self._lines = split_lines(text)
        # The same lines with code and comments blanked out, kept in step.
        self._live = page.live.split("\n")[: len(self._lines)]
        self._headings = [i for i, line in enumerate(self._live) if _HEADING.match(line)]

    def __str__(self) -> str:
        return "".join(self._lines)

    def listed(self) -> Iterator[tuple[int, str]]:
        """Every link, as its line number and its slug."""
        for number, line in enumerate(self._live, 1):
            for slug in listed_slugs(line):
                yield number, slug

    def row(self, slug: str) -> Row | None:
        number = self._find(slug)
        if number is None:
            return None
        above = bisect_left(self._headings, number)
        heading = self._title(self._headings[above - 1]) if above else ""
        return Row(self._lines[number].rstrip("\r\n"), heading)

    def replace(self, slug: str, row: str) -> None:
        if (number := self._find(slug)) is not None:
            old = self._lines[number]
            self._lines[number], self._live[number] = row + old[len(old.rstrip("\r\n")) :], row

    def remove(self, slug: str) -> None:
        if (number := self._find(slug)) is not None:
            self._splice(number, number + 1, [])

    def add(self, heading: str, rows: dict[str, str]) -> None:
        """Add rows, given by slug, in alphabetical order as far as the section has one."""
        start, end = self._section(heading) or self._new_section(heading)
        end = next((i for i in range(start, end) if self._live[i].startswith(("---", "***"))), end)
        last = max(i for i in range(start, end) if self._lines[i].strip()) + 1
        bullets = [i for i in range(start + 1, end) if self._live[i][:2] in ("- ", "* ", "+ ")]
        places: dict[int, list[str]] = {}
        for slug in sorted(rows):
            place = bisect_left(bullets, [slug], key=lambda i: listed_slugs(self._live[i])[:1])
            places.setdefault(bullets[place] if place < len(bullets) else last, []).append(
                rows[slug]
            )
        for number in sorted(places, reverse=True):
            self._splice(number, number, places[number])

    def drop_if_empty(self, heading: str) -> None:
        if section := self._section(heading):
            start, end = section
            if not any(line.strip() for line in self._lines[start + 1 : end]):
                is_last = end == len(self._lines) and not self._lines[start - 1].strip()
                self._splice(start - is_last, end, [])

    def set_date(self, date: str) -> None:
        for number in range(self._headings[0] if self._headings else len(self._lines)):
            if _LAST_UPDATED.match(self._live[number]):
                self._lines[number] = _LAST_UPDATED.sub(rf"\g<1>{date}", self._lines[number])
                return

    def _find(self, slug: str) -> int | None:
        """A page's row is the first line whose first link is to it, a list row before any other."""
        holding = (i for i, line in enumerate(self._live) if slug in line or "[[" in line)
        numbers = [i for i in holding if listed_slugs(self._live[i])[:1] == [slug]]
        return min(numbers, key=lambda i: not _BULLET.match(self._live[i]), default=None)

    def _title(self, number: int) -> str:
        return self._lines[number].lstrip("#").strip()

    def _section(self, heading: str) -> tuple[int, int] | None:
        for start, end in zip(
            self._headings, [*self._headings[1:], len(self._lines)], strict=False
        ):
            if slugify(self._title(start)) == slugify(heading):
                return start, end
        return None

    def _new_section(self, heading: str) -> tuple[int, int]:
        def order(title: str) -> tuple[bool, str]:
            return title == STUBS, title.casefold()

        sections = (i for i in self._headings if self._live[i].startswith("## "))
        later = (i for i in sections if order(self._title(i)) > order(heading))
        if (start := next(later, None)) is not None:
            self._splice(start, start, [f"## {escape(heading)}", ""])
            return start, start + 2
        end = len(self._lines)
        gap = [""] if end and self._lines[-1].strip() else []
        self._splice(end, end, [*gap, f"## {escape(heading)}"])
        return len(self._lines) - 1, len(self._lines)

    def _splice(self, start: int, end: int, lines: list[str]) -> None:
        if lines and start and not self._lines[start - 1].endswith(("\n", "\r")):
            self._lines[start - 1] += self._line_end
        self._lines[start:end] = [line + self._line_end for line in lines]
        self._live[start:end] = lines
        shift = len(lines) - (end - start)
        self._headings = [
            *(i for i in self._headings if i < start),
            *(start + i for i, line in enumerate(lines) if _HEADING.match(line)),
            *(i + shift for i in self._headings if i >= end),
        ]
