"""The wiki as one JSON file, written a record at a time."""

import json
from collections.abc import Iterator
from typing import Any

from memex.export.contents import Contents
from memex.export.folder import Files
from memex.export.notes import properties
from memex.export.references import references
from memex.markup.article import find_sentences
from memex.markup.claims import find_claims
from memex.markup.pages import Page
from memex.markup.quotations import find_quotations
from memex.markup.refs import visible_text
from memex.progress import tracked
from memex.values.page import PageInfo, PageKind

NAME = "json"
NEEDS_AUDIT = False
VERSION = 1  # Raised when a key goes or changes its meaning.

Records = Iterator[dict[str, Any]]


def files(contents: Contents) -> Files:
    yield "memex.json", (piece.encode(errors="replace") for piece in _document(contents))


def _document(contents: Contents) -> Iterator[str]:
    yield f'{{"version": {VERSION}'
    for key, records_of in (("pages", _page), ("claims", _claims), ("links", _links)):
        yield f',\n"{key}": ['
        separator = "\n"
        for info in tracked(contents.pages.values(), len(contents.pages)):
            for record in records_of(contents, info, contents.open(info.path)):
                yield separator + json.dumps(record, ensure_ascii=False)
                separator = ",\n"
        yield "\n]"
    yield "}\n"


def _page(contents: Contents, info: PageInfo, page: Page) -> Records:
    yield {
        "slug": info.slug,
        "title": info.title,
        "type": info.kind,
        "path": info.path,
        "aliases": info.aliases,
        "tags": info.tags,
        "frontmatter": properties(page),
        "markdown": page.text,
    }


def _claims(contents: Contents, info: PageInfo, page: Page) -> Records:
    """Each quotation that cites a source. One in a footnote stands for the claims that it backs."""
    backed: dict[int, list[tuple[str, int]]] = {}
    for claim in find_claims(page) if "[^" in page.live else ():
        if claim.footnote:
            line = page.line(claim.footnote.line.start)
            backed.setdefault(line, []).append((claim.words, claim.line.start))
    for sentence in find_sentences(page):
        for footnote in sentence.footnotes:
            line = page.line(footnote.line.start)
            backed.setdefault(line, []).append((sentence.words, sentence.span.start))
    claims = []
    for quotation, cited, start, _, is_of_a_page in find_quotations(page):
        if not is_of_a_page and (cited or info.kind is PageKind.SOURCE):
            target = contents.pages.get(contents.by_slug(cited) or "") if cited else info
            for words, position in backed.get(page.line(start), [(quotation, start)]):
                claims.append((position, words, quotation, target.slug if target else cited))
    headings = [heading for heading in reversed(page.headings) if heading.level > 1]
    section = None
    for position, words, quotation, source in sorted(claims):
        while headings and headings[-1].start <= position:
            section = headings.pop().title
        yield {
            "words": words,
            "quotation": quotation,
            "source": source,
            "page": info.slug,
            "section": section,
            "line": page.line(position),
        }


def _links(contents: Contents, info: PageInfo, page: Page) -> Records:
    for reference in references(contents, page, info.path):
        if target := contents.pages.get(reference.path or ""):
            yield {"from": info.slug, "to": target.slug, "text": visible_text(reference.words)}
