"""Composing the pages of some sources' subjects, each once, and tying them into the wiki."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from memex.link.backlinks import link_pages
from memex.link.notes import link_notes
from memex.markup.evidence import Evidence
from memex.markup.frontmatter import Frontmatter
from memex.markup.ownership import OwnedPage
from memex.markup.pages import ENTITIES, Page
from memex.markup.refs import Ref, link_name
from memex.markup.splice import add_ref_rows
from memex.plan.citation import Citations
from memex.plan.contradictions import mark_plain_contradictions
from memex.plan.earning import FIRST_SOURCES
from memex.plan.entity_page import Material, blank_page, composed
from memex.plan.evidence import Offer
from memex.plan.pages import new_page
from memex.plan.related import Relations, with_see_also
from memex.plan.subjects import Subject, find_subjects, subject_of, subject_of_entity
from memex.plan.tags import PLACES, domains_with
from memex.plan.written import adopting_from, quotations_of
from memex.progress import tracked
from memex.store.readings import Readings
from memex.store.settings import read_settings
from memex.text import lexicon
from memex.values.digest import Contradiction, Digest
from memex.values.page import GENERAL, UNCOMPOSED, PageInfo, PageKind
from memex.values.reading import Naming, Quotation
from memex.values.view import WikiView
from memex.wiki.articles import has_article, saved_since, with_saved_since
from memex.wiki.draft import Draft
from memex.wiki.keys import page_by_slug, slug_key

# A page's twenty statements come from the sources that have most to give it, however many it has.
SOURCES_WEIGHED = 60
_FEW_SOURCES = 20


@dataclass
class _Assignment:
    """One page to compose. Several subjects may turn out to be one page's."""

    page: PageInfo
    subjects: list[Subject] = field(default_factory=list)
    written: list[Quotation] = field(default_factory=list)  # A model's or an agent's.
    related: list[str] = field(default_factory=list)  # Names, as that writer gave them.
    spare: list[Offer] = field(default_factory=list)
    is_due: bool = False  # Even if no fresh source speaks of it.


class Composer:
    """Say which pages are due with the `add_` methods, then `compose` them into the draft."""

    def __init__(
        self,
        draft: Draft,
        readings: Readings,
        date: str,
        raws: Sequence[str],
        *,
        are_new: bool,
        most_finished: int | None = None,
    ) -> None:
        """`raws` are the sources whose evidence is taken afresh, in the order they were filed.

        Any after the first `most_finished` only give evidence, and have their own turn later.
        """
        self._draft = draft
        self._readings = readings
        self._date = date
        self._are_new = are_new
        self._citations = Citations(draft)
        self._fresh = self._citations.of_raws(raws)
        self._turns = {each.page.slug: turn for turn, each in enumerate(self._fresh.values())}
        self._fresh_slugs = set(self._turns)
        self._finished = self._citations.of_raws(raws[:most_finished])
        self._is_bulk = len(raws) > _FEW_SOURCES
        self._fresh_namings: defaultdict[str, list[Naming]] = defaultdict(list)
        for raw in () if self._is_bulk else self._fresh:
            for naming in readings.namings_in(raw):
                self._fresh_namings[naming.key].append(naming)
        self._never = read_settings(draft).never_pages
        self._assignments: dict[str, _Assignment] = {}
        self._rewritten: str | None = None
        self._gained: defaultdict[str, list[tuple[float, Ref]]] = defaultdict(list)
        self.contradictions: list[Contradiction] = []
        self.backlinks = 0

    def add_subjects(
        self, keys: Iterable[str] | None = None, composed_already: Collection[str] = ()
    ) -> list[tuple[Subject, PageInfo]]:
        """Of these keys, by default all in the fresh sources, those that have or earn a page."""
        keys = self._readings.keys_in(self._finished) if keys is None else keys
        sources = self._readings.count_sources(FIRST_SOURCES + 1)
        found = find_subjects(self._draft, sorted(keys), self._never, sources)
        assigned = [(subject, self._assign(subject).page) for subject in found]
        for page in self._citing_fresh() if self._are_new else ():
            if page.path not in self._assignments and page.path not in composed_already:
                self.add_page(page)
        return assigned

    def _citing_fresh(self) -> list[PageInfo]:
        """A source's new version may no longer name the subjects that its old one was quoted on."""
        pages = (Page.of(self._draft.read(c.page.path) or "") for c in self._finished.values())
        slugs = {slug for page in pages for slug in page.links_in(page.rows_of(ENTITIES))}
        listed = self._draft.pages_under([slug_key(slug) for slug in slugs]) if slugs else []
        return [page for page in listed if page.is_entity]

    def add_page(self, page: PageInfo, spare: Sequence[tuple[str, Quotation]] = ()) -> None:
        """`spare` are more quotations for it, each with its source's slug."""
        assignment = self._assign(subject_of(self._draft, page))
        assignment.is_due = True
        cited = ((quotation, self._citations.of_slug(slug)) for slug, quotation in spare)
        assignment.spare += (Offer(quotation, source) for quotation, source in cited if source)

    def add_digest(self, digest: Digest, evidence: Evidence, *, rewrite: bool) -> None:
        """The subjects that a model or an agent chose for the one fresh source."""
        (source,) = (citation.page for citation in self._fresh.values())
        self._rewritten = source.slug if rewrite else None
        for entity in digest.entities:
            subject = subject_of_entity(
                self._draft, entity, digest.written_by, source, evidence, self._never
            )
            if subject:
                assignment = self._assign(subject, [source])
                assignment.written += quotations_of(entity, evidence)
                assignment.related += entity.related

    def compose(
        self,
        only: Collection[str] | None = None,
        on_page: Callable[[int, int], None] | None = None,
        before: WikiView | None = None,
        *,
        links_back_later: bool = False,
    ) -> None:
        """Write each page that is due, or `only` those at these paths, and then link them all."""
        draft, relations = self._draft, {}
        for done, (path, assignment) in enumerate(
            tracked(self._assignments.items(), len(self._assignments)), 1
        ):
            is_wanted = only is None or path in only or draft.original(path) is None
            if is_wanted and (found := self._compose(assignment)):
                relations[path] = found
            if on_page:
                on_page(done, len(self._assignments))
        self._list_on_source_pages(are_done=only is None)
        link_notes(draft, self._finished if only is None else ())
        self.backlinks = len(link_pages(draft, before, only_edited=links_back_later))
        for path, found in relations.items():
            draft.write(path, with_see_also(draft, path, found))

    def _assign(self, subject: Subject, sources: Sequence[PageInfo] = ()) -> _Assignment:
        draft, page = self._draft, subject.page
        if page is None:
            page = new_page(draft, subject.kind, subject.title, self._tags(subject, sources))
            draft.write(page.path, blank_page(page, self._date))
        assignment = self._assignments.setdefault(page.path, _Assignment(page))
        assignment.subjects.append(subject)
        return assignment

    def _tags(self, subject: Subject, sources: Sequence[PageInfo]) -> list[str]:
        """Its domain is the commonest among its sources."""
        if not sources:
            raws = [naming.raw for naming in self._namings([subject], SOURCES_WEIGHED)]
            sources = [citation.page for citation in self._citations.of_raws(raws).values()]
        counts = Counter(source.domain for source in sources)
        domain = min(counts, key=lambda tag: (tag == GENERAL, -counts[tag], tag), default=GENERAL)
        if subject.kind is PageKind.PERSON:
            return [domain, PageKind.PERSON.value]
        # A country is not about transport just because its sources were.
        is_country = subject.is_proper and lexicon.look_up(subject.title).has(lexicon.Trait.COUNTRY)
        return [PLACES if is_country and domain in domains_with(()) else domain]

    def _namings(self, subjects: Sequence[Subject], limit: int | None) -> list[Naming]:
        return [naming for ranked in self._ranked(subjects, limit) for naming in ranked]

    def _ranked(self, subjects: Sequence[Subject], limit: int | None) -> Iterator[list[Naming]]:
        """For each of their keys, the best first."""
        for key in sorted({key for subject in subjects for key in subject.keys}):
            namings = self._draft.namings(key, limit)
            known = {naming.raw for naming in namings}
            namings += (each for each in self._fresh_namings.get(key, ()) if each.raw not in known)
            yield [each for each in namings if any(subject.means(each) for subject in subjects)]

    def _compose(self, assignment: _Assignment) -> Relations | None:
        draft, path = self._draft, assignment.page.path
        is_new = draft.original(path) is None
        limit = None if is_new or self._is_bulk else SOURCES_WEIGHED
        ranked = list(self._ranked(assignment.subjects, limit))
        if any(naming.dwells for namings in ranked for naming in namings) or not (
            is_new or assignment.is_due
        ):
            ranked = [[naming for naming in namings if naming.dwells] for namings in ranked]
        namings = [naming for each in ranked for naming in each]
        fresh = [naming for naming in namings if naming.raw in self._fresh]
        info = Page.of(draft.read(path) or "").info(path)
        is_due = assignment.is_due or not self._fresh_slugs.isdisjoint(info.sources)
        if not (is_new or fresh or assignment.written or is_due) or not draft.may_edit(path):
            return None
        if not info.is_linkable:
            advice = f"Rename it to {link_name(info.slug)}.md."
            draft.warnings.append(f"{path} was updated, but no REF can name it. {advice}")

        later = self._note_later_sources(path, fresh, is_written=bool(assignment.written))
        owned = OwnedPage(draft.read(path) or "", adopting_from(draft, info, self._rewritten))
        # A page with no record is only added to, so it is offered only what is new.
        weighed = (
            [n for each in ranked for n in each[:SOURCES_WEIGHED]] if owned.has_record else fresh
        )
        listed = namings if is_new else fresh
        cited = self._citations.of_raws([naming.raw for naming in (*weighed, *listed)])
        offers = [Offer(q, cited[n.raw]) for n in weighed if n.raw in cited for q in n.quotations]
        sources = [cited[naming.raw] for naming in listed if naming.raw in cited]
        for source in self._fresh.values() if assignment.written else ():
            offers += (Offer(quotation, source) for quotation in assignment.written)
            sources.append(source)
        material = Material(
            offers=[*offers, *assignment.spare],
            sources=sources,
            superseded=self._fresh_slugs,
            rewritten=self._rewritten,
            later=later,
            aliases=[name for each in assignment.subjects for name in (each.title, *each.aliases)],
        )
        draft.write(path, composed(draft, info, owned, material, self._citations))
        draft.reworded.append(path)
        self._note_sources(info, namings)
        if self._are_new:
            new = [(self._fresh[naming.raw].page, naming) for naming in fresh]
            self.contradictions += mark_plain_contradictions(draft, path, new, self._turns)
        return Relations({(n.raw, key) for n in weighed for key in n.near}, assignment.related)

    def _note_later_sources(
        self, path: str, fresh: Sequence[Naming], *, is_written: bool
    ) -> set[str] | None:
        """The slugs of the sources that are newer than the page's article. None if it has none."""
        page = Page.of(self._draft.read(path) or "")
        if not has_article(page):
            self._draft.write(path, with_saved_since(page.text, ()))
            return None
        raws = saved_since(page)
        if self._are_new and not self._rewritten:
            raws += self._fresh if is_written else (naming.raw for naming in fresh)
        cited = self._citations.of_raws(raws)
        self._draft.write(path, with_saved_since(page.text, [raw for raw in raws if raw in cited]))
        return {citation.page.slug for citation in cited.values()}

    def _note_sources(self, before: PageInfo, namings: Sequence[Naming]) -> None:
        """Each source that the page has gained is to list it in turn."""
        page = Page.of(self._draft.read(before.path) or "").info(before.path)
        had = {slug for slug in before.sources if slug not in self._fresh_slugs}
        cited = self._citations.of_raws([naming.raw for naming in namings])
        scores = {cited[each.raw].page.slug: each.score for each in namings if each.raw in cited}
        for slug in page.sources if page.is_linkable else ():
            if slug not in had:
                self._gained[slug].append((-scores.get(slug, 0), Ref.to(page)))

    def _list_on_source_pages(self, *, are_done: bool) -> None:
        draft = self._draft
        done = {each.page.slug for each in self._finished.values() if are_done}
        for slug in self._gained.keys() | done:
            source = page_by_slug(draft, slug)
            if source and source.kind is PageKind.SOURCE and draft.may_edit(source.path):
                gained = sorted(self._gained[slug], key=lambda each: (each[0], each[1].slug))
                text = draft.read(source.path) or ""
                text = add_ref_rows(text, ENTITIES, [ref for _, ref in gained])
                text = Frontmatter(text).without(UNCOMPOSED) if slug in done else text
                draft.write(source.path, text)
