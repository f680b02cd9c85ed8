"""What one file says and what is wrong with it, as far as that needs no other file."""

import hashlib
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from memex.markup.callouts import OPEN_CALLOUT
from memex.markup.frontmatter import Frontmatter
from memex.markup.links import all_links
from memex.markup.pages import GAPS, KINDS, SOURCES, Page
from memex.markup.quotations import ANY_SOURCE, find_quotations
from memex.markup.raw import pictures_of, raw_sha256
from memex.markup.refs import (
    ANY_ANCHOR,
    REF_TARGET,
    anchor,
    find_malformed,
    link_name,
    visible_text,
)
from memex.progress import tracked
from memex.store import files
from memex.store.file_tree import FileTree
from memex.text.strings import one_line, shorten
from memex.values import layout
from memex.values.page import PageKind, is_slug

Fault = tuple[str, int, str, str]  # A code, a line, what is wrong and how to mend it.

OF_A_PAGE = "@"  # Before the slug of a page to which a callout ascribes some words.
TO_ITSELF = "older-link"  # It is no page's target, and so is looked into.

_NOT_TEXT = re.compile("[\x00\udc80-\udcff]|ÿþ")  # The last is a UTF-16 mark in mid-file.
_OPEN_FENCE = re.compile(r"\ufeff?---[ \t]*\r?\n[\w-]+:")
_RESOLVE = "`memex audit --fix` settles all but a conflict in your own words. Resolve that by hand."
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
Cited = tuple[str, str, int]  # A source's slug, the words quoted from it, and their offset.
Read = tuple[str, "PageFacts", list[Cited]]

_MANY_PAGES = 4_000  # A process takes as long to start as 1,000 take to read.
_PAGES_IN_A_BATCH = 250


class PageFacts(NamedTuple):
    kind: str
    slug: str
    faults: list[Fault]
    targets: str = ""  # "kind:slug" for each link, with no kind for an older form.
    title_line: int = 1
    day: str = ""
    is_readable: bool = True
    lists_sources: bool = False
    origin: str = ""
    raws: tuple[tuple[str, str, int], ...] = ()  # Path, hash and line of each that it names.
    # These are the verifier's to fill in.
    cited: tuple[str, ...] = ()
    basis: str | None = None
    quotations: int = 0
    unsupported: tuple[Fault, ...] = ()

    def verified(self, cited: tuple[str, ...], basis: str, quotations: int) -> "PageFacts":
        return PageFacts._make((*self[:-4], cited, basis, quotations, ()))


class RawFacts(NamedTuple):
    sha256: str
    sha256_as_text: str  # It differs for a file that is not UTF-8.
    origin: str
    pictures: Sequence[str] = ()


def raw_facts(data: bytes) -> RawFacts:
    text = files.decode(data)
    front = Frontmatter(text)
    sha256 = hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()
    as_text = sha256 if data.isascii() else raw_sha256(text)
    return RawFacts(sha256, as_text, front.text("source-url"), pictures_of(front))


def page_facts(path: str, page: Page | None) -> PageFacts:
    stem = layout.stem(path)
    slug = link_name(stem)
    if page is None:
        return _unreadable(slug, 1, "This file cannot be read.", "Check its permissions.")
    if junk := _junk_in(page):
        return _unreadable(slug, junk, "This file is not text.", "Save it as UTF-8, or restore it.")
    kind, live, front, is_page = page.kind(path), page.live, page.front, layout.is_page(path)
    refs, anchors = REF_TARGET.findall(live), ANY_ANCHOR.findall(live)
    # With no other bracket there is no malformed REF, older link or callout.
    has_others = live.count("[") > len(refs) + len(anchors)
    day = _DAY.match(front.text("date"))
    faults = [*_syntax_faults(page, has_others), *_frontmatter_faults(page, is_page, day)]
    if "](" in live or (has_others and "[[" in live):
        refs = [f"{link.kind or ''}:{link.slug}" for link in all_links(page, path)]
    targets = set(refs)
    if not is_page:
        return PageFacts(kind.value, slug, faults, " ".join(targets))
    is_anchored = anchors == [anchor(kind, stem)]
    title_line = page.line(
        live.index(anchors[0]) if is_anchored else page.h1.start if page.h1 else 0
    )
    if not (is_anchored and is_slug(stem)):
        faults.append(_anchor_fault(page, path, title_line))
    if kind is PageKind.CONCEPT and f"\n## {GAPS}\n" not in live and not page.heading(GAPS):
        faults.append(("MISSING_SECTION", title_line, "", ""))
    if has_others and "[!" in live:
        faults += _open_callouts(page)
    if has_others and "[^" in live:
        faults += _unbacked_sentences(page)
    # A link to itself saves no page from being an orphan.
    targets.discard(f"{kind}:{slug}")
    if f":{slug}" in targets:
        targets = targets - {f":{slug}"} | {TO_ITSELF}
    listed, is_source = " ".join(targets), kind is PageKind.SOURCE
    return PageFacts(
        kind=kind.value,
        slug=slug,
        faults=faults,
        targets=listed,
        title_line=title_line,
        day=day[0] if day else "",
        lists_sources=not is_source and ("source:" in listed or _lists_sources(page)),
        origin=front.text("source-url"),
        raws=tuple(_named_raws(page)) if is_source else (),
    )


def _unreadable(slug: str, line: int, fault: str, remedy: str) -> PageFacts:
    faults = [("BAD_FRONTMATTER", line, fault, remedy)]
    return PageFacts(PageKind.CONCEPT, slug, faults, is_readable=False)


def _junk_in(page: Page) -> int | None:
    text = page.text
    if _has_junk(text) and (found := _NOT_TEXT.search(text)):
        return text.count("\n", 0, found.start()) + 1
    # Any bytes at all after a UTF-16 mark read as some characters.
    return 1 if text[:1] == "\ufeff" and len(text) > 1 and not {" ", "\n"} & set(text) else None


def _has_junk(text: str) -> bool:
    try:
        data = text.encode()
    except UnicodeEncodeError:
        return True
    return 0 in data or "ÿ" in text


def _syntax_faults(page: Page, may_be_malformed: bool) -> Iterator[Fault]:
    if line := page.conflict_mark:
        yield "BAD_FRONTMATTER", line, "This file holds merge-conflict marks.", _RESOLVE
    for offset in find_malformed(page.live) if may_be_malformed else ():
        words, bracket, _ = page.text[offset : offset + 200].partition("\n")[0].partition("]")
        excerpt = shorten(one_line(words + bracket), 80)
        yield "MALFORMED_REF", page.line(offset), f"{excerpt} is not a valid REF.", ""


def _frontmatter_faults(page: Page, is_page: bool, day: re.Match[str] | None) -> Iterator[Fault]:
    front = page.front
    if front.fault and not page.conflict_mark:
        yield "BAD_FRONTMATTER", *front.fault, "Correct it; quote a value that holds : or #."
    elif front.end <= 1 and _OPEN_FENCE.match(page.text):
        yield "BAD_FRONTMATTER", 1, "The frontmatter is never closed.", "End it with a line of ---."
    if is_page and (kind := front.text("type")) and kind.lower() not in KINDS:
        fault = f"{shorten(one_line(kind), 40)} is no type of page."
        yield "BAD_FRONTMATTER", front.line("type"), fault, f"Use one of: {', '.join(PageKind)}."
    if day:
        try:
            date.fromisoformat(day[0])
        except ValueError:
            yield "BAD_FRONTMATTER", front.line("date"), f"{day[0]} is no date.", "Use YYYY-MM-DD."


def _anchor_fault(page: Page, path: str, title_line: int) -> Fault:
    if not is_slug(layout.stem(path)):
        return "BAD_ANCHOR", title_line, "This file's name is no slug, so no REF can name it.", ""
    wanted = anchor(page.kind(path), layout.stem(path))
    anchors = list(ANY_ANCHOR.finditer(page.live))
    if not anchors:
        return "BAD_ANCHOR", title_line, f"The title lacks its anchor, {wanted}.", ""
    wrong = next((each for each in anchors if each[0] != wanted), anchors[-1])
    line = page.line(wrong.start())
    if len(anchors) > 1:
        return "BAD_ANCHOR", line, "A page has only one anchor.", f"Keep {wanted} on its title."
    return "BAD_ANCHOR", line, f"{shorten(one_line(wrong[0]), 100)} should be {wanted}.", ""


def _open_callouts(page: Page) -> Iterator[Fault]:
    for callout in OPEN_CALLOUT.finditer(page.live):
        title = visible_text(page.text[slice(*callout.span("title"))][:500]).rstrip(".")
        fault = f"{shorten(title, 200)}." if title else ""
        yield "CONTRADICTION", page.line(callout.start()), fault, ""


def _unbacked_sentences(page: Page) -> Iterator[Fault]:
    """The words of a footnote are checked as any other quotation's are."""
    from memex.markup.article import find_sentences  # Slow to import, and most pages have none.

    for sentence in find_sentences(page):
        for (start, end), footnote in sentence.marks:
            mark = page.live[start:end]
            # The owner's own sentence may outlast its source.
            is_theirs = not sentence.is_unchanged and f"\n{mark}:" in page.live
            if not (is_theirs or (footnote and footnote.source)):
                fault = f"The footnote {mark} is missing, or quotes no source."
                remedy = "Restore it, or delete the mark and make the sentence your own."
                yield "UNSUPPORTED_QUOTE", page.line(start), fault, remedy


def _lists_sources(page: Page) -> bool:
    """A hand-kept page may list a book or a URL instead of a source page."""
    section = page.section(SOURCES)
    is_listed = section is not None and re.search(r"\w", page.live[slice(*section)]) is not None
    return is_listed or bool(page.front.items("sources"))


def _named_raws(page: Page) -> Iterator[tuple[str, str, int]]:
    front = page.front
    if raw := front.text("raw"):
        yield raw, front.text("raw-sha256").lower(), front.line("raw")
    elif sha256 := front.text("raw-sha256"):
        yield "", sha256.lower(), front.line("raw-sha256")
    for record in front.records("earlier-raw"):
        if path := record.get("path"):
            yield path, record.get("sha256", "").lower(), front.line("earlier-raw")


def read_pages(
    catalog: FileTree, paths: Sequence[str], meanwhile: Callable[[], None]
) -> Iterator[Read]:
    """In any order. `meanwhile` is work to do while other processes start, if there are many."""
    read: Iterable[Read] = (read_page(path, catalog.read(path)) for path in paths)
    if len(paths) >= _MANY_PAGES and not catalog.has_staged:
        from memex.workers import in_batches, shared_out

        batches = list(in_batches(paths, _PAGES_IN_A_BATCH))
        read = chain.from_iterable(
            shared_out(partial(_read_files, catalog.root), batches, meanwhile)
        )
    return tracked(read, len(paths))


def read_page(path: str, text: str | None) -> Read:
    """Its facts, and the quotations that cite a source."""
    page = None if text is None else Page(text)
    facts = page_facts(path, page)
    if page is None or not facts.is_readable:
        return path, facts, []
    own = facts.slug if facts.kind == PageKind.SOURCE else None
    cited = []
    for words, source, start, _, is_of_a_page in find_quotations(page):
        if is_of_a_page:
            source = OF_A_PAGE + (facts.slug if source == ANY_SOURCE else source or "")
        if slug := source or own:
            cited.append((slug, words, start))
    return path, facts, cited


def _read_files(root: Path, paths: Sequence[str]) -> list[Read]:
    tree = FileTree(root)
    return [read_page(path, tree.read(path)) for path in paths]
