"""Keeping the index in step with the pages, and repairing it after edits by hand or by git."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from memex.markup.frontmatter import Frontmatter
from memex.markup.index import (
    STUBS,
    Comparison,
    Index,
    new_index,
    redated,
    row_date,
    usual_row,
)
from memex.markup.links import unlinked
from memex.markup.pages import Page
from memex.markup.slugs import slugify
from memex.text.domains import shipped_domains
from memex.values import layout
from memex.values.page import STUB, PageInfo, PageKind
from memex.values.view import WikiView
from memex.wiki.draft import Draft
from memex.wiki.index_rows import is_generated, may_be_generated, published_of, row_for
from memex.wiki.keys import page_by_slug

__all__ = [
    "full_index",
    "heading_for",
    "is_generated",
    "reorder",
    "repair_index",
    "restore_row",
    "update_index",
]

_LOWER_CASE_IN_HEADINGS = ("and", "of", "the")
_UNDATED = "9999"


class _Rank(NamedTuple):
    """A row's place under its heading: subjects with the most sources, then sources by date."""

    is_source: bool
    minus_sources: int
    published: str
    title: str
    slug: str


class _Placed(NamedTuple):
    page: PageInfo
    row: str
    heading: str


def full_index(view: WikiView, date: str) -> str:
    """A new index with a row for every page."""
    index = Index(new_index(date))
    _add_missing_rows(index, view, view.pages(), date)
    return str(index)


def _add_missing_rows(index: Index, view: WikiView, pages: Iterable[PageInfo], date: str) -> None:
    """Each with its page's own date, or else `date`."""
    rows = ((page, _date_of(view, page) or date) for page in pages if _has_row(page))
    _insert(index, view, [_Placed(p, row_for(view, p, day), heading_for(p)) for p, day in rows])


def update_index(index: Index, draft: Draft, touched: Sequence[PageInfo], date: str) -> None:
    """Add, refresh and move the rows of these pages. In a person's row, only the date changes."""
    moving: dict[str, _Placed] = {}
    left = set()
    for page in filter(_has_row, touched):
        row, old, heading = row_for(draft, page, date), index.row(page.slug), heading_for(page)
        if old is not None:
            before = Page.of(draft.original(page.path) or "").info(page.path)
            is_ours = is_generated(draft.base, before, old.text)
            row = row if is_ours else redated(old.text, date)
            has_grown = old.heading == STUBS and page.status != STUB
            # A row that a person has put under another heading stays there.
            is_home = _is_same(old.heading, heading_for(before)) or _is_same(old.heading, heading)
            is_in_order = _is_same(old.heading, heading) and (
                _rank(draft.base, before) == _rank(draft, page)
            )
            must_move = has_grown or (is_ours and is_home and not is_in_order)
            if not must_move or index.has_note(page.slug):
                index.replace(page.slug, row)
                continue
            index.remove(page.slug)
            left.add(old.heading)
        moving[page.slug] = _Placed(page, row, heading)
    _insert(index, draft, moving.values())
    _drop_emptied(index, {*left, STUBS} if moving else ())
    if touched:
        index.set_date(date)


def restore_row(index: Index, view: WikiView, page: PageInfo, row: str) -> None:
    """Put back a row that the page had, in the place that the page now has in `view`."""
    old = index.row(page.slug)
    may_move = _may_move(index, view, page) and is_generated(view, page, row)
    if old and not may_move and (page.status != STUB or index.has_note(page.slug)):
        index.replace(page.slug, row)
        return
    index.remove(page.slug)
    _insert(index, view, [_Placed(page, row, heading_for(page))])
    _drop_emptied(index, [old.heading] if old else ())


def reorder(index: Index, view: WikiView) -> None:
    """Describe memex's rows afresh, and put them in order under their pages' present headings.

    They keep their dates. A person's rows stay as and where they are, and so does a row that
    has a note under it or stands under a heading of theirs.
    """
    places: dict[_Rank, str] = {}
    strays: dict[str, dict[str, str]] = {}
    left = set()
    for page in _pages_with_own_rows(index, view):
        old, heading = index.row(page.slug), heading_for(page)
        assert old
        places[_rank(view, page)] = heading
        row = row_for(view, page, row_date(old.text).strip("()"))
        if not _is_same(old.heading, heading) and _may_move(index, view, page):
            index.remove(page.slug)
            strays.setdefault(heading, {})[page.slug] = row
            left.add(old.heading)
        elif row != old.text:
            index.replace(page.slug, row)
    for heading, rows in strays.items():
        index.insert(heading, [(row, lambda _: False) for row in rows.values()])
    _drop_emptied(index, left)
    _sort(index, places)


def _pages_with_own_rows(index: Index, view: WikiView) -> Iterable[PageInfo]:
    """One at a time, since all of a large memex's take a hundred megabytes."""
    seen = set()
    for page in filter(_has_row, view.pages()):
        row = None if page.slug in seen else index.row(page.slug)
        seen.add(page.slug)
        if row and row_date(row.text) and is_generated(view, page, row.text):
            yield page


def _sort(index: Index, places: Mapping[_Rank, str]) -> None:
    """`places` has the heading that each of memex's rows belongs under."""

    def is_free(rank: _Rank) -> bool:
        rows = index.rows(rank.slug)
        is_home = len(rows) == 1 and _is_same(rows[0].heading, places[rank])
        return is_home and not index.has_note(rank.slug)

    index.sort([rank.slug for rank in sorted(filter(is_free, places))])


def _may_move(index: Index, view: WikiView, page: PageInfo) -> bool:
    """Whether its row stands under a heading where memex might have put it."""
    row = index.row(page.slug)
    if row is None or index.has_note(page.slug):
        return False
    if _is_shipped(row.heading) or any(_is_same(row.heading, tag) for tag in page.tags):
        return True
    sources = (page_by_slug(view, slug) for slug in page.sources)
    return any(source and _is_same(row.heading, source.domain) for source in sources)


def _drop_emptied(index: Index, headings: Iterable[str]) -> None:
    """A person's heading stays though it is empty, since it names a domain for later saves."""
    for heading in sorted(filter(_is_shipped, headings)):
        index.drop_if_empty(heading)


def _is_shipped(heading: str) -> bool:
    return heading == STUBS or slugify(heading) in shipped_domains()


def _is_same(heading: str, other: str) -> bool:
    return heading == other or slugify(heading) == slugify(other)


def heading_for(page: PageInfo) -> str:
    if page.status == STUB:
        return STUBS
    words = page.domain.lstrip("#").replace("_", "-").split("-")
    return " ".join(
        w if i and w in _LOWER_CASE_IN_HEADINGS else w[:1].upper() + w[1:]
        for i, w in enumerate(words)
    )


def _has_row(page: PageInfo) -> bool:
    return page.kind is not PageKind.ANSWER and page.is_linkable


def _rank(view: WikiView, page: PageInfo) -> _Rank:
    # As a reader would sort them: "Part 2" before "Part 10".
    title = re.sub(r"\d+", lambda number: number[0].zfill(8), page.title.casefold())
    if page.kind is PageKind.SOURCE:
        return _Rank(True, 0, published_of(view, page) or _UNDATED, title, page.slug)
    return _Rank(False, 0 if page.status == STUB else -len(page.sources), "", title, page.slug)


def _insert(index: Index, view: WikiView, rows: Iterable[_Placed]) -> None:
    @cache
    def rank_of(line: str) -> _Rank | None:
        row = usual_row(line)
        page = page_by_slug(view, row.slug) if row else None
        return _rank(view, page) if page and may_be_generated(view, page, line) else None

    def follows(rank: _Rank) -> Comparison:
        def compare(line: str) -> bool | None:
            other = rank_of(line)
            return None if other is None else other > rank

        return compare

    by_heading: dict[str, list[tuple[str, Comparison]]] = {}
    ranked = ((_rank(view, placed.page), placed.row, placed.heading) for placed in rows)
    for rank, row, heading in sorted(ranked):
        by_heading.setdefault(heading, []).append((row, follows(rank)))
    for heading, grouped in by_heading.items():
        index.insert(heading, grouped)


def _date_of(view: WikiView, page: PageInfo) -> str | None:
    written = re.match(r"\d{4}-\d\d-\d\d", Frontmatter(view.read(page.path) or "").text("date"))
    return written[0] if written else None


def repair_index(
    draft: Draft,
    pages: Sequence[PageInfo],
    date: str,
    *,
    may_create: bool,
    is_dead: Callable[[str], bool],
) -> list[str]:
    """Give these pages rows, and drop dead and repeated rows. Returns what was repeated."""
    text = draft.read(layout.INDEX)
    if text is None or not text.strip():
        if may_create:
            draft.write(layout.INDEX, full_index(draft, date))
        return []
    index = Index(text)
    repeats = index.drop_repeated_headings()
    repeats += [
        f"the row for {slug}" for slug in index.repeated() if _drop_repeats(draft, index, slug)
    ]
    if repeats:  # A union merge leaves the rows of one side above those of the other.
        own = _pages_with_own_rows(index, draft)
        _sort(index, {_rank(draft, page): heading_for(page) for page in own})
    listed = {slug for _, slug in index.listed()}
    dead = set(filter(is_dead, listed))
    for slug in sorted(dead):
        for row in index.rows(slug):
            if row.is_listed and dead.issuperset(row.slugs):
                index.remove(slug, row)
                index.drop_if_empty(STUBS)
    _add_missing_rows(index, draft, [page for page in pages if page.slug not in listed], date)
    text_now = unlinked(Page(str(index)), layout.INDEX, {slug: slug for slug in dead})
    if text_now != text:
        index = Index(text_now)
        index.set_date(date)
        draft.write(layout.INDEX, str(index))
    return repeats


def _drop_repeats(draft: Draft, index: Index, slug: str) -> bool:
    """A row in a person's own words is kept, unless another says the very same."""
    page = page_by_slug(draft, slug)
    rows = [row for row in index.rows(slug) if row.is_listed]
    if page is None or len(rows) < 2:
        return False
    generated = {row.text for row in rows if is_generated(draft, page, row.text)}
    home = heading_for(page).casefold()
    rows.sort(key=lambda row: row_date(row.text), reverse=True)
    rows.sort(key=lambda row: row.heading.casefold() != home)
    # A page keeps one generated row, unless a person's stands in its place.
    is_placed = any(row.text not in generated and row.heading == rows[0].heading for row in rows)
    kept = set()
    for row in rows:
        if (is_placed and row.text in generated) or redated(row.text, "") in kept:
            index.remove(slug, row)
        is_placed |= row.text in generated
        kept.add(redated(row.text, ""))
    index.drop_if_empty(STUBS)
    return len([row for row in index.rows(slug) if row.is_listed]) < len(rows)
