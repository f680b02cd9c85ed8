"""Which names have or earn a page, going by all that the sources say of them."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from memex.markup.claims import find_claims
from memex.markup.evidence import Evidence
from memex.markup.frontmatter import Frontmatter
from memex.markup.pages import Page
from memex.markup.slugs import slugify
from memex.plan.earning import earns_page
from memex.plan.identity import find_page, page_named
from memex.plan.kin import Kin
from memex.plan.tally import Reach, Tally
from memex.plan.titles import aliases_of, title_of
from memex.plan.variants import find_variant, namesakes
from memex.progress import tracked
from memex.text.names import Usage, is_one_word, name_key, naming_key, spelling, title_case
from memex.values.digest import LOCAL, Entity
from memex.values.page import GENERAL, MERGED, PageInfo, PageKind
from memex.values.reading import Naming
from memex.values.view import WikiView
from memex.wiki.keys import names_of, page_by_slug, pages_named, raw_key, words_key
from memex.wiki.survey import Survey

_KEYS_REMEMBERED = 3_000


@dataclass(frozen=True, slots=True, kw_only=True)
class Subject:
    title: str  # With `aliases`, the names that its page is to have.
    kind: PageKind
    aliases: tuple[str, ...] = ()
    is_proper: bool = True
    page: PageInfo | None = None  # None if it has earned a new one.
    reaches: tuple[Reach, ...] = field(default=(), compare=False)  # One for each of its names.

    @property
    def keys(self) -> tuple[str, ...]:
        """Of the namings that may be its evidence."""
        return tuple(dict.fromkeys(reach.key for reach in self.reaches))

    def means(self, naming: Naming) -> bool:
        """Whether a naming is of this subject: Go is not go."""
        return any(reach.covers(naming) for reach in self.reaches)


def find_subjects(
    view: WikiView, keys: Sequence[str], never: Collection[str], sources: int
) -> list[Subject]:
    """Those that are named under these keys, and that have a page or have earned one.

    `sources` is how many the memex holds, which need not be counted beyond `FIRST_SOURCES` + 1.
    """
    kin, banned = Kin(view), set(map(naming_key, never))
    subjects: list[Subject] = []
    seen: set[Reach] = set()
    for key in tracked(keys, len(keys)):
        if len(kin.tallies) > _KEYS_REMEMBERED:
            kin = Kin(view)
        for tally in kin.tallies[key]:
            if tally.reach not in seen:
                family = kin.family(tally)
                seen.update(_reaches(family))
                subjects += _subjects(view, kin, family, banned, sources)
    return subjects


def subject_of(view: WikiView, page: PageInfo) -> Subject:
    tallies = _tallies_of(view, Kin(view), page)
    is_proper = not tallies or tallies[0].is_proper
    return Subject(
        title=page.title, kind=page.kind, is_proper=is_proper, page=page, reaches=_reaches(tallies)
    )


def subject_of_entity(
    view: WikiView,
    entity: Entity,
    writer: str,
    source: PageInfo,
    evidence: Evidence,
    never: Collection[str],
) -> Subject | None:
    """A model's or an agent's choice needs no other evidence to earn a page."""
    page = find_page(view, entity, evidence)
    if page and _is_another_kind(view, page, entity):
        page = None
    page = _survivor(view, entity) or page
    if page is None:
        named = {other.slug for other in Survey(view, source.title, evidence).mentions}
        page = find_variant(view, entity, source.domain, named)
    if page is None and not set(map(naming_key, never)).isdisjoint(map(naming_key, entity.names)):
        return None
    kin = Kin(view)
    tallies = [
        member
        for name in entity.names
        for tally in kin.tallies[naming_key(name)]
        if _may_be_written(tally, name)
        for member in _without_pages(view, kin.family(tally), page)
    ]
    return Subject(
        title=entity.name if entity.type is PageKind.PERSON else title_case(entity.name),
        kind=entity.type,
        aliases=entity.aliases,
        reaches=_reaches([*tallies, *(_tallies_of(view, kin, page) if page else ())]),
        is_proper=not entity.name.islower(),
        page=page,
    )


def _subjects(
    view: WikiView, kin: Kin, family: list[Tally], banned: set[str], sources: int
) -> Iterator[Subject]:
    """One, or none. But names that have pages of their own keep them: a save merges no pages."""
    whole = Tally(naming for tally in family for naming in tally.namings)
    pages = {tally: page for tally in family if (page := _page_of(view, tally))}
    main = next(iter(pages.values()), None)
    if main is None:
        if not earns_page(family, whole, sources):
            return
        main = _variant_page(view, family[0], whole)
        keys = [*(tally.key for tally in family), *map(naming_key, whole.aliases)]
        if main is None and (not banned.isdisjoint(keys) or _is_half_a_name(view, kin, family[0])):
            return
    for page in dict.fromkeys([main, *pages.values()]):
        own = [tally for tally in family if pages.get(tally, main) == page]
        others = _tallies_of(view, kin, page) if page else []
        yield Subject(
            title=title_of(own[0], kin.tallies),
            kind=_entity(own[0]).type,
            aliases=aliases_of(own),
            is_proper=own[0].is_proper,
            page=page,
            reaches=_reaches([*own, *others]),
        )


def _reaches(tallies: Iterable[Tally]) -> tuple[Reach, ...]:
    return tuple(dict.fromkeys(tally.reach for tally in tallies))


def _entity(tally: Tally) -> Entity:
    kind = PageKind.PERSON if tally.is_person else PageKind.CONCEPT
    return Entity(name=tally.name, type=kind, aliases=tuple(tally.aliases))


def _page_of(view: WikiView, tally: Tally) -> PageInfo | None:
    entity = _entity(tally)
    named = [page for page in pages_named(view, entity.names) if page.is_entity]
    if not named:
        return _retitled_page(view, tally)
    written = Usage.PROPER if tally.is_proper else Usage.UNKNOWN
    if page := _survivor(view, entity):
        return page
    page = page_named(view, entity, lambda _: written)
    if tally.has_twin:
        return _page_of_twin(view, tally, named, page)
    if page:
        return page
    # A page that was made from these very sources is theirs, however its quotations spell it.
    sources = {source.slug for source in _sources(view, tally)}
    titled = (page for page in named if spelling(page.title) == spelling(tally.name))
    return next((page for page in titled if not sources.isdisjoint(page.sources)), None)


def _page_of_twin(
    view: WikiView, tally: Tally, named: Sequence[PageInfo], likeliest: PageInfo | None
) -> PageInfo | None:
    """The class Policy and a policy have one title, so a page is that one's whom it quotes."""
    leads: Counter[PageInfo] = Counter()
    for page in named:
        if naming_key(page.title) == tally.key:
            quoted = (claim.quote for claim in find_claims(Page.of(view.read(page.path) or "")))
            leads[page] = tally.lead_over_twin(quoted)
    if own := (+leads).most_common(1):
        return own[0][0]
    return likeliest if likeliest and leads[likeliest] == 0 else None


def _retitled_page(view: WikiView, tally: Tally) -> PageInfo | None:
    """One whose title its owner has changed by hand. Its slug still has the name that it had."""
    page = page_by_slug(view, slugify(tally.name))
    if page is None or not page.is_entity:
        return None
    return page if any(source.slug in page.sources for source in _sources(view, tally)) else None


def _tallies_of(view: WikiView, kin: Kin, page: PageInfo) -> list[Tally]:
    """Of the page's own names, which its owner may have added to, and of their kin."""
    named = kin.tallies.under(set(map(naming_key, [*names_of(page), page.slug])))
    own = [tally for tally in named if _page_of(view, tally) == page]
    family = dict.fromkeys(member for tally in own for member in kin.family(tally))
    return [*own, *_without_pages(view, (tally for tally in family if tally not in own), page)]


def _without_pages(view: WikiView, tallies: Iterable[Tally], but: PageInfo | None) -> list[Tally]:
    return [tally for tally in tallies if _page_of(view, tally) in (None, but)]


def _may_be_written(tally: Tally, name: str) -> bool:
    return not tally.has_twin or tally.name.islower() == name.islower()


def _variant_page(view: WikiView, tally: Tally, whole: Tally) -> PageInfo | None:
    """One under another form of the name, which no source that has been read uses."""
    domains = Counter(source.domain for source in _sources(view, whole))
    domain = min(domains, key=lambda tag: (-domains[tag], tag), default=GENERAL)
    company = whole.setting.union(*(naming.near for naming in whole.namings))
    named = {page.slug for page in view.pages_under([words_key([key]) for key in company])}
    return find_variant(view, _entity(tally), domain, named)


def _sources(view: WikiView, tally: Tally) -> list[PageInfo]:
    return view.pages_under([raw_key(raw) for raw in tally.raws])


def _is_half_a_name(view: WikiView, kin: Kin, tally: Tally) -> bool:
    """Beside an Ada Byron, a page for a bare "Byron" is a duplicate or names nobody."""
    if not (tally.is_person and is_one_word(tally.name)):
        return False
    return kin.is_borne(tally) or bool(namesakes(view, _entity(tally)))


def _survivor(view: WikiView, entity: Entity) -> PageInfo | None:
    """The page that the owner merged this name into, whatever memex would make of the two."""
    for page in pages_named(view, [entity.name]):
        merged = Frontmatter(view.read(page.path) or "").items(MERGED) if page.aliases else ()
        if page.is_entity and name_key(entity.name) in map(name_key, merged):
            return page
    return None


def _is_another_kind(view: WikiView, page: PageInfo, entity: Entity) -> bool:
    """A person is never a thing, unless the page's type is only the local extractor's guess."""
    if page.kind is entity.type:
        return False
    first = page_by_slug(view, page.sources[0]) if page.sources else None
    return first is None or Frontmatter(view.read(first.path) or "").text("written-by") != LOCAL
