"""Everything that one source adds to `raw/` and `pages/`."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from memex.language.names import name_key, title_case
from memex.markup.evidence import Evidence
from memex.markup.frontmatter import Frontmatter
from memex.markup.raw import raw_path, render_raw
from memex.markup.refs import Ref
from memex.markup.slugs import free_slug, numbered_slugs
from memex.model import layout
from memex.model.digest import Digest, Entity
from memex.model.page import PageInfo, PageKind
from memex.model.source import Source
from memex.plan import entity_page, source_page
from memex.plan.citation import Citation, byline
from memex.plan.identity import find_page
from memex.plan.tags import as_tags, choose_tags
from memex.wiki.draft import Draft
from memex.wiki.keys import page_by_slug, raw_key
from memex.wiki.sources import evidence_of, raw_files_of


@dataclass(frozen=True, slots=True, kw_only=True)
class Filing:
    """A digested source, and how it is to be filed."""

    source: Source
    evidence: Evidence
    digest: Digest
    date: str
    tags: Sequence[str] = ()  # The user's.
    never_pages: Collection[str] = ()
    page: PageInfo | None = None  # The page that this source has already.
    raw: str | None = None  # A raw file that holds this very text already.


def plan_pages(draft: Draft, filing: Filing) -> tuple[str, PageInfo]:
    """Write the source into the draft. Returns its raw file and its page."""
    source, date = filing.source, filing.date
    given = [*filing.tags, *source.tags]
    tags = choose_tags(draft, given, filing.digest.tags, source.title, filing.evidence.text)
    earlier_paths = raw_files_of(draft, filing.page) if filing.page else []
    earlier = evidence_of(draft, filing.page.slug) if filing.page else []
    raw = filing.raw or _store_raw(draft, filing)

    # Subjects choose their slugs first, so an article named after one takes `-source`.
    subjects = _subject_pages(draft, filing, tags[0])
    page = filing.page
    if page is None:
        page = _new_page(draft, PageKind.SOURCE, source.title, tags)
        draft.write(page.path, source_page.blank_page(page, source, date))
    citation = Citation(Ref.to(page), source.title, byline(source, date), filing.evidence)

    refs = {entity.name: Ref.to(subject) for entity, subject in subjects}
    for entity, subject in subjects:
        related = [refs[name] for name in entity.related if name in refs]
        related = [ref for ref in dict.fromkeys(related) if ref.slug != subject.slug]
        subject = page_by_slug(draft, subject.slug) or subject
        text = entity_page.with_source(draft, subject, entity, citation, related)
        _touch(draft, subject, entity_page.with_status(text, subject, entity, citation), date)

    text = source_page.with_raw(draft, draft.read(page.path) or "", raw, earlier_paths)
    text = source_page.with_labels(text, source, as_tags(given), filing.digest.written_by)
    listed = list(dict.fromkeys(refs.values()))
    _touch(
        draft, page, source_page.with_digest(text, filing.digest, citation, listed, earlier), date
    )
    return raw, page


def _store_raw(draft: Draft, filing: Filing) -> str:
    def is_free(path: str) -> bool:
        # A page still owns the name of a raw file that was deleted by hand.
        owners = draft.pages_under([raw_key(path)])
        return not draft.exists(path) and all(owner == filing.page for owner in owners)

    paths = (raw_path(filing.date, slug) for slug in numbered_slugs(filing.source.title))
    path = next(filter(is_free, paths))
    draft.write(path, render_raw(filing.source, filing.date))
    return path


def _subject_pages(draft: Draft, filing: Filing, domain: str) -> list[tuple[Entity, PageInfo]]:
    """Pair each entity with its page, which is begun here if it is new."""
    banned = {name_key(name) for name in filing.never_pages}
    pairs = []
    for entity in filing.digest.entities:
        page = find_page(draft, entity, filing.evidence)
        if page is None and banned.isdisjoint(map(name_key, entity.names)):
            is_person = entity.type is PageKind.PERSON
            tags = (domain, PageKind.PERSON.value) if is_person else (domain,)
            page = _new_page(
                draft, entity.type, entity.name if is_person else title_case(entity.name), tags
            )
            draft.write(page.path, entity_page.blank_page(page, filing.date))
        if page is not None and draft.may_edit(page.path):
            pairs.append((entity, page))
    return pairs


def _new_page(draft: Draft, kind: PageKind, title: str, tags: tuple[str, ...]) -> PageInfo:
    def is_taken(slug: str) -> bool:
        return page_by_slug(draft, slug) is not None or draft.exists(layout.page_path(slug))

    slug = free_slug(title, kind.value, is_taken)
    return PageInfo(path=layout.page_path(slug), slug=slug, kind=kind, title=title, tags=tags)


def _touch(draft: Draft, page: PageInfo, text: str, date: str) -> None:
    if text != draft.read(page.path):
        draft.write(page.path, Frontmatter(text).with_value("date", date))
