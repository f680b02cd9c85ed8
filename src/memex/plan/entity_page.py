"""Writing what one source says of a person or a concept onto its page."""

from collections.abc import Sequence
from dataclasses import replace

from memex.language.cues import is_deed, name_offset
from memex.language.definitions import Strength, find_definition
from memex.language.names import name_key
from memex.language.repeats import content_keys, is_near_repeat
from memex.markup import frontmatter
from memex.markup.claims import WrittenClaim, add_footnotes, find_claims, without_claims
from memex.markup.escape import escape
from memex.markup.frontmatter import Frontmatter
from memex.markup.pages import CONTRIBUTIONS, DETAILS, GAPS, SEE_ALSO, SOURCES, Page
from memex.markup.refs import Ref, anchor
from memex.markup.splice import add_ref_rows, add_rows, drop_emptied, insert_lines, remove_lines
from memex.model.digest import Claim, Entity
from memex.model.page import ACTIVE, STUB, PageInfo, PageKind
from memex.model.view import WikiView
from memex.plan.citation import Citation, add_to_group
from memex.wiki.keys import pages_named, spoken_names
from memex.wiki.sources import evidence_of

# Past this a page is a hub, and stays readable by taking only a row under Sources.
HUB_CLAIMS = 20
_MOST_RELATED = 8
_MUCH_EARLIER = 20  # Characters.


def blank_page(page: PageInfo, date: str) -> str:
    head = frontmatter.render(
        {"date": date, "type": page.kind.value, "status": STUB, "tags": page.tags, "aliases": []}
    )
    gaps = f"\n## {GAPS}\n" if page.kind is PageKind.CONCEPT else ""
    return f"{head}# {escape(page.title)} {anchor(page.kind, page.slug)}\n{gaps}"


def with_source(
    view: WikiView,
    page: PageInfo,
    entity: Entity,
    citation: Citation,
    related: Sequence[Ref] = (),
    *,
    rewrite: bool = False,
) -> str:
    """The page's text with this source's claims, names and references added.

    With `rewrite` they take the place of what memex wrote from this source before.
    """
    text = original = view.read(page.path) or ""
    if rewrite:
        versions = evidence_of(view, citation.page.slug)
        cited = (c for c in find_claims(Page(text)) if c.source == citation.page.slug)
        text = without_claims(Page(text), [claim for claim in cited if claim.is_ours(versions)])
    written = find_claims(Page(text))
    unsaid = _unsaid(entity, written)
    if not (unsaid.about or unsaid.claims or text[slice(*Page(text).opening)].strip()):
        # A page must open with something, be it a caveat or a repeat.
        spare = (*unsaid.caveats, entity.about, *entity.claims, *entity.caveats)
        unsaid = replace(unsaid, claims=tuple(filter(None, spare))[:1], caveats=unsaid.caveats[1:])
    text, rest = _with_opening(view, page, text, unsaid, citation)
    if len(written) < HUB_CLAIMS:
        text = _with_claims(text, page, rest, citation)
        listed = Page(text).links_in(Page(text).section(SEE_ALSO))
        unlisted = [ref for ref in related if ref.slug not in listed]
        text = add_ref_rows(text, SEE_ALSO, unlisted[: max(_MOST_RELATED - len(listed), 0)])
    text = add_ref_rows(text, SOURCES, [citation.ref])
    for alias in _new_aliases(view, page, entity):
        text = Frontmatter(text).with_item("aliases", alias)
    if page.status == STUB and _has_grown(page, entity, citation):
        text = Frontmatter(text).with_value("status", ACTIVE)
    return drop_emptied(original, text, (CONTRIBUTIONS, DETAILS)) if rewrite else text


def _has_grown(page: PageInfo, entity: Entity, citation: Citation) -> bool:
    """A stub stays one while it has one source, no definition and no place in that title."""
    has_second_source = bool(set(page.sources) - {citation.page.slug})
    is_titled = citation.is_titled_for([*spoken_names(page), *entity.names])
    return has_second_source or is_titled or entity.about is not None


def _unsaid(entity: Entity, written: Sequence[WrittenClaim]) -> Entity:
    """The entity without the claims that its page makes already, in these words or nearly."""
    said = [content_keys(claim.words) for claim in written]
    said += [content_keys(claim.quote) for claim in written if claim.footnote]

    def fresh(claims: Sequence[Claim]) -> tuple[Claim, ...]:
        kept = []
        for claim in claims:
            keys = content_keys(claim.text or claim.quote)
            if not any(is_near_repeat(keys, other) for other in said):
                said.append(keys)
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
    if not claims:
        return text, entity
    first, rest = claims[0], replace(entity, about=None, claims=claims[1:])
    if page.text[slice(*page.opening)].strip():
        old = _own_opening(view, page)
        is_withdrawn = (
            old and old.source == citation.page.slug and not citation.evidence.holds(old.quote)
        )
        if not old or not ((is_withdrawn and entity.about) or _is_better(first, old, info, entity)):
            is_excerpt = not first.text and any(first.quote in claim.quote for claim in rest.claims)
            return text, rest if is_excerpt else replace(rest, claims=claims)
        page = Page(_moved_to_details(page, old))
    lines, footnotes = citation.lines([first])
    text = insert_lines(page, page.opening.start, lines, set_apart=True)
    return add_footnotes(text, footnotes), rest


def _moved_to_details(page: Page, opening: WrittenClaim) -> str:
    text = remove_lines(page, [opening.line])
    if not opening.footnote:
        if any(opening.words in claim.words for claim in find_claims(Page(text))):
            return text  # It was an excerpt of a sentence that the page quotes whole.
        if regrouped := add_to_group(text, DETAILS, opening.source, [opening.markdown]):
            return regrouped
    return add_rows(text, DETAILS, [f"- {page.text[slice(*opening.line)].strip()}"])


def _own_opening(view: WikiView, page: Page) -> WrittenClaim | None:
    """The opening, if it is one claim that is still as memex wrote it."""
    opening = page.text[slice(*page.opening)].strip()
    for claim in find_claims(page):
        if claim.source and page.text[slice(*claim.line)].strip() == opening:
            return claim if claim.is_ours(evidence_of(view, claim.source)) else None
    return None


def _is_better(new: Claim, old: WrittenClaim, page: PageInfo, entity: Entity) -> bool:
    """A writer's definition beats a quoted one, which beats a sentence that is at least about the
    subject, which beats one that names it in passing.
    """
    names, is_person = [*spoken_names(page), *entity.names], page.kind is PageKind.PERSON
    was = find_definition(old.words, names, is_person=is_person)
    if entity.about is None:
        is_closer = name_offset(new.text or new.quote, names) + _MUCH_EARLIER < name_offset(
            old.words, names
        )
        return is_closer and not (was or old.footnote)
    if old.footnote:
        names_it = any(name.lower() in old.words.lower() for name in names)
        return was is None and names_it and bool(new.text)
    offered = find_definition(new.quote, names, is_person=is_person)
    strength = offered.strength if offered else Strength.TITLE
    return was is None or bool(new.text) or strength > was.strength


def _with_claims(text: str, page: PageInfo, entity: Entity, citation: Citation) -> str:
    if page.kind is PageKind.CONCEPT:
        text = citation.add_claims(text, DETAILS, entity.claims)
        return citation.add_claims(text, GAPS, entity.caveats)
    names = [*spoken_names(page), *entity.names]
    deeds = [c for c in entity.claims if is_deed(c.quote, names) or is_deed(c.text or "", names)]
    others = [claim for claim in (*entity.claims, *entity.caveats) if claim not in deeds]
    return citation.add_claims(citation.add_claims(text, CONTRIBUTIONS, deeds), DETAILS, others)


def _new_aliases(view: WikiView, page: PageInfo, entity: Entity) -> list[str]:
    """Names that the page lacks. One that is another page's title would only unlink that page."""
    known = {name_key(name) for name in spoken_names(page)} | {()}
    aliases = []
    for name in entity.names:
        key = name_key(name)
        titles = {name_key(other.title) for other in pages_named(view, [name]) if other.is_entity}
        if key not in known and key not in titles:
            known.add(key)
            aliases.append(name)
    return aliases
