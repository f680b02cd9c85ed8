"""`rebuild`: composing pages again from `raw/`.

memex's own lines are taken off every page, and a page that holds nothing else is taken away. What
the sources then earn is composed as in an import, so a second run finds nothing to change.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from enum import Enum, auto

from memex.compose.composer import Composer
from memex.compose.unread import read_all
from memex.convert.stated import with_stated_credits
from memex.curate.adoption import with_records
from memex.curate.run import Curation, Done
from memex.curate.untouched import has_plain_keys, is_bare
from memex.markup.escape import escape
from memex.markup.frontmatter import Frontmatter
from memex.markup.links import all_links, without_rows
from memex.markup.ownership import Owned, OwnedPage
from memex.markup.pages import ENTITIES, SEE_ALSO, Page
from memex.markup.raw import parse_raw
from memex.markup.record import evidence_id, without_record
from memex.markup.refs import without_refs
from memex.markup.splice import drop_emptied
from memex.plan.citation import Citations
from memex.plan.entity_page import with_sources_in_order
from memex.plan.source_page import with_credits, with_outline
from memex.plan.subjects import subject_of
from memex.progress import Report
from memex.store.catalog import Catalog
from memex.text.strings import counted
from memex.values import layout
from memex.values.digest import LOCAL
from memex.values.page import PageInfo, PageKind
from memex.values.reading import TOLERABLE, Quotation, Reading, Role
from memex.wiki.draft import Draft
from memex.wiki.index import is_generated, reorder
from memex.wiki.keys import slug_key
from memex.wiki.sources import current_raw


class _Scope(Enum):
    WHOLE = auto()
    NAMED = auto()  # By the owner.
    PART = auto()


def rebuild(curation: Curation, slugs: Sequence[str], progress: Report | None = None) -> Done:
    """These pages, or else all."""
    catalog, report = curation.catalog, progress or (lambda done, total: None)
    raws = current_raws(catalog)
    read = read_all(catalog, raws, report)
    pages = list(dict.fromkeys(map(curation.find, slugs)) or catalog.pages())
    scope = _Scope.NAMED if slugs else _Scope.WHOLE
    return _Rebuild(curation, pages, raws, scope).run(lambda n, of: report(read + n, read + of))


def rebuild_part(curation: Curation, slugs: Sequence[str], raws: Sequence[str]) -> Done:
    """A share of the whole memex, whose current raw files are `raws`."""
    catalog, curation.asks_catalog_for_links = curation.catalog, True
    read_all(catalog, raws, lambda done, total: None)  # The cache may have been lost meanwhile.
    pages = catalog.pages_under([slug_key(slug) for slug in slugs])  # Some may have gone.
    return _Rebuild(curation, pages, raws, _Scope.PART).run(None)


def current_raws(catalog: Catalog) -> list[str]:
    sources = (page for page in catalog.pages() if page.kind is PageKind.SOURCE)
    return [raw for page in sources if (raw := current_raw(catalog, page))]


def summary(curation: Curation, title: str = "All pages") -> Done:
    made = curation.so_far()
    created = counted(sum(map(layout.is_page, made.created)), "page")
    details = f"Created {created}, updated {len(made.updated)}, deleted {len(made.deleted)}."
    return Done("rebuild", title, details)


def _as_spare(line: Owned) -> tuple[str, Quotation]:
    """A page that must stay keeps its old quotations, for want of better ones."""
    markdown = without_refs(line.quotation.markdown)
    spare = replace(line.quotation, markdown=markdown, merit=TOLERABLE, opens=0, role=Role.DETAIL)
    return line.claim.source or "", spare


class _Rebuild:
    def __init__(
        self, curation: Curation, pages: Sequence[PageInfo], raws: Sequence[str], scope: _Scope
    ) -> None:
        self._curation = curation
        self._catalog = catalog = curation.catalog
        self._scope = scope
        self._all_raws = raws
        self._pages = [page for page in pages if self._can_rebuild(page)]
        sources = (page for page in self._pages if page.kind is PageKind.SOURCE)
        self._raws = {page.path: raw for page in sources if (raw := current_raw(catalog, page))}
        self._cleared = Draft(catalog)  # The wiki without memex's lines.
        self._draft = Draft(self._cleared)
        self._taken_away: dict[str, PageInfo] = {}
        self._successors: dict[str, PageInfo] = {}
        self._spare: dict[str, list[tuple[str, Quotation]]] = {}
        self._adopted: dict[PageInfo, str] = {}

    def run(self, on_page: Report | None) -> Done:
        self._adopted = dict(with_records(self._catalog, self._pages))
        self._compose(self._clear(), on_page)
        reworded = self._write()
        self._mend_links()
        curation = self._curation
        curation.touch([path for path in reworded if curation.draft.exists(path)])
        if self._scope is _Scope.WHOLE:
            reorder(curation.index, curation.draft)
        self._report_dropped()
        if self._scope is _Scope.NAMED and self._pages:
            return summary(curation, ", ".join(page.title for page in self._pages[:5]))
        return summary(curation)

    def _can_rebuild(self, page: PageInfo) -> bool:
        draft = self._curation.draft
        if page.kind is PageKind.ANSWER or not page.is_linkable or not draft.may_edit(page.path):
            return False
        parsed = Page.of(self._catalog.read(page.path) or "")
        if parsed.front.fault or parsed.conflict_mark:
            draft.warnings.append(f"{page.path} was left as it is. `memex audit` says why.")
            return False
        return self._curation.is_only_one_called(page)

    def _clear(self) -> dict[str, str]:
        """Returns the bare texts of the pages that are taken away."""
        bare: dict[str, str] = {}
        for page in self._pages:
            owned = OwnedPage(self._adopted.get(page) or self._catalog.read(page.path) or "")
            text = owned.rewritten([x for x in owned.ours if x.is_held or x.entry.is_chosen])
            if page.is_entity:
                self._spare[page.slug] = [_as_spare(x) for x in owned.ours if not x.entry.is_chosen]
                text = OwnedPage(text).with_related((), dropping=owned.record.related)
                is_ours = self._is_only_ours(page, OwnedPage(text))
            else:
                raw = self._catalog.read(self._raws.get(page.path, page.path)) or ""
                is_filed, is_ours = page.path in self._raws, False
                credited = with_credits(text, with_stated_credits(parse_raw(raw)))
                text = credited if is_filed else owned.page.text
            self._cleared.write(page.path, None if is_ours else text)
            if is_ours:
                bare[page.slug], self._taken_away[page.slug] = text, page
        return bare

    def _is_only_ours(self, page: PageInfo, cleared: OwnedPage) -> bool:
        row = self._curation.index.row(page.slug)
        has_own_row = row and not is_generated(self._catalog, page, row.text)
        return (
            cleared.is_head_ours
            and not cleared.record.struck
            and has_plain_keys(cleared.page, page)
            and is_bare(cleared.page.text)
            and not cleared.page.folded.links_in(cleared.page.rows_of(SEE_ALSO))
            and not (has_own_row or self._curation.index.has_note(page.slug))
        )

    def _linked_by_people(self, slugs: Collection[str]) -> set[str]:
        """Those of these to which a line links that is neither memex's nor a writer's."""
        if self._scope is _Scope.NAMED or not slugs:
            return set()  # The owner named these very pages.
        linked = set[str]()
        for path in self._curation.linking_to(slugs):
            text = self._cleared.read(path) or ""
            if layout.is_page(path) and self._can_rebuild(page := Page.of(text).info(path)):
                owned = OwnedPage(text)
                if page.is_entity:
                    owned = OwnedPage(owned.with_related((), dropping=owned.record.related))
                text = self._without_entities(owned.rewritten(()))
            linked.update(link.slug for link in all_links(Page(text), path))
        return linked.intersection(slugs)

    def _without_entities(self, text: str, slugs: Collection[str] | None = None) -> str:
        page = Page.of(text)
        start, end = page.rows_of(ENTITIES) or (0, 0)
        rest = without_rows(
            page, lambda row: start <= row.start < end and (slugs is None or row.slug in slugs)
        )
        return drop_emptied(text, rest, [ENTITIES])

    def _compose(self, bare: Mapping[str, str], on_page: Report | None) -> None:
        draft, readings, date = self._draft, self._catalog.readings, self._curation.date
        entities = [page for page in self._pages if page.is_entity]
        sources = [page for page in self._pages if page.path in self._raws]
        is_whole = self._scope is _Scope.WHOLE
        self._outline(sources, entities)
        if entities or is_whole:
            composer = Composer(draft, readings, date, self._all_raws, are_new=False)
            self._add_entities(composer, entities, bare)
            due = {page.path for page in (*entities, *self._successors.values())}
            # A page that comes back is no news to the owner's lines, which may not want a link.
            composer.compose(None if is_whole else due, on_page, before=self._catalog)
        if sources and not is_whole:
            composer = Composer(draft, readings, date, list(self._raws.values()), are_new=False)
            if self._scope is _Scope.NAMED:  # In a part, the subjects have had their own turn.
                composer.add_subjects()
            composer.compose(before=self._catalog)
        citations = Citations(draft)
        for page in entities:
            if text := draft.read(page.path):
                draft.write(page.path, with_sources_in_order(text, citations))
        if not is_whole:
            self._drop_lost_rows(entities)

    def _add_entities(
        self, composer: Composer, entities: Sequence[PageInfo], bare: Mapping[str, str]
    ) -> None:
        draft, unearned = self._draft, {}
        keys = {page.slug: subject_of(self._catalog, page).keys for page in entities}
        wanted = {key for each in keys.values() for key in each}
        found = composer.add_subjects(None if self._scope is _Scope.WHOLE else wanted)
        homes = {key: page for subject, page in found for key in subject.keys}
        for page in entities:
            successor = next((homes[key] for key in keys[page.slug][:1] if key in homes), None)
            if page.slug not in self._taken_away:
                composer.add_page(page, self._spare[page.slug])
            elif draft.exists(page.path):
                self._successors[page.slug] = Page.of(draft.read(page.path) or "").info(page.path)
            elif successor:
                self._successors[page.slug] = successor
            else:
                unearned[page.slug] = page
        for slug in sorted(self._linked_by_people(unearned)):
            draft.write(unearned[slug].path, bare[slug])
            composer.add_page(unearned[slug], self._spare[slug])

    def _drop_lost_rows(self, entities: Iterable[PageInfo]) -> None:
        """A source lists no subject that has ceased to list it."""
        draft, lost = self._draft, defaultdict[str, set[str]](set)
        for page in (page for page in entities if draft.exists(page.path)):
            now = Page.of(draft.read(page.path) or "").info(page.path)
            for slug in set(page.sources).difference(now.sources):
                lost[slug].add(page.slug)
        for source in draft.pages_under([slug_key(slug) for slug in lost]):
            if source.kind is PageKind.SOURCE and draft.may_edit(source.path):
                text = draft.read(source.path) or ""
                draft.write(source.path, self._without_entities(text, lost[source.slug]))

    def _outline(self, sources: Sequence[PageInfo], entities: Iterable[PageInfo]) -> None:
        """The sources' own pages, without their rows for subjects, which composing puts back."""
        subjects: dict[str, set[str]] = {}
        for page in entities if self._scope is _Scope.WHOLE else ():
            for slug in page.sources:
                subjects.setdefault(slug, set()).add(page.slug)
        for page in sources:
            text = self._cleared.read(page.path) or ""
            text = self._without_entities(text, subjects.get(page.slug, ()))
            self._cleared.write(page.path, text)
            if Frontmatter(text).text("written-by") == LOCAL:
                outline: Reading = self._catalog.readings.outline(self._raws[page.path])
                self._draft.write(page.path, with_outline(text, outline))

    def _write(self) -> list[str]:
        """Returns the pages whose words have changed. Any other keeps its date."""
        curation, reworded = self._curation, []
        rebuilt = {*(page.path for page in self._pages), *self._draft.reworded}
        for path in dict.fromkeys(e.path for d in (self._cleared, self._draft) for e in d.edits()):
            before, text = self._catalog.read(path), self._draft.read(path)
            if before and text:
                if date := Frontmatter(before).text("date"):
                    text = Frontmatter(text).with_value("date", date)
                if without_record(text) == before and not OwnedPage(text).ours:
                    text = before  # A page that is all the owner's needs no record.
            curation.draft.write(path, text)
            reworded += [path] if text != before and path in rebuilt else []
        curation.draft.warnings += self._draft.warnings
        return reworded

    def _mend_links(self) -> None:
        """Those in the owner's and writers' lines, to pages that are gone or of another type."""
        curation, successors = self._curation, self._successors
        gone = {
            s: page for s, page in self._taken_away.items() if not curation.draft.exists(page.path)
        }
        moved = {
            slug: new
            for slug, new in successors.items()
            if slug in gone or new.kind is not self._taken_away[slug].kind
        }
        lost = {slug: page for slug, page in gone.items() if slug not in moved}
        for path in list(curation.linking_to({*moved, *lost})) if moved or lost else ():
            linked = {link.slug for link in all_links(curation.page(path), path)}
            for slug in sorted(linked.intersection(moved)):
                curation.write(path, curation.redirected(path, self._taken_away[slug], moved[slug]))
            if not linked.isdisjoint(lost):
                before = curation.page(path)
                curation.write(path, without_rows(before, lambda link: link.slug in lost))
                curation.write(path, drop_emptied(before.text, curation.unlinked(path, lost)))
        for page in gone.values():
            curation.drop_rows(page, only_generated=True)
        still_listed = set(gone).intersection(link.slug for link in Page(str(curation.index)).links)
        if still_listed:
            curation.unlink_index({slug: gone[slug] for slug in still_listed})

    def _report_dropped(self) -> None:
        """A page with no record cannot prove whose a line was, so what went is put on file."""
        draft, blocks, count = self._curation.draft, [], 0
        for page, text in self._adopted.items():
            now = OwnedPage(draft.read(self._successors.get(page.slug, page).path) or "")
            shown = {line.entry.id for line in now.ours}
            shown.update(evidence_id(claim.quote) for claim in now.other_claims)
            dropped = [line.claim for line in OwnedPage(text).ours if line.entry.id not in shown]
            rows = [f'- "{escape(each.quote)}" ({each.source or page.slug})' for each in dropped]
            is_gone = not draft.exists(page.path)
            if rows or is_gone:
                blocks += [f"## {escape(page.title)}{' (deleted)' * is_gone}", "\n".join(rows)]
                count += len(rows)
        if not blocks:
            return
        path = f"{layout.REPORTS}/{self._curation.date}-rebuild.md"
        head = (draft.read(path) or "").rstrip() or "# Quotations that `memex rebuild` dropped"
        draft.write(path, "\n\n".join(filter(None, [head, *blocks])) + "\n")
        dropped_ones = counted(count, "quotation")
        draft.warnings.append(f"{path} lists the {dropped_ones} dropped from older pages.")
