"""What `rename`, `merge` and `remove` share: finding pages, moving links, and the commit."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from memex.errors import CurationError
from memex.markup.escape import escape_display
from memex.markup.index import STUBS, Index
from memex.markup.links import is_label, relinked, unlinked, words_of
from memex.markup.log import touched_for_log
from memex.markup.ownership import with_true_record
from memex.markup.pages import Page
from memex.markup.record import with_slug_changed
from memex.markup.refs import Link, Ref, link_name, visible_text
from memex.store.catalog import Catalog
from memex.store.store import Changes
from memex.values import layout
from memex.values.changeset import Changeset
from memex.values.page import PageInfo
from memex.values.results import CurationResult
from memex.wiki.change import ChangeBuilder
from memex.wiki.index import is_generated
from memex.wiki.keys import slug_key
from memex.wiki.lookup import find_page

_LONGEST_DIFF = 10_000_000  # Characters, after which no further part is added.


class Curation(ChangeBuilder):
    """A change that moves or deletes pages, and so must mend every link to them."""

    def __init__(self, catalog: Catalog, date: str) -> None:
        super().__init__(catalog, date)
        self.catalog = catalog
        # Its table of links takes longer to build than one look at every page, but is kept.
        self.asks_catalog_for_links = False

    def find(self, name: str) -> PageInfo:
        return find_page(self.catalog, name, CurationError)

    def page(self, path: str) -> Page:
        return Page.of(self.draft.read(path) or "")

    def write(self, path: str, text: str | None) -> None:
        if text != self.draft.read(path):
            self.require_writable(path)
            before = self.draft.read(path)
            self.draft.write(path, with_true_record(before, text) if before and text else text)

    def require_writable(self, path: str) -> None:
        """No file may be passed over, since that would leave a dead link."""
        if self.draft.exists(path) and not self.draft.may_edit(path):
            raise CurationError(
                f"{path} would have to change, but is read-only, unreadable or outside the memex.",
                "Make it an ordinary, writable file, and try again.",
            )

    def linking_to(self, slugs: Collection[str]) -> Iterator[str]:
        """Paths of the pages that did so at the start, and are still there."""
        catalog = self.catalog
        among = catalog.paths_linking_to(slugs) if self.asks_catalog_for_links else None
        return (path for path, _ in catalog.linking_to(slugs, among) if self.draft.exists(path))

    def is_only_one_called(self, page: PageInfo) -> bool:
        return len(self.catalog.pages_under([slug_key(page.slug)])) == 1

    def redirected(self, path: str, old: PageInfo, new: PageInfo) -> str:
        """A page's text with its links to `old` leading to `new`. Prose keeps its words."""
        text = _redirected(self.page(path), path, old, new)
        return with_slug_changed(text, link_name(old.slug), new.slug)

    def redirect_struck(self, old: PageInfo, new: PageInfo) -> None:
        """A link to `old` that the owner deleted must not come back as one to `new`."""
        slug = link_name(old.slug)
        for page in self.catalog.pages_mentioning([slug.replace("-", " ")]):
            if f"@{slug}" in (text := self.draft.read(page.path) or ""):
                self.write(page.path, with_slug_changed(text, slug, new.slug))

    def unlinked(self, path: str, gone: Mapping[str, PageInfo]) -> str:
        """A page's text with its links to these pages, given by slug, as words again."""
        return unlinked(self.page(path), path, _titles(gone))

    def drop_rows(self, page: PageInfo, *, only_generated: bool = False) -> None:
        slug = link_name(page.slug)
        for row in self.index.rows(slug):
            is_own = row.is_listed and set(row.slugs) == {slug}
            if is_own and (not only_generated or is_generated(self.catalog, page, row.text)):
                self.index.remove(slug, row)
                if not self.index.rows(slug):
                    self.index.drop_if_empty(row.heading or STUBS)

    def redirect_index(self, old: PageInfo, new: PageInfo) -> None:
        self.index = Index(_redirected(Page(str(self.index)), layout.INDEX, old, new))

    def unlink_index(self, gone: Mapping[str, PageInfo]) -> None:
        self.index = Index(unlinked(Page(str(self.index)), layout.INDEX, _titles(gone)))


class Done(NamedTuple):
    """What an operation has done, for the log and the index."""

    operation: str
    title: str
    details: str
    reworded: Sequence[str] = ()  # Pages whose words changed, and not only their links.


Operation = Callable[[Curation], Done]


def curate(
    store: Changes, operation: Operation, date: str, *, dry_run: bool, series: str | None = None
) -> CurationResult:
    def plan(catalog: Catalog) -> tuple[Changeset | None, CurationResult]:
        curation = Curation(catalog, date)
        done = operation(curation)
        if curation.draft.edits():
            _record(curation, done)
        planned = curation.build(done.operation, done.title, series=series)
        return planned.changeset, CurationResult(
            created=tuple(filter(layout.is_page, planned.created)),
            updated=planned.updated,
            deleted=planned.deleted,
            warnings=planned.warnings,
            diff=planned.diff(dry_run),
        )

    return store.change(plan, dry_run=dry_run)


def as_one(results: Iterable[CurationResult]) -> CurationResult:
    """Of changes that follow each other."""
    existed: dict[str, bool] = {}
    deleted: set[str] = set()
    warnings: dict[str, None] = {}
    diff: str | None = None
    for each in results:
        for path in each.created:
            existed.setdefault(path, False)
        for path in (*each.updated, *each.deleted):
            existed.setdefault(path, True)
        deleted = deleted.difference(each.created).union(each.deleted)
        warnings |= dict.fromkeys(each.warnings)
        if each.diff and len(diff or "") > _LONGEST_DIFF:
            warnings["The diff is too long to give whole, but every file is listed."] = None
        elif each.diff is not None:
            diff = (diff or "") + each.diff
    return CurationResult(
        created=tuple(path for path, did in existed.items() if not (did or path in deleted)),
        updated=tuple(path for path, did in existed.items() if did and path not in deleted),
        deleted=tuple(path for path, did in existed.items() if did and path in deleted),
        warnings=tuple(warnings),
        diff=diff,
    )


def _record(curation: Curation, done: Done) -> None:
    curation.require_writable(layout.INDEX)
    curation.touch(done.reworded)
    curation.index.set_date(curation.date)
    slugs = [layout.stem(edit.path) for edit in curation.draft.edits() if layout.is_page(edit.path)]
    curation.log(done.operation, done.title, f"{done.details} {touched_for_log(slugs)}")


def _titles(pages: Mapping[str, PageInfo]) -> dict[str, str]:
    return {slug: page.title for slug, page in pages.items()}


def _redirected(page: Page, path: str, old: PageInfo, new: PageInfo) -> str:
    def choose(link: Link) -> Ref | None:
        if link.slug != link_name(old.slug):
            return None
        words = words_of(page, link)
        shows_title = visible_text(words) in (old.title, visible_text(escape_display(old.title)))
        is_retitled = shows_title and is_label(page, link)
        return Ref(new.kind, new.slug, escape_display(new.title) if is_retitled else words)

    return relinked(page, path, choose)
