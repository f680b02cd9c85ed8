"""What a memex already holds of a source."""

from collections.abc import Sequence
from dataclasses import dataclass

from memex.markup.claims import find_claims
from memex.markup.evidence import Evidence
from memex.markup.pages import Page
from memex.model.page import PageInfo, PageKind
from memex.model.source import MANUAL, Source, text_identity
from memex.model.view import WikiView
from memex.urls import is_web_url
from memex.wiki.keys import origin_key, pages_named
from memex.wiki.sources import current_raw, page_of_raw


@dataclass(frozen=True, slots=True)
class Prior:
    """Either part may have been deleted by hand, or never made."""

    page: PageInfo | None = None
    raw: str | None = None
    has_same_text: bool = False


def by_address(view: WikiView, origins: Sequence[str]) -> Prior:
    keys = [origin_key(origin) for origin in origins]
    pages = [page for page in view.pages_under(keys) if page.kind is PageKind.SOURCE]
    pages += [page for raw in view.raw_files_under(keys) if (page := page_of_raw(view, raw))]
    return Prior(pages[0], current_raw(view, pages[0])) if pages else Prior()


def find_prior(view: WikiView, source: Source, evidence: Evidence, *, refresh: bool) -> Prior:
    """A path is no identity, since many files are called notes.md, unless a refresh says so."""
    same_text = view.raw_files_under([text_identity(source.text)])
    if is_web_url(source.origin) or (refresh and source.origin != MANUAL):
        prior = by_address(view, [source.origin, *source.other_urls])
        if prior.page:
            return Prior(prior.page, prior.raw, prior.raw in same_text)
    for raw in same_text:
        if page := page_of_raw(view, raw):
            return Prior(page, raw, True)
    if same_text:
        return Prior(None, same_text[0], True)
    return Prior(_bereft_page(view, source, evidence))


def _bereft_page(view: WikiView, source: Source, evidence: Evidence) -> PageInfo | None:
    """The page of this very text, if its raw file was deleted by hand."""
    by_path = [] if source.origin == MANUAL else view.pages_under([origin_key(source.origin)])
    for info in (*pages_named(view, [source.title]), *by_path):
        if info.kind is not PageKind.SOURCE or current_raw(view, info):
            continue
        page = Page(view.read(info.path) or "")
        quotations = [claim.quote for claim in find_claims(page) if not claim.source]
        if quotations and all(map(evidence.holds, quotations)):
            return info
    return None
