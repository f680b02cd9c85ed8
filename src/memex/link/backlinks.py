"""Turning the first mention of a page into a REF, and changing nothing else."""

import logging
from bisect import bisect_right
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from itertools import accumulate

from memex.caching import lazy
from memex.markup.blocks import BLANK, Span
from memex.markup.claims import BARE_ROW
from memex.markup.links import all_links
from memex.markup.pages import Page
from memex.markup.prose import can_become_ref, prose
from memex.markup.refs import REF, Ref
from memex.progress import tracked
from memex.text.name_filter import NameFilter
from memex.text.names import WORD, Usage, is_everyday_word, word_key
from memex.text.strings import split_lines
from memex.values.page import PageInfo
from memex.values.view import WikiView
from memex.wiki.draft import Draft
from memex.wiki.keys import names_of, slug_key
from memex.wiki.mentions import Mention, MentionFinder, page_usage

logger = logging.getLogger(__name__)

_SOURCES_FOLLOWED = 20
_CONTEXT = 80  # Characters around a name that may bear on its meaning.


def link_pages(
    draft: Draft, before: WikiView | None = None, *, only_edited: bool = False
) -> list[str]:
    """Link new text to every page, and old text to new names. Returns each backlink's path.

    A name is new if its page lacked it in `before`, which is by default what the draft lies over.
    """
    read = before.read if before else draft.original
    pages = draft.edited_pages()
    gained = {page: names for page in pages if (names := _gained(page, read(page.path)))}
    return link_to(draft, gained, () if only_edited else _may_name(draft, gained))


def link_to(draft: Draft, new: Collection[PageInfo], candidates: Iterable[PageInfo]) -> list[str]:
    """The same where it is known which pages are new, and which may name them."""
    new_slugs = {page.slug for page in new}
    new_names = NameFilter((page.slug, name) for page in new for name in names_of(page))
    finder = MentionFinder(draft)
    backlinks: list[str] = []
    naming = {page.path: page for page in candidates}
    pages = sorted((naming | {page.path: page for page in draft.edited_pages()}).items())
    for _, info in tracked(pages, len(pages)):
        page, original = Page.of(draft.read(info.path) or ""), draft.original(info.path)
        if info.path not in naming and not _has_new_words(page, Page.of(original or "")):
            continue
        rule = _Rule(page, Page.of(original or ""), new_slugs, new_names)
        mentions = _first_mentions(page.folded, info, finder, rule.allows, rule.may_gain_links)
        if mentions and draft.may_edit(info.path):
            draft.write(info.path, with_refs(page.text, mentions))
            logger.debug("Linked %s to %s", info.path, ", ".join(m.page.slug for m in mentions))
            if original is not None:
                backlinks += (info.path for each in mentions if each.page.slug in new_slugs)
    return backlinks


def unlinked_mentions(page: Page, info: PageInfo, finder: MentionFinder) -> list[Mention]:
    """The first mention of each page that this one names and does not link to."""
    linked = {link.slug for link in all_links(page, info.path)}
    return _first_mentions(
        page.folded, info, finder, lambda named: named.page.slug not in linked, lambda _: True
    )


def _gained(page: PageInfo, original: str | None) -> set[str]:
    """All the names of a new page, and the new aliases of an old one."""
    had = () if original is None else names_of(Page.of(original).info(page.path))
    return set(names_of(page)).difference(had)


def _may_name(draft: Draft, gained: Mapping[PageInfo, set[str]]) -> Iterator[PageInfo]:
    """The stored pages worth parsing. An everyday word may stand on most pages of a wiki."""
    stored = draft.base
    distinctive: list[str] = []
    for page, names in gained.items():
        everyday = [name for name in names if len(name) == 1 or is_everyday_word(name)]
        distinctive += names.difference(everyday)
        for name in everyday:
            if len(name) > 1 and page_usage(draft, page, name) is not Usage.COMMON:
                holding = stored.pages_mentioning([name])
                yield from (p for p in holding if name.title()[:-1] in (stored.read(p.path) or ""))
            yield from _sharing_a_source(draft, page)
    yield from stored.pages_mentioning(distinctive)


def _sharing_a_source(draft: Draft, page: PageInfo) -> list[PageInfo]:
    """A source's page lists those that have gained it."""
    sources = draft.pages_under([slug_key(slug) for slug in page.sources[:_SOURCES_FOLLOWED]])
    links = (link for source in sources for link in Page.of(draft.read(source.path) or "").links)
    return [*sources, *draft.pages_under({slug_key(link.slug) for link in links})]


def _has_new_words(page: Page, original: Page) -> bool:
    """False of a hub, which gains only a row."""
    lines = set(split_lines(_body(page))).difference(split_lines(_body(original)))
    return any(line.strip() and not BARE_ROW.fullmatch(line.rstrip()) for line in lines)


def _body(page: Page) -> str:
    return page.folded.text[page.front.end :]


class _Rule:
    """Which mentions may be linked, given the text that the page had before this change."""

    def __init__(
        self, page: Page, original: Page, new_slugs: Collection[str], new_names: NameFilter
    ) -> None:
        self._page = page.folded
        self._original = original
        self._new_slugs = new_slugs
        self._new_names = new_names
        self._old_lines = set(split_lines(original.folded.text))
        self._lines = split_lines(self._page.text)
        self._line_ends = list(accumulate(map(len, self._lines)))

    def allows(self, mention: Mention) -> bool:
        slug = mention.page.slug
        if self._lines[bisect_right(self._line_ends, mention.span.start)] in self._old_lines:
            return slug in self._new_slugs and slug not in self._was_linked
        return slug not in self._is_linked

    def may_gain_links(self, paragraph: Span) -> bool:
        """An old one can only if it holds the words of a new name."""
        text = self._page.text[slice(*paragraph)]
        if not self._old_lines.issuperset(split_lines(text)):
            return True
        words = set(map(word_key, WORD.findall(text))) if self._new_slugs else set()
        return any(True for _ in self._new_names.slugs_among(words))

    @lazy
    def _was_linked(self) -> set[str]:
        return {link.slug for link in self._original.links}

    @lazy
    def _is_linked(self) -> set[str]:
        """A row in a list is no reason to leave the words of new text unlinked."""
        in_rows = {row.start() + row[0].index("[") for row in BARE_ROW.finditer(self._page.live)}
        return {link.slug for link in self._page.links if link.start not in in_rows}


def _first_mentions(
    page: Page,
    info: PageInfo,
    finder: MentionFinder,
    allows: Callable[[Mention], bool],
    is_searched: Callable[[Span], bool],
) -> list[Mention]:
    firsts: dict[str, Mention] = {}
    last_end = -1
    for mention in _mentions(page, prose(page, is_searched), info, finder):
        slug = mention.page.slug
        is_apart = mention.span.start != last_end  # `[…][…]` would be a Markdown link.
        is_first = slug != info.slug and slug not in firsts
        if is_first and is_apart and allows(mention) and can_become_ref(page, mention.span):
            firsts[slug], last_end = mention, mention.span.end
    return list(firsts.values())


def _mentions(page: Page, words: str, info: PageInfo, finder: MentionFinder) -> Iterator[Mention]:
    """Search the prose as it reads, REFs as their words, so that a second pass finds the same."""
    pieces: list[str] = []
    origins: list[int | None] = []  # Where each piece starts in the page; None for a REF's words.
    done = 0
    for ref in REF.finditer(page.live):
        before = words[done : ref.start()]
        # A REF that prose touches on neither side is part of no longer name.
        is_alone = before[-1:] == BLANK and words[ref.end() : ref.end() + 1] in ("", "\n", BLANK)
        pieces += _cut_short(before), BLANK if is_alone else (ref["display"] or BLANK).strip()
        origins += done, None
        done = ref.end()
    pieces.append(words[done:])
    origins.append(done)
    starts = [0, *accumulate(map(len, pieces))]
    for mention in finder.find("".join(pieces), info.sources):
        start, end = mention.span
        piece = bisect_right(starts, start) - 1
        if (origin := origins[piece]) is not None and end <= starts[piece + 1]:
            shift = origin - starts[piece]
            yield Mention(mention.page, Span(start + shift, end + shift))


def _cut_short(words: str) -> str:
    """Without most of the blanks at its end, which are many where a list was folded."""
    return words[: len(words.rstrip(f"{BLANK}\n")) + _CONTEXT]


def with_refs(text: str, mentions: list[Mention]) -> str:
    for mention in reversed(mentions):
        start, end = mention.span
        # The author's own spelling is displayed, so the sentence reads as before.
        ref = Ref(mention.page.kind, mention.page.slug, text[start:end])
        text = f"{text[:start]}{ref}{text[end:]}"
    return text
