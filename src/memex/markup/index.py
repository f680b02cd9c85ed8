"""The text of the index: rows under headings, edited a line at a time."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import chain, islice, pairwise
from typing import NamedTuple

from memex.markup.blocks import LIST_ITEM
from memex.markup.escape import escape, escape_display
from memex.markup.pages import Page
from memex.markup.refs import REF, Ref, find_links, link_name
from memex.markup.slugs import slugify
from memex.text.strings import shorten, split_lines
from memex.values.page import SLUG, PageInfo, PageKind

STUBS = "Stubs"
_DASH = " — "
_ROOM = 79 - len(_DASH)  # For the display text and the description together.
_SEARCHES_BEFORE_A_TABLE = 100
_MOST_PASSED_OVER = 8  # Rows in no order, on the way to one that can be compared with.

_USUAL_ROW = re.compile(rf"- \[REF:mx-(?:concept|person|source):({SLUG})(?: \| [^\[\]]*+)?\]")
_WHOLE_ROW = re.compile(
    rf"- \[REF:mx-(concept|person|source):({SLUG}) \| ([^\[\]]*+)\]"
    rf"{_DASH}(.*) \(\d{{4}}-\d\d-\d\d\)"
)
_HEADING = re.compile(r"#{2,6} ")
_MARKDOWN_LINK = re.compile(r"\]\((?:\./)?([^()\s/:]+)\.md\)")
# An older date at the end of a row is a fact about its subject, not the day of an edit.
_ROW_DATE = re.compile(r"\(20\d\d-\d\d-\d\d\)(?=\s*$)")
_DESCRIPTION = re.compile(rf"\]{_DASH}(.*?)(?: \(\d{{4}}-\d\d-\d\d\))?$")
_LAST_UPDATED = re.compile(r"^(\W{0,4}Last updated:\W{0,4})\d{4}-\d\d-\d\d", re.IGNORECASE)

# Whether a line of the index belongs below some new row. None if it is in no order.
Comparison = Callable[[str], bool | None]


def new_index(date: str) -> str:
    return (
        f"# Memex Index\n\nLast updated: {date}\n\n"
        "<!-- One row for each page, under the heading of its domain: a reference to the page,\n"
        "a dash, a few words on what it is, and in brackets the date when it last changed. -->\n"
    )


def room_for_description(page: PageInfo) -> int:
    return _ROOM - len(page.title)


def render_row(page: PageInfo, description: str, date: str) -> str:
    """A title that leaves no room is shortened. The description never is."""
    display = escape_display(shorten(page.title, _ROOM - len(description)))
    return f"- {Ref(page.kind, page.slug, display)}{_DASH}{escape(description)} ({date})"


def description_of(row: str) -> str:
    match = _DESCRIPTION.search(row.rstrip())
    return match[1] if match else ""


class UsualRow(NamedTuple):
    """The parts of a row in the form that memex writes, whoever wrote it."""

    kind: PageKind
    slug: str
    display: str
    description: str


def usual_row(row: str) -> UsualRow | None:
    match = _WHOLE_ROW.fullmatch(row.rstrip("\r\n"))
    return UsualRow(PageKind(match[1]), match[2], match[3], match[4]) if match else None


def redated(row: str, date: str) -> str:
    return _ROW_DATE.sub(f"({date})", row)


def row_date(row: str) -> str:
    return found[0] if (found := _ROW_DATE.search(row)) else ""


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

    @property
    def is_listed(self) -> bool:
        """Whether it is a row of a list, and not a sentence or a table's."""
        return LIST_ITEM.match(self.text) is not None

    @property
    def slugs(self) -> list[str]:
        return listed_slugs(self.text)


@dataclass(slots=True, eq=False)
class _Section:
    """A heading and the lines up to the next one. The first section is what comes before any."""

    lines: list[str]
    live: list[str]  # The same lines with code and comments blanked out, kept in step.
    _numbers: dict[str, int] = field(default_factory=dict)
    _searches: int = 0

    def number_of(self, live_line: str) -> int:
        """A table of all is made only once it pays, since a new row makes it wrong."""
        if live_line not in self._numbers:
            self._searches += 1
            if self._searches < _SEARCHES_BEFORE_A_TABLE:
                return self.live.index(live_line)
            self._numbers = {line: n for n, line in reversed(list(enumerate(self.live)))}
            self._searches = 0
        return self._numbers[live_line]

    def splice(self, start: int, end: int, lines: list[str], live: list[str]) -> None:
        if len(live) != end - start or any(line in self._numbers for line in live):
            self._numbers = {}
        for line in self.live[start:end]:
            self._numbers.pop(line, None)
        self.lines[start:end], self.live[start:end] = lines, live

    @property
    def title(self) -> str:
        has_heading = self.live and _HEADING.match(self.live[0])
        return self.lines[0].lstrip("#").strip() if has_heading else ""

    @property
    def level(self) -> int:
        return len(self.live[0]) - len(self.live[0].lstrip("#"))


class Index:
    """An index being edited. Lines that are not asked for stay as they are.

    An import edits one thousands of times, so no edit goes through every line.
    """

    def __init__(self, text: str) -> None:
        page = Page(text)
        self._line_end = page.line_end
        lines = split_lines(text)
        live = page.live.split("\n")[: len(lines)]
        starts = [i for i, line in enumerate(live) if line[:1] == "#" and _HEADING.match(line)]
        self._sections = [
            _Section(lines[start:end], live[start:end])
            for start, end in pairwise([0, *starts, len(lines)])
        ]

    def __str__(self) -> str:
        return "".join("".join(section.lines) for section in self._sections)

    def headings(self) -> list[str]:
        return [section.title for section in self._sections[1:]]

    def listed(self) -> Iterator[tuple[int, str]]:
        """Every link, as its line number and its slug."""
        for number, line in enumerate(chain(*(section.live for section in self._sections)), 1):
            for slug in listed_slugs(line):
                yield number, slug

    def row(self, slug: str) -> Row | None:
        if place := self._find(slug):
            section, number = place
            return Row(section.lines[number].rstrip("\r\n"), section.title)
        return None

    def rows(self, slug: str) -> list[Row]:
        """Every line whose first link is to this page."""
        places = ((section, section.number_of(line)) for section, line in self._rows.get(slug, ()))
        return [Row(section.lines[i].rstrip("\r\n"), section.title) for section, i in places]

    def repeated(self) -> list[str]:
        return [slug for slug, rows in self._rows.items() if slug and len(rows) > 1]

    def replace(self, slug: str, row: str) -> None:
        if place := self._find(slug):
            section, number = place
            old = section.lines[number]
            self._splice(section, number, number + 1, [row])
            section.lines[number] = row + old[len(old.rstrip("\r\n")) :]

    def remove(self, slug: str, row: Row | None = None) -> None:
        """Take out the page's row, or this one among several."""
        place = self._find(slug)
        if row:
            section, line = self._rows[slug][self.rows(slug).index(row)]
            place = section, section.number_of(line)
        if place:
            section, number = place
            self._splice(section, number, number + 1, [])
            if not section.lines and section is not self._sections[0]:  # The row was its heading.
                self._sections.remove(section)

    def drop_repeated_headings(self) -> list[str]:
        """Undo what a union merge doubles: `Last updated`, and headings. Says what it dropped."""
        head, dropped = self._sections[0], []
        dated = [number for number, line in enumerate(head.live) if _LAST_UPDATED.match(line)]
        for number in reversed(dated[1:]):
            self._splice(head, number, number + 1, [])
            dropped.append("its date")
        firsts: dict[str, _Section] = {}
        for section in self._sections[1:]:
            first = firsts.setdefault(section.live[0].strip(), section)
            rows = {_first_slug(line): line for line in section.lines[1:] if line.strip()}
            is_plain = len(rows) == sum(bool(line.strip()) for line in section.lines[1:])
            is_plain &= all(slug and line[:2] == "- " for slug, line in rows.items())
            if first is not section and is_plain and section.live[0].startswith("## "):
                self._splice(section, 0, len(section.lines), [])
                self._sections.remove(section)
                self.add(first.title, {str(s): line.rstrip("\r\n") for s, line in rows.items()})
                dropped.append(f"the heading {first.title}")
        return dropped

    def add(self, heading: str, rows: dict[str, str]) -> None:
        """Add rows, given by slug, in alphabetical order as far as the section has one."""

        def follows(slug: str) -> Comparison:
            return lambda line: (_first_slug(line) or "") >= slug

        self.insert(heading, [(rows[slug], follows(slug)) for slug in sorted(rows)])

    def insert(self, heading: str, rows: Sequence[tuple[str, Comparison]]) -> None:
        """Put each row above the first that should follow it. `rows` are in order themselves.

        The place is found by bisection, so few of the section's rows are compared with.
        """
        section = self._section(heading) or self._new_section(heading)
        footer = self._footers.get(section)
        end = section.live.index(footer) if footer else len(section.live)
        while not section.lines[end - 1].strip():
            end -= 1

        def bullets(number: int) -> Iterator[int]:
            return (i for i in range(number, end) if section.live[i][:2] in ("- ", "* ", "+ "))

        def is_past(follows: Comparison, number: int) -> bool:
            near = islice(bullets(number), _MOST_PASSED_OVER)
            answers = (follows(section.lines[i]) for i in near)
            # What cannot be compared is a person's. New rows go below it.
            return next((each for each in answers if each is not None), number >= end)

        places: dict[int, list[str]] = {}
        for row, follows in rows:
            number = bisect_left(range(end), True, lo=1, key=partial(is_past, follows))
            places.setdefault(next(bullets(number), end), []).append(row)
        for number in sorted(places, reverse=True):
            self._splice(section, number, number, places[number])

    def sort(self, slugs: Sequence[str]) -> None:
        """Put these pages' rows in this order, in the lines that they now fill in each section."""
        ranks = {slug: rank for rank, slug in enumerate(slugs)}
        for section in self._sections[1:]:
            rows = ((number, usual_row(line)) for number, line in enumerate(section.live))
            ranked = {number: ranks[row.slug] for number, row in rows if row and row.slug in ranks}
            moved = [
                (section.lines[i], section.live[i]) for i in sorted(ranked, key=ranked.__getitem__)
            ]
            for number, (line, live) in zip(ranked, moved, strict=True):
                old = section.lines[number]
                ended = line.rstrip("\r\n") + old[len(old.rstrip("\r\n")) :]
                section.splice(number, number + 1, [ended], [live])

    def has_note(self, slug: str) -> bool:
        """Whether someone has hung a line under the page's row."""
        section, number = self._find(slug) or (_Section([], []), 0)
        return any(
            line[:1] in " \t" and line.strip() for line in section.lines[number + 1 : number + 2]
        )

    def drop_if_empty(self, heading: str) -> None:
        section = self._section(heading)
        if section and not any(line.strip() for line in islice(section.lines, 1, None)):
            place = self._sections.index(section)
            below = self._sections[place + 1 : place + 2]
            if below and below[0].level > section.level:
                return
            self._sections.remove(section)
            above = self._sections[-1]
            if not below and above.lines and not above.lines[-1].strip():
                self._splice(above, len(above.lines) - 1, len(above.lines), [])

    def set_date(self, date: str) -> None:
        head = self._sections[0]
        for number, line in enumerate(head.live):
            if _LAST_UPDATED.match(line):
                head.lines[number] = _LAST_UPDATED.sub(rf"\g<1>{date}", head.lines[number])
                return

    @cached_property
    def _rows(self) -> dict[str | None, list[tuple[_Section, str]]]:
        """The live lines whose first link is to each slug."""
        rows = defaultdict(list)
        for section in self._sections:
            for line, usual in zip(section.live, map(_USUAL_ROW.match, section.live), strict=True):
                rows[usual[1] if usual else _first_slug(line)].append((section, line))
        return rows

    @cached_property
    def _footers(self) -> dict[_Section, str]:
        """The first rule in each section that has one. Rows go above it."""
        lines = ((section, line) for section in self._sections for line in reversed(section.live))
        return {section: line for section, line in lines if line.startswith(("---", "***"))}

    def _find(self, slug: str) -> tuple[_Section, int] | None:
        """A page's row is the first line whose first link is to it, a list row before any other."""
        if not (rows := self._rows.get(slug)):
            return None
        section, line = min(rows, key=lambda row: not LIST_ITEM.match(row[1]))
        return section, section.number_of(line)

    def _section(self, heading: str) -> _Section | None:
        wanted = slugify(heading)
        return next((each for each in self._sections[1:] if slugify(each.title) == wanted), None)

    def _new_section(self, heading: str) -> _Section:
        def order(title: str) -> tuple[bool, str]:
            return title == STUBS, title.casefold()

        sections, new = self._sections, _Section([], [])
        major = (each for each in sections[1:] if each.live[0].startswith("## "))
        if later := next((each for each in major if order(each.title) > order(heading)), None):
            sections.insert(sections.index(later), new)
            self._splice(new, 0, 0, [f"## {escape(heading)}", ""])
            return new
        last = sections[-1]
        if last.lines and (last.lines[-1].strip() or not last.lines[-1].endswith(("\n", "\r"))):
            self._splice(last, len(last.lines), len(last.lines), [""])
        sections.append(new)
        self._splice(new, 0, 0, [f"## {escape(heading)}"])
        return new

    def _splice(self, section: _Section, start: int, end: int, lines: list[str]) -> None:
        for line in section.live[start:end]:
            self._rows[_first_slug(line)].remove((section, line))
        for line in lines:
            self._rows[_first_slug(line)].append((section, line))
        if lines and start and not section.lines[start - 1].endswith(("\n", "\r")):
            section.lines[start - 1] += self._line_end
        section.splice(start, end, [line + self._line_end for line in lines], lines)


def _first_slug(live_line: str) -> str | None:
    if live_line[:2] == "- " and (ref := REF.match(live_line, 2)):
        return ref["slug"]
    return next(iter(listed_slugs(live_line)), None)
