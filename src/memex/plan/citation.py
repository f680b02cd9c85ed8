"""One source, as the pages that draw on it cite it."""

from collections.abc import Iterable
from dataclasses import dataclass

from memex.language.names import name_key
from memex.markup.claims import find_quotations, quotation_group, quoted
from memex.markup.evidence import Evidence
from memex.markup.pages import Page
from memex.markup.refs import Ref
from memex.markup.splice import add_rows, insert_lines
from memex.model.digest import Claim
from memex.model.source import Source


@dataclass(frozen=True, slots=True)
class Citation:
    ref: Ref
    title: str
    byline: str
    evidence: Evidence

    def markdown(self, claims: Iterable[Claim]) -> list[str]:
        return [self.evidence.as_markdown(claim.quote) for claim in claims]

    def is_titled_for(self, names: Iterable[str]) -> bool:
        title = " ".join(["", *name_key(self.title), ""])
        return any(f" {' '.join(name_key(name))} " in title for name in names)


def byline(source: Source, today: str) -> str:
    """Who is speaking and when, so that a quotation's "we" and "last week" mean something."""
    parts = [part for part in (source.author or source.site, source.published) if part]
    return ", ".join(parts) or f"saved {today}"


def add_to_group(text: str, section: str, source: Ref, quotations: list[str]) -> str | None:
    """Extend the group that a section already has for this source. None if it has none."""
    page = Page(text)
    span = page.section(section)
    ends = [
        quotation.line.end
        for quotation in find_quotations(page)
        if span and span.start <= quotation.line.start < span.end
        if quotation.source == source.slug and text.startswith("  - ", quotation.line.start)
    ]
    if not ends:
        return None
    rows = [f"  - {quoted(markdown)}" for markdown in quotations]
    return insert_lines(page, ends[-1], rows, set_apart=False)


def add_claims(text: str, section: str, citation: Citation, claims: Iterable[Claim]) -> str:
    quotations = citation.markdown(claims)
    if not quotations:
        return text
    return add_to_group(text, section, citation.ref, quotations) or add_rows(
        text, section, quotation_group(citation.ref, citation.byline, quotations)
    )
