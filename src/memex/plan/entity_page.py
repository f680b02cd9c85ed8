"""Writing what one source says of a person or a concept onto its page."""

from collections.abc import Sequence
from dataclasses import replace

from memex.language.cues import is_deed
from memex.language.definitions import find_definition
from memex.language.names import name_key, short_names
from memex.markup import frontmatter
from memex.markup.claims import Quotation, find_quotations, lone_quotation
from memex.markup.escape import escape
from memex.markup.frontmatter import Frontmatter
from memex.markup.pages import CONTRIBUTIONS, DETAILS, GAPS, SEE_ALSO, SOURCES, Page
from memex.markup.refs import Ref, anchor
from memex.markup.splice import add_ref_rows, add_rows, insert_lines, remove_spans
from memex.model.digest import Claim, Entity
from memex.model.page import ACTIVE, STUB, PageInfo, PageKind
from memex.model.view import WikiView
from memex.plan.citation import Citation, add_claims, add_to_group
from memex.text import comparable
from memex.wiki.keys import names_of, pages_named
from memex.wiki.sources import evidence_of

# Past this a page is a hub, and stays readable by taking only a row under Sources.
HUB_CLAIMS = 20


def blank_page(page: PageInfo, date: str) -> str:
    head = frontmatter.render(
        {
            "date": date,
            "type": page.kind.value,
            "status": STUB,
            "tags": page.tags,
            "aliases": page.aliases,
        }
    )
    gaps = f"\n## {GAPS}\n" if page.kind is PageKind.CONCEPT else ""
    return f"{head}# {escape(page.title)} {anchor(page.kind, page.slug)}\n{gaps}"


def with_source(
    view: WikiView, page: PageInfo, entity: Entity, citation: Citation, related: Sequence[Ref]
) -> str:
    """The page's text with this source's claims, names and references added."""
    text = view.read(page.path) or ""
    quotations = list(find_quotations(Page(text)))
    text, entity = _with_opening(view, page, text, _unsaid(entity, quotations), citation)
    if len(quotations) < HUB_CLAIMS:
        text = _with_claims(text, page, entity, citation)
        text = add_ref_rows(text, SEE_ALSO, related)
    text = add_ref_rows(text, SOURCES, [citation.ref])
    for alias in _new_aliases(view, page, entity):
        text = Frontmatter(text).with_item("aliases", alias)
    return text


def with_status(text: str, page: PageInfo, entity: Entity, citation: Citation) -> str:
    """A stub stays one while it has one source, no definition and no place in that title."""
    has_second_source = bool(set(page.sources) - {citation.ref.slug})
    has_grown = has_second_source or entity.about or citation.is_titled_for(_names(page, entity))
    return (
        Frontmatter(text).with_value("status", ACTIVE)
        if page.status == STUB and has_grown
        else text
    )


def _names(page: PageInfo, entity: Entity) -> list[str]:
    names = [*names_of(page), *entity.names]
    return names + short_names(page.title) if page.kind is PageKind.PERSON else names


def _unsaid(entity: Entity, quotations: Sequence[Quotation]) -> Entity:
    """The entity without the claims that its page quotes already."""
    said = {comparable(quotation.words) for quotation in quotations}

    def fresh(claims: Sequence[Claim]) -> tuple[Claim, ...]:
        kept = []
        for claim in claims:
            if (words := comparable(claim.quote)) not in said:
                said.add(words)
                kept.append(claim)
        return tuple(kept)

    about = next(iter(fresh([entity.about] if entity.about else [])), None)
    return replace(entity, about=about, claims=fresh(entity.claims), caveats=fresh(entity.caveats))


def _with_opening(
    view: WikiView, info: PageInfo, text: str, entity: Entity, citation: Citation
) -> tuple[str, Entity]:
    """Open the page with its best definition. Returns the entity with what is left to write."""
    page = Page(text)
    claims = (entity.about, *entity.claims) if entity.about else entity.claims
    left = replace(entity, about=None, claims=claims)
    if not claims:
        return text, left
    (markdown,) = citation.markdown(claims[:1])
    opening = [lone_quotation(markdown, citation.ref)]
    rest = replace(left, claims=claims[1:])
    if not page.text[slice(*page.opening)].strip():
        return insert_lines(page, page.opening.start, opening, set_apart=True), rest
    old = _own_opening(view, page)
    if old is None or entity.about is None:
        return text, left
    names, is_person = _names(info, entity), info.kind is PageKind.PERSON
    was, offered = (
        find_definition(words, names, is_person=is_person) for words in (old.words, claims[0].quote)
    )
    if was and (offered is None or offered.strength <= was.strength):
        return text, left
    old_line = text[slice(*old.line)].strip()
    text = insert_lines(
        Page(remove_spans(text, [old.line])), old.line.start, opening, set_apart=True
    )
    old_source = Ref(PageKind.SOURCE, old.source or "")
    regrouped = add_to_group(text, DETAILS, old_source, [old.markdown])
    return regrouped or add_rows(text, DETAILS, [f"- {old_line}"]), rest


def _own_opening(view: WikiView, page: Page) -> Quotation | None:
    """The opening, if it is one quotation that verifies. Anything else is a person's."""
    opening = page.text[slice(*page.opening)].strip()
    for quotation in find_quotations(page):
        if quotation.source and page.text[slice(*quotation.line)].strip() == opening:
            versions = evidence_of(view, quotation.source)
            return quotation if any(v.holds(quotation.words) for v in versions) else None
    return None


def _with_claims(text: str, page: PageInfo, entity: Entity, citation: Citation) -> str:
    if page.kind is PageKind.CONCEPT:
        text = add_claims(text, DETAILS, citation, entity.claims)
        return add_claims(text, GAPS, citation, entity.caveats)
    deeds = [claim for claim in entity.claims if is_deed(claim.quote, _names(page, entity))]
    others = [claim for claim in (*entity.claims, *entity.caveats) if claim not in deeds]
    return add_claims(add_claims(text, CONTRIBUTIONS, citation, deeds), DETAILS, citation, others)


def _new_aliases(view: WikiView, page: PageInfo, entity: Entity) -> list[str]:
    """Names that the page lacks. One that is another page's title would only unlink that page."""
    known = {name_key(name) for name in names_of(page)} | {()}
    aliases = []
    for name in entity.names:
        key = name_key(name)
        titles = {name_key(other.title) for other in pages_named(view, [name]) if other.is_entity}
        if key not in known and key not in titles:
            known.add(key)
            aliases.append(name)
    return aliases
